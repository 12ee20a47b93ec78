// The maps of topics: discs by similarity, and tiles by size.

const MAP_EDGE = 1.02;
const LETTER_WIDTH = 0.55; // in font sizes
let mapKind = "similarity";

// As much of a title as fits into a disc, with its font size.
function discLabel(topic, diameter) {
  const parts = titleOf(topic).split(" · ");
  for (const [count, size] of [[3, 13], [2, 13], [2, 11], [1, 13], [1, 11], [1, 9]]) {
    const width = Math.floor((0.86 * diameter) / (LETTER_WIDTH * size));
    const [first, ...rest] = parts.slice(0, count).map((part) => wrapped(part, width));
    const lines = [...first, ...rest.flat()];
    const longest = Math.max(...lines.map((line) => line.length));
    if (Math.hypot(longest * LETTER_WIDTH, lines.length * 1.2) * size <= diameter) {
      return [lines.map((line, i) => (i < first.length ? `<b>${literal(line)}</b>` : literal(line))).join("<br>"), size];
    }
  }
  return [diameter < 40 ? "" : literal(clip(parts[0], Math.floor(diameter / (LETTER_WIDTH * 10)))), 9];
}

function drawDiscs(element, topics) {
  const sized = (span) => {
    const diameters = topics.map(({ disc }) => Math.max((2 * disc[2] * element.clientWidth) / span, 4));
    const labels = topics.map((topic, i) => discLabel(topic, diameters[i]));
    return { diameters, texts: labels.map(([text]) => text), fonts: labels.map(([, size]) => size) };
  };
  const { diameters, texts, fonts } = sized(2 * MAP_EDGE);
  const colors = topics.map(colorOf);
  const hasMouse = matchMedia("(hover: hover)").matches;
  const plane = { visible: false, range: [-MAP_EDGE, MAP_EDGE], fixedrange: !hasMouse };
  const trace = {
    mode: "markers+text",
    x: topics.map(({ disc }) => disc[0]),
    y: topics.map(({ disc }) => disc[1]),
    marker: { size: diameters, opacity: 1, color: colors.map((color) => tinted(color)), line: { color: colors, width: 1.2 } },
    text: texts,
    textfont: { size: fonts, color: cssValue("ink") },
    hoverinfo: "text",
    hovertext: topics.map(hoverOf),
    customdata: topics.map(({ key }) => key),
  };
  draw(element, [trace], { dragmode: hasMouse && "zoom", xaxis: plane, yaxis: structuredClone({ ...plane, scaleanchor: "x" }) });
  element.on("plotly_relayout", () => {
    const [low, high] = element.layout.xaxis.range;
    const zoomed = sized(high - low);
    Plotly.restyle(element, { "marker.size": [zoomed.diameters], text: [zoomed.texts], "textfont.size": [zoomed.fonts] });
  });
  const point = (isPointed) => ({ points }) =>
    $(`.card[href="#topic-${points[0].customdata}"]`).classList.toggle("pointed", isPointed);
  element.on("plotly_hover", point(true));
  element.on("plotly_unhover", point(false));
}

// With `nested`, a topic lies within its main parent, whose area is that of its subtopics.
function drawTiles(element, topics, nested) {
  const holds = (topic) => nested && topic.children.length > 0;
  const parentKey = (topic) => (nested && topic.parents.length ? `${topic.level.number - 1}-${topic.parents[0]}` : "");
  const lines = (topic) => (holds(topic) ? [titleOf(topic)] : titleOf(topic).split(" · ").flatMap((part) => wrapped(part, 16)));
  const keys = topics.map(({ key }) => key);
  const trace = {
    type: "treemap",
    ids: keys,
    customdata: keys,
    parents: topics.map(parentKey),
    values: topics.map((topic) => (holds(topic) ? 0 : topic.size)),
    labels: topics.map((topic) => lines(topic).map(literal).join("<br>")),
    textinfo: "label",
    textfont: { size: 14, color: cssValue("ink") },
    hoverinfo: "text",
    hovertext: topics.map(hoverOf),
    pathbar: { visible: false },
    root: { color: "transparent" },
    tiling: { pad: 3 },
    marker: {
      colors: topics.map((topic) => tinted(colorOf(topic), holds(topic) ? 0.5 : undefined)),
      cornerradius: 6,
      line: { width: 0 },
      pad: { t: nested ? 28 : 0, l: 4, r: 4, b: 4 },
    },
  };
  draw(element, [trace], {});
}

function showMap() {
  for (const button of $$("[data-map]")) button.setAttribute("aria-pressed", button.dataset.map === mapKind);
  $("#map-hint").hidden = mapKind === "size";
  if (mapKind === "size") drawTiles($("#map"), state.level.bySize, false);
  else drawDiscs($("#map"), state.level.bySize);
}

const showTree = () => drawTiles($("#tree-map"), report.levels.flatMap((level) => level.bySize), true);

for (const button of $$("[data-map]")) {
  button.onclick = () => {
    mapKind = button.dataset.map;
    showMap();
  };
}
