// The names that the reader gives to topics, and their ways out of the page.

// A saved copy has its own entry, so that its names are not hidden by those given to the original.
const savedNames = $("#given-names").textContent;
const namesKey = `${report.key}-${savedNames}`;
const givenNames = storage.read(namesKey) ?? JSON.parse(savedNames);

const nameOf = (topic) => givenNames[topic.key] ?? topic.name;
const hasName = (topic) => topic.isNamed || topic.key in givenNames;
const titleOf = (topic) => (hasName(topic) ? nameOf(topic) : topic.label || topic.name);

function topicLink(topic) {
  const link = el(`a.topic-link.c${topic.color}`, { href: `#topic-${topic.key}`, title: titleOf(topic) }, titleOf(topic));
  link.dataset.title = topic.key;
  return link;
}

// A topic's best vertices as one line, without those that its title shows.
function vertexLine(topic) {
  const inTitle = hasName(topic) ? [] : topic.labelVertices;
  const best = ranked(topic, topic.level.mainBlock).slice(0, 10);
  return best.filter(({ index }) => !inTitle.includes(index)).map(({ vertex }) => vertex.name).join(", ");
}

function showNames(root = document) {
  for (const each of $$("[data-title]", root)) each.textContent = titleOf(topicAt(each.dataset.title));
  for (const each of $$("[data-vertices]", root)) each.textContent = vertexLine(topicAt(each.dataset.vertices));
}

// Takes the name in a field, unless another topic has it. An empty one restores the model's.
function renameFrom(field, topic) {
  const name = field.value.trim() || topic.name;
  const isTaken = topic.level.topics.some((other) => other !== topic && nameOf(other) === name);
  field.setCustomValidity(isTaken ? `Another topic is called ${name}.` : "");
  field.addEventListener("input", () => field.setCustomValidity(""), { once: true });
  if (!field.reportValidity()) return false;
  if (name === topic.name) delete givenNames[topic.key];
  else givenNames[topic.key] = name;
  storage.write(namesKey, givenNames);
  showNames();
  return true;
}

// What rename_topics takes. It is both JSON and Python.
function namesAsText() {
  const byLevel = report.levels.map((level) =>
    Object.fromEntries(level.topics.filter(({ key }) => key in givenNames).map((topic) => [topic.name, nameOf(topic)])),
  );
  return JSON.stringify(byLevel.length > 1 ? byLevel : byLevel[0], null, 4);
}

function download(filename, type, text) {
  const href = URL.createObjectURL(new Blob([text], { type }));
  el("a", { href, download: filename }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60000);
}

function savePage() {
  const copy = pristine.cloneNode(true);
  copy.classList.remove("live");
  $("#given-names", copy).textContent = JSON.stringify(givenNames).replaceAll("<", "\\u003c");
  showNames(copy);
  download("topics-named.html", "text/html", `<!doctype html>\n${copy.outerHTML}`);
}

function showNamesView() {
  const showCode = () => {
    $("#rename-code").textContent = `${report.levels.length > 1 ? "hierarchy" : "model"}.rename_topics(${namesAsText()})`;
  };
  const fields = state.level.bySize.map((topic) => {
    const field = el("input", { value: givenNames[topic.key] ?? "", placeholder: topic.name, maxLength: 100 });
    field.onchange = () => renameFrom(field, topic) && showCode();
    const best = ranked(topic, topic.level.mainBlock).map(({ vertex }) => vertex.name).join(", ");
    return el("label", {}, el(`span.topic-link.c${topic.color}`, { title: best }, best || topic.name), field);
  });
  $("#name-fields").replaceChildren(...fields);
  showCode();
}

$("#save-page").onclick = savePage;
$("#save-names").onclick = () => download("topic-names.json", "application/json", namesAsText());
