// Plotly, in the colours of the page.

const cssValue = (name) => getComputedStyle(document.documentElement).getPropertyValue(`--${name}`).trim();
const colorOf = (topic) => cssValue(`c${topic.color}`);
const isNarrow = () => matchMedia("(max-width: 800px)").matches;

// Plotly reads some tags in any text, links among them.
const literal = (text) => text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");

// A colour thinned with that of the panels.
function tinted(color, strength = Number(cssValue("tint"))) {
  const base = cssValue("panel");
  const channel = (hex, at) => parseInt(hex.slice(at, at + 2), 16);
  return `rgb(${[1, 3, 5].map((at) => Math.round(channel(color, at) * strength + channel(base, at) * (1 - strength)))})`;
}

// Lines of at most `width` characters, broken only at spaces and after slashes.
function wrapped(text, width) {
  const lines = [];
  for (const piece of text.match(/[^\s/]*[\s/]+|[^\s/]+/g) ?? [""]) {
    if (lines.length && (lines.at(-1) + piece).trimEnd().length <= width) lines[lines.length - 1] += piece;
    else lines.push(piece);
  }
  return lines.map((line) => line.trim());
}

const hoverOf = (topic) =>
  [
    ...wrapped(titleOf(topic), 36).map((line) => `<b>${literal(line)}</b>`),
    ...wrapped(clip(vertexLine(topic), 110), 40).map(literal),
    `${literal(percent(topic.size))} of the data`,
  ].join("<br>");

function axis(settings = {}) {
  const line = cssValue("line");
  return { automargin: true, fixedrange: true, zeroline: false, gridcolor: line, linecolor: line, ...settings };
}

// Replaces the chart in `element`. A click on a point opens the topic whose key is its customdata.
function draw(element, traces, layout) {
  Plotly.newPlot(
    element,
    traces,
    {
      paper_bgcolor: "transparent",
      plot_bgcolor: "transparent",
      margin: { l: 0, r: 0, t: 0, b: 0 },
      font: { family: getComputedStyle(document.body).fontFamily, size: 12, color: cssValue("soft") },
      hoverlabel: { align: "left", bgcolor: cssValue("panel"), bordercolor: cssValue("soft"), font: { color: cssValue("ink") } },
      showlegend: false,
      dragmode: false,
      ...layout,
    },
    { displayModeBar: false, showTips: false, typesetMath: false },
  );
  const open = ({ points: [{ customdata }] }) => {
    if (customdata) location.hash = `topic-${customdata}`;
    return false; // a treemap would zoom instead
  };
  element.on("plotly_click", open);
  element.on("plotly_treemapclick", open);
}

// Replaces the children of `parent`, and frees the charts among the old ones.
function refill(parent, children) {
  $$(".js-plotly-plot", parent).forEach((chart) => Plotly.purge(chart));
  parent.replaceChildren(...children.filter(Boolean));
}
