// Elements are only ever made here, and strings only ever become text nodes, so users' text stays text.

function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes ?? {})) {
    if (value === null || value === undefined || value === false) continue;
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (name === "style") Object.assign(element.style, value);
    else element.setAttribute(name, value);
  }
  for (const child of children.flat(Infinity)) {
    if (child !== null && child !== undefined && child !== false && child !== "") element.append(child);
  }
  return element;
}

// h("td.number.muted", {title: "..."}, children). The attributes may be left out.
function elementMaker(create) {
  return (selector, ...rest) => {
    const [tag, ...classes] = selector.split(".");
    const element = create(tag);
    element.classList.add(...classes.filter(Boolean));
    const attributes = rest[0]?.constructor === Object ? rest.shift() : null;
    return fill(element, attributes, rest);
  };
}
const h = elementMaker((tag) => document.createElement(tag));
const svg = elementMaker((tag) => document.createElementNS("http://www.w3.org/2000/svg", tag));

const percent = (part, whole) => `${(100 * part) / (whole || 1)}%`;
const clamp = (value, least, most) => Math.min(Math.max(value, least), most);
const sum = (items, of) => items.reduce((total, item) => total + of(item), 0);
const most = (items, of = (item) => item) => items.reduce((top, item) => Math.max(top, of(item)), 0);
const greatest = (items, of) => items.reduce((top, item) => (of(item) > of(top) ? item : top), items[0]);

// How many of the first `length` sorted values are at most `limit`.
function countUpTo(length, valueAt, limit) {
  let [low, high] = [0, length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (valueAt(middle) <= limit) low = middle + 1;
    else high = middle;
  }
  return low;
}
