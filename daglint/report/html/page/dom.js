// Elements are built from nodes and strings, so no text is ever parsed as markup.

function fill(element, classes, parts) {
  if (classes.length) element.classList.add(...classes);
  for (const part of parts.flat(Infinity)) {
    if (part === null || part === undefined || part === false || part === "") continue;
    if (part instanceof Node || typeof part !== "object") element.append(part);
    else {
      for (const [name, value] of Object.entries(part)) {
        if (typeof value === "function") element.addEventListener(name, value);
        else element.setAttribute(name, value);
      }
    }
  }
  return element;
}

// `h("a.button", {href, click}, "text")`: objects hold attributes and listeners.
function h(selector, ...parts) {
  const [tag, ...classes] = selector.split(".");
  return fill(document.createElement(tag), classes, parts);
}

function svg(selector, ...parts) {
  const [tag, ...classes] = selector.split(".");
  return fill(document.createElementNS("http://www.w3.org/2000/svg", tag), classes, parts);
}

function refill(element, ...parts) {
  element.replaceChildren();
  return fill(element, [], parts);
}

const number = (value) => value.toLocaleString("en-US");
const counted = (count, noun) => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;
const sum = (items, measure) => items.reduce((total, item) => total + measure(item), 0);
const address = (page, query) => `#${page}${query ? `?${new URLSearchParams(query)}` : ""}`;
const link = (page, query, ...parts) => h("a", { href: address(page, query) }, parts);
const tag = (text, tone = "plain") => h(`span.tag.${tone}`, text);
const empty = (...parts) => h("p.empty", parts);
const card = (title, ...parts) => h("section.card", h("h2", title), parts);
const heading = (title, ...lead) => h("div.heading", h("h1", title), h("p", lead));

function groupBy(items, keyOf) {
  const groups = new Map();
  for (const item of items) {
    const key = keyOf(item);
    if (!groups.has(key)) groups.set(key, []);
    groups.get(key).push(item);
  }
  return groups;
}

// Messages set code off with backticks.
function prose(text) {
  return text.split(/`([^`\n]+)`/).map((part, index) => (index % 2 ? h("code", part) : part));
}

// A long path breaks after a slash.
const breakable = (path) => path.split(/(?<=\/)/).map((part) => [part, h("wbr")]);

// Content that is built only when someone opens it.
function disclosure(summary, build, open = false) {
  const details = h("details", h("summary", summary));
  const complete = () => details.childElementCount === 1 && fill(details, [], [build()]);
  details.addEventListener("toggle", complete);
  if (open) complete();
  details.open = open;
  return details;
}

// Segments are [tone, amount]; a whole bar stands for `most`.
function bar(most, ...segments) {
  const piece = ([tone, amount]) => {
    const element = h(`span.${tone}`);
    element.style.width = `${(100 * amount) / most}%`;
    return element;
  };
  return h("div.bar", segments.filter(([, amount]) => amount).map(piece));
}
