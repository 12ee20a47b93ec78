// The page's data, and the helpers that every view uses. The scripts are joined into one module.
// Names from the data only ever become text nodes.

const pristine = document.documentElement.cloneNode(true);
const $ = (selector, root = document) => root.querySelector(selector);
const $$ = (selector, root = document) => [...root.querySelectorAll(selector)];
const report = JSON.parse($("#payload").textContent);

// [topic, percent, topic, percent, ...] as [topic of the level, share] pairs.
function sharesIn(level, flat) {
  const pairs = [];
  for (let i = 0; i < flat.length; i += 2) pairs.push([level.topics[flat[i]], flat[i + 1] / 100]);
  return pairs;
}

report.levels.forEach((level, number) => {
  level.number = number;
  level.topics.forEach((topic, index) => Object.assign(topic, { level, index, key: `${number}-${index}` }));
  level.bySize = level.topics.filter((topic) => topic.size > 0).sort((a, b) => b.size - a.size);
  level.vertices = level.vertices.map(([name, block, share, topics, id], index) => ({
    name, block, share, topics, id, href: `#vertex-${number}-${index}`,
  }));
  level.containers = level.containers.map(([id, length, topics, name], index) => ({
    name: name || id, id: name ? id : undefined, length, topics, href: `#container-${number}-${index}`,
  }));
});

const state = { level: report.levels[0], relevance: report.levels[0].relevance };

function topicAt(key) {
  const [level, index] = key.split("-");
  return report.levels[level]?.topics[index];
}

// The best vertices of a topic in a block at the slider's relevance.
function ranked(topic, block) {
  const { lists, count } = topic.level.blocks[block];
  const entries = lists[topic.index].map(([index, probability]) => {
    const vertex = topic.level.vertices[index];
    const key = Math.log(probability) - (1 - state.relevance) * Math.log(vertex.share);
    return { index, vertex, probability, lift: probability / vertex.share, key };
  });
  return entries.sort((a, b) => b.key - a.key).slice(0, count);
}

// Makes an element from "tag.class.class", its properties and its children.
function el(selector, properties = {}, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = Object.assign(document.createElement(tag), properties);
  element.classList.add(...classes);
  element.append(...children.flat().filter((child) => child || child === 0));
  return element;
}

const panel = (heading, ...children) => el("div.panel", {}, el("h3", {}, heading), ...children);
const figure = (text) => el("span.number", {}, text);
const counted = (number) => number.toLocaleString("en");
const clip = (text, length) => (text.length > length ? `${[...text].slice(0, length - 1).join("").trimEnd()}…` : text);
const wholePercent = (share) => (share < 0.005 ? "<1%" : `${Math.round(100 * share)}%`);
const times = (ratio) => `${ratio >= 10 ? counted(Math.round(ratio)) : ratio.toFixed(1)}×`;

function percent(share) {
  if (share > 0 && share < 0.00005) return "<0.01%";
  return `${(100 * share).toFixed(share < 0.01 && share > 0 ? 2 : 1)}%`;
}

function bar(length, ...children) {
  const element = el("span.bar", {}, ...children);
  element.style.width = `${100 * length}%`;
  return element;
}

// Some browsers refuse storage to a local file. Choices then last as long as the page.
const storage = {
  read(key) {
    try {
      return JSON.parse(localStorage.getItem(`transartm-${key}`));
    } catch {
      return null;
    }
  },
  write(key, value) {
    try {
      localStorage.setItem(`transartm-${key}`, JSON.stringify(value));
    } catch {}
  },
};
