// Finding topics, vertices and containers by name.

const MOST_RESULTS = 12;
const folded = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();

// Whole names first, then those that start with the query, then the rest; each by falling weight.
function matching(items, query, weightOf) {
  const found = [];
  for (const item of items) {
    item.texts ??= [item.name, item.id ?? item.name].map(folded);
    const rank = Math.min(...item.texts.map((text) => (text === query ? 0 : text.startsWith(query) ? 1 : text.includes(query) ? 2 : 3)));
    if (rank < 3) found.push({ item, rank });
  }
  return found.sort((a, b) => a.rank - b.rank || weightOf(b.item) - weightOf(a.item)).map(({ item }) => item);
}

function result({ name, id, topics }, remark) {
  const cells = sharesIn(state.level, topics).flatMap(([topic, share]) => {
    const length = bar(share);
    length.classList.add(`c${topic.color}`);
    return [topicLink(topic), length, figure(wholePercent(share))];
  });
  return [
    line(el("span", {}, el("b", {}, name), " ", id && folded(id) !== folded(name) && el("small.note", {}, id)), figure(remark)),
    cells.length ? el("div.bars", {}, cells) : el("p", {}, "It has no topics."),
  ];
}

const vertexResult = (vertex) => result(vertex, `${percent(vertex.share)} of ${clip(state.level.blocks[vertex.block].title, 24)}`);
const containerResult = (container) => result(container, `length ${counted(container.length)}`);

function resultPanel(heading, items, show) {
  const rest = items.length > MOST_RESULTS ? ` (${MOST_RESULTS} of ${counted(items.length)})` : "";
  return listPanel(heading + rest, items.slice(0, MOST_RESULTS).map(show));
}

function showSearch() {
  const { bySize, blocks, vertices, numVertices, containers } = state.level;
  const query = folded($("#query").value.trim());
  if (!query) return location.replace("#topics");
  const topics = bySize.filter((topic) => folded(`${titleOf(topic)}\n${topic.name}`).includes(query));
  const found = matching(vertices, query, ({ share }) => share);
  const panels = [
    resultPanel("Topics", topics, (topic) => line(topicLink(topic), figure(percent(topic.size)))),
    ...blocks.map(({ title }, block) => resultPanel(title, found.filter((vertex) => vertex.block === block), vertexResult)),
    resultPanel(report.nouns, matching(containers, query, ({ length }) => length), containerResult),
  ].filter(Boolean);
  const limits = [
    vertices.length < numVertices && `${counted(vertices.length)} of the ${counted(numVertices)} vertices (the commonest and those that topics list)`,
    containers.length < report.numContainers && `${counted(containers.length)} of the ${counted(report.numContainers)} ${report.nouns}`,
  ].filter(Boolean);
  refill($("#results"), [
    ...(panels.length ? panels : [el("p.panel", {}, "Nothing in this page has such a name.")]),
    limits.length > 0 && el("p.note", {}, `The page holds ${limits.join(" and ")}.`),
  ]);
}

const showVertex = (vertex) => refill($("#results"), [listPanel("Its topics", [vertexResult(vertex)])]);
const showContainer = (container) => refill($("#results"), [listPanel("Its topics", [containerResult(container)])]);
