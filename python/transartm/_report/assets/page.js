// Which view is shown: the address is #view, or #view-level-index for one item.

const VIEWS = { topics: showMap, tree: showTree, trends: showTrends, health: showHealth, names: showNamesView, search: showSearch };
const ITEM_VIEWS = { topic: ["topics", showTopic], vertex: ["vertices", showVertex], container: ["containers", showContainer] };
const scrollPlaces = {};
let shownView;
let beforeSearch = "#topics";

function route() {
  const [view, number, index] = location.hash.slice(1).split("-");
  const level = report.levels[Number(number)];
  const item = Object.hasOwn(ITEM_VIEWS, view) && level?.[ITEM_VIEWS[view][0]][Number(index)];
  if (item) return { view, level, show: () => ITEM_VIEWS[view][1](item) };
  const known = Object.hasOwn(VIEWS, view) && $(`[data-view~="${view}"]`) ? view : "topics";
  return { view: known, level: state.level, show: VIEWS[known] };
}

function render() {
  const { view, level, show } = route();
  shownView = view;
  state.level = level;
  if ($("#level")) $("#level").value = level.number;
  for (const each of $$("[data-level]")) each.hidden = Number(each.dataset.level) !== level.number;
  for (const each of $$("[data-view]")) each.classList.toggle("shown", each.matches(`[data-view~="${view}"]`));
  for (const tab of $$("[data-tab]")) tab.ariaCurrent = tab.matches(`[data-tab~="${view}"]`) ? "page" : null;
  show();
}

function showRelevance() {
  for (const slider of $$(".relevance")) {
    $("input", slider).value = state.relevance;
    $("output", slider).value = state.relevance.toFixed(2);
  }
  showNames();
}

addEventListener("hashchange", () => {
  scrollPlaces[shownView] = scrollY;
  render();
  if (shownView !== "search") $("#query").value = "";
  const start = Math.min(scrollY, $("header").offsetHeight);
  scrollTo(0, shownView === "topics" ? (scrollPlaces.topics ?? start) : start);
});

for (const input of $$(".relevance input")) {
  input.oninput = () => {
    state.relevance = Number(input.value);
    showRelevance();
    if (shownView === "topic") showBars();
  };
}

$("#query").oninput = ({ target }) => {
  const hasQuery = target.value.trim() !== "";
  if (shownView === "search") return hasQuery ? showSearch() : location.replace(beforeSearch);
  if (!hasQuery || location.hash === "#search") return;
  beforeSearch = location.hash || "#topics";
  location.hash = "search";
};

$("#level")?.addEventListener("change", ({ target }) => {
  state.level = report.levels[target.value];
  if (Object.hasOwn(ITEM_VIEWS, shownView) || shownView === "tree") location.hash = "topics";
  else render();
});

$("#theme").onclick = () => {
  const theme = getComputedStyle(document.documentElement).colorScheme === "dark" ? "light" : "dark";
  storage.write("theme", (document.documentElement.dataset.theme = theme));
  render();
};
matchMedia("(prefers-color-scheme: dark)").onchange = render;

// Phones also report a resize when their keyboard or address bar moves.
let drawnWidth = innerWidth;
let redrawing;
addEventListener("resize", () => {
  if (innerWidth === drawnWidth) return;
  drawnWidth = innerWidth;
  clearTimeout(redrawing);
  redrawing = setTimeout(render, 100);
});

history.scrollRestoration = "manual";
if (storage.read("theme")) document.documentElement.dataset.theme = storage.read("theme");
showRelevance();
render();
