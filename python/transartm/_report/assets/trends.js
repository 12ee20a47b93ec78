// Topics in time.

const LINE_COLORS = [0, 6, 9, 4, 2, 11, 7, 8, 3, 1, 5, 10];
const FIRST_LINES = 3;
const HEAT_ROWS = 40;
const LONG_GAP = 8; // in usual steps

// The kind of axis, and for each interval whether a long time without data comes before it.
function timeScale({ intervals }) {
  const asDate = (text) => (/^\d{4}-\d\d($|-\d\d)/.test(text) ? Date.parse(text.replace(" ", "T")) : NaN);
  const isNumeric = intervals.every((text) => Number.isFinite(Number(text)));
  const places = intervals.map(isNumeric ? Number : asDate);
  const steps = places.map((place, i) => (i ? place - places[i - 1] : 0));
  const usual = [...steps].sort((a, b) => a - b)[steps.length >> 1];
  const gaps = steps.map((step) => step > LONG_GAP * usual);
  const idle = steps.reduce((sum, step, i) => sum + (gaps[i] ? step : 0), 0);
  // Where gaps would fill most of the axis, the intervals are spaced evenly.
  const isScaled = !places.some(Number.isNaN) && idle < (places.at(-1) - places[0]) / 2;
  return { type: !isScaled ? "category" : isNumeric ? "linear" : "date", gaps };
}

function trendLine(topic, color) {
  const { trends } = topic.level;
  const { gaps } = timeScale(trends);
  const x = [];
  const y = [];
  trends.shares[topic.index].forEach((share, i) => {
    if (gaps[i]) {
      x.push(x.at(-1));
      y.push(null);
    }
    x.push(literal(trends.intervals[i]));
    y.push(share);
  });
  return {
    x, y,
    mode: "lines+markers",
    line: { color, width: 2 },
    marker: { color, size: 3.5 },
    name: literal(clip(titleOf(topic), 36)),
    hoverlabel: { namelength: -1 },
  };
}

const trendAxes = (trends) => ({
  margin: { l: 0, r: 10, t: 8, b: 0 },
  hovermode: "x unified",
  xaxis: axis({ type: timeScale(trends).type, showgrid: false, nticks: isNarrow() ? 4 : 8, tickangle: 0 }),
  yaxis: axis({ rangemode: "tozero", tickformat: ".2~%", hoverformat: ".1%", nticks: 6 }),
});

// A topic's share of each interval, over its share of all.
function liftsOf(topic) {
  const { shares, volumes } = topic.level.trends;
  const own = shares[topic.index];
  const usual = own.reduce((sum, share, i) => sum + share * volumes[i], 0);
  return own.map((share) => (usual > 0 ? share / usual : 0));
}

function peakOf(topic) {
  const lifts = liftsOf(topic);
  return lifts.indexOf(Math.max(...lifts));
}

function drawHeat(topics) {
  const { trends } = state.level;
  const element = $("#trend-heat");
  element.style.height = `${22 * topics.length + 40}px`;
  const x = trends.intervals.map(literal);
  const lifts = topics.map(liftsOf);
  const sorted = lifts.flat().sort((a, b) => a - b);
  const reddest = Math.max(sorted[Math.floor(0.99 * sorted.length)], 1.3);
  const trace = {
    type: "heatmap",
    x,
    z: lifts,
    zmin: 1,
    zmax: reddest,
    ygap: 2,
    showscale: false,
    colorscale: [[0, tinted(cssValue("soft"), 0.07)], [1, cssValue("c5")]],
    customdata: topics.map(({ key }) => x.map(() => key)),
    hoverinfo: "text",
    hovertext: topics.map((topic, t) => x.map((when, i) => `${literal(clip(titleOf(topic), 40))}<br>${when}: ${times(lifts[t][i])} its usual share`)),
  };
  const which = topics.length < state.level.bySize.length ? `The ${topics.length} topics that vary most` : "Topics";
  $("#heat-note").textContent = `${which}, in the order of their peaks. Grey is a topic's usual share or less, and full red ${times(reddest)} that or more.`;
  const ticktext = topics.map((topic) => `${literal(clip(titleOf(topic), isNarrow() ? 16 : 44))} `);
  draw(element, [trace], {
    xaxis: axis({ type: "category", showgrid: false, nticks: isNarrow() ? 3 : 9, tickangle: 0, ticks: "" }),
    yaxis: axis({ autorange: "reversed", showgrid: false, ticks: "", tickvals: topics.map((_, t) => t), ticktext }),
  });
}

function drawLines() {
  const { level } = state;
  const colorAt = (i) => LINE_COLORS[i % LINE_COLORS.length];
  const choose = (topics) => {
    level.drawn = topics;
    drawLines();
  };
  const chips = level.drawn.map((topic, i) => {
    const onclick = () => choose(level.drawn.filter((other) => other !== topic));
    return el(`button.chip.topic-link.c${colorAt(i)}`, { onclick, title: "Remove from the chart" }, titleOf(topic));
  });
  $("#trend-chips").replaceChildren(...chips);
  const others = level.bySize.filter((topic) => !level.drawn.includes(topic));
  $("#add-trend").replaceChildren(new Option("Add a topic…", ""), ...others.map((topic) => new Option(titleOf(topic), topic.key)));
  $("#add-trend").onchange = ({ target }) => choose([...level.drawn, topicAt(target.value)]);
  draw($("#trend-lines"), level.drawn.map((topic, i) => trendLine(topic, cssValue(`c${colorAt(i)}`))), trendAxes(level.trends));
}

function showTrends() {
  const { level } = state;
  if (!level.trends) return location.replace("#topics");
  const { unevenness, modality } = level.trends;
  const uneven = [...level.bySize].sort((a, b) => unevenness[b.index] - unevenness[a.index]).slice(0, HEAT_ROWS);
  level.drawn ??= uneven.slice(0, FIRST_LINES);
  $("#trends-title").textContent = `Share of each ${modality}`;
  drawLines();
  drawHeat(uneven.sort((a, b) => peakOf(a) - peakOf(b)));
}
