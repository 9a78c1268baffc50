// DOM and formatting helpers. Strings only ever become text nodes.

// createElement("a.b.c", {title: "x", onclick: f}, ...children) takes a tag name and classes.
function createElement(selector, attributes, ...children) {
  const [tag, ...classes] = selector.split(".");
  const node = document.createElement(tag || "div");
  node.classList.add(...classes.filter(Boolean));
  for (const [name, value] of Object.entries(attributes || {})) {
    if (name.startsWith("on")) node[name] = value;
    else node.setAttribute(name, value);
  }
  setChildren(node, ...children);
  return node;
}

const el = createElement;

// setChildren flattens children, and skips those that are falsy.
function setChildren(node, ...children) {
  const fragment = document.createDocumentFragment();
  for (const child of children.flat(Infinity)) if (child) fragment.append(child);
  node.replaceChildren(fragment);
}

function createDefinitionList(entries) {
  return el("dl", null, entries.map(([name, value]) => value && [el("dt", null, name), el("dd", null, value)]));
}

function formatDuration(ms) {
  if (ms < 1) return "<1 ms";
  if (ms < 1000) return `${Math.round(ms)} ms`;
  if (ms < 60000) return `${(ms / 1000).toFixed(2)} s`;
  return `${Math.floor(ms / 60000)} min ${Math.floor((ms % 60000) / 1000)} s`;
}

const formatTimestamp = (ms) => `${(ms / 1000).toFixed(3)} s`;
const clamp = (value, min, max) => Math.max(min, Math.min(value, max));

// assignIDs sets each item's id to its name, with a suffix if an earlier item has that name.
function assignIDs(items) {
  const counts = new Map();
  for (const item of items) {
    const count = (counts.get(item.name) ?? 0) + 1;
    counts.set(item.name, count);
    item.id = count > 1 ? `${item.name} (${count})` : item.name;
  }
  return items;
}
