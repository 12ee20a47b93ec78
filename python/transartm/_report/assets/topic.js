// The view of one topic.

let shownTopic;

function vertexBars(entries) {
  const longest = Math.max(...entries.map(({ probability }) => probability));
  const cells = entries.flatMap(({ vertex, probability, lift }) => {
    const overall = el("i");
    overall.style.width = `${100 * Math.min(1 / lift, 1)}%`;
    return [
      el("a", { href: vertex.href, title: vertex.id ? `${vertex.name} (${vertex.id})` : vertex.name }, vertex.name),
      bar(probability / longest, overall),
      figure(percent(probability)),
      figure(times(lift)),
    ];
  });
  return el("div.bars", {}, el("span"), el("span"), figure("share"), figure("lift"), cells);
}

function showBars() {
  const { blocks, mainBlock } = shownTopic.level;
  const main = ranked(shownTopic, mainBlock);
  $("#main-title").textContent = blocks[mainBlock].title;
  $("#main-bars").replaceChildren(main.length ? vertexBars(main) : el("p", {}, "This topic has none."));
  const others = blocks.map((block, index) => {
    if (index === mainBlock || !block.lists) return null;
    const entries = ranked(shownTopic, index).filter(({ probability, lift }) => lift >= 1 || probability >= 0.01);
    return entries.length ? panel(block.title, vertexBars(entries)) : null;
  });
  refill($("#other-bars"), others);
}

const listPanel = (heading, items) => items.length > 0 && panel(heading, el("ul.rows", {}, items.map((item) => el("li", {}, item))));
const line = (...children) => el("div.line", {}, ...children);
const sharePanel = (heading, pairs, format) => listPanel(heading, pairs.map(([topic, share]) => line(topicLink(topic), figure(format(share)))));

function containerPanel({ level, containers }) {
  const items = containers.map(([index, theta, vertices]) => {
    const { name, href } = level.containers[index];
    return [
      line(el("a", { href }, name), figure(`${wholePercent(theta)} this topic`)),
      el("p", {}, vertices.map((vertex) => level.vertices[vertex].name).join(", ")),
    ];
  });
  return listPanel(`Typical ${report.nouns}`, items);
}

function transactionPanels({ level, transactions }) {
  const mainModality = level.blocks[level.mainBlock].modality;
  const chip = (index, count) => {
    const { name, block, href } = level.vertices[index];
    const { modality } = level.blocks[block];
    const text = count > 1 ? `${name} ×${count}` : name;
    return modality === mainModality ? el("a.chip.main", { href }, text) : el("a.chip", { href }, el("small", {}, modality), text);
  };
  const chips = (vertices) =>
    [...new Set(vertices)]
      .sort((a, b) => level.vertices[a].block - level.vertices[b].block)
      .map((index) => chip(index, vertices.filter((other) => other === index).length));
  const types = [...new Set(transactions.map(([type]) => type))];
  return types.map((type) => {
    const items = transactions
      .filter(([own]) => own === type)
      .map(([, length, vertices]) =>
        el("div.chips", {}, chips(vertices), length > vertices.length && figure(`and ${counted(length - vertices.length)} more`)),
      );
    return listPanel(`Typical transactions${type === "default" ? "" : ` (${type})`}`, items);
  });
}

function trendPanel(topic) {
  const { modality, intervals } = topic.level.trends;
  const peak = peakOf(topic);
  const note = `Highest at ${intervals[peak]}, with ${times(liftsOf(topic)[peak])} its usual share.`;
  return panel(`Share of each ${modality}`, el("div.small-chart", { id: "topic-trend" }), el("p.note", {}, note));
}

function showTopicList(topic) {
  const list = $("#topic-list");
  if (list.dataset.shown !== String(topic.level.number)) {
    list.dataset.shown = topic.level.number;
    list.replaceChildren(...topic.level.bySize.map((each) => el(`div.c${each.color}`, {}, topicLink(each), figure(percent(each.size)))));
  }
  $("[aria-current]", list)?.removeAttribute("aria-current");
  const row = list.children[topic.level.bySize.indexOf(topic)];
  if (!row) return;
  row.setAttribute("aria-current", "true");
  if (row.offsetTop < list.scrollTop || row.offsetTop + row.offsetHeight > list.scrollTop + list.clientHeight) {
    list.scrollTop = row.offsetTop - list.clientHeight / 2;
  }
}

function showTopic(topic) {
  shownTopic = topic;
  const { level } = topic;
  const fact = (value, text) => el("span", {}, el("b", {}, value), ` ${text}`);
  $("#topic").className = `c${topic.color}`;
  $("#topic-title").textContent = titleOf(topic);
  refill($("#topic-facts"), [
    fact(percent(topic.size), "of the data"),
    topic.coherence !== null && fact((Math.round(100 * topic.coherence) / 100).toFixed(2), "coherence"),
    titleOf(topic) !== topic.name && el("span", {}, topic.name),
  ]);
  showRenaming(false);
  const place = level.bySize.indexOf(topic);
  for (const [button, other] of [[$("#previous"), level.bySize[place - 1]], [$("#next"), level.bySize[place + 1]]]) {
    button.disabled = !other;
    button.onclick = () => (location.hash = `topic-${other.key}`);
  }
  showTopicList(topic);
  showBars();
  const children = topic.children.map((index) => report.levels[level.number + 1].topics[index]);
  refill($("#topic-side"), [
    level.trends && trendPanel(topic),
    sharePanel("Part of", sharesIn(report.levels[level.number - 1], topic.parents), wholePercent),
    sharePanel("Subtopics", children.map((child) => [child, child.size]), percent),
    ...transactionPanels(topic),
    containerPanel(topic),
  ]);
  refill($("#related"), [sharePanel("Similar topics", sharesIn(level, topic.neighbours), (share) => `${wholePercent(share)} alike`)]);
  if (level.trends) {
    const axes = trendAxes(level.trends);
    axes.xaxis.nticks = axes.xaxis.type === "category" ? 4 : 6;
    draw($("#topic-trend"), [{ ...trendLine(topic, colorOf(topic)), hoverinfo: "x+y" }], axes);
  }
}

function showRenaming(isOpen) {
  $("#rename-form").hidden = !isOpen;
  $("#topic-title").hidden = $("#rename").hidden = isOpen;
  if (!isOpen) return;
  const field = Object.assign($("#new-name"), { value: titleOf(shownTopic), placeholder: shownTopic.name });
  field.setCustomValidity("");
  field.select();
}

$("#rename").onclick = () => showRenaming(true);
$("#cancel-rename").onclick = () => showRenaming(false);
$("#new-name").onkeydown = ({ key }) => {
  if (key === "Escape") showRenaming(false);
};
$("#rename-form").onsubmit = (event) => {
  event.preventDefault();
  if (renameFrom($("#new-name"), shownTopic)) showTopic(shownTopic);
};
