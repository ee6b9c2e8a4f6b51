// Builds the page's elements. Strings only ever become text nodes, so no name can be markup.

const byId = (id) => document.getElementById(id);

/** `element("td", {class: "slow", onclick}, "text", child)`. Missing children are skipped. */
function element(tag, attributes = {}, ...children) {
  const made = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") made[name] = value;
    else if (value !== undefined && value !== false) made.setAttribute(name, value);
  }
  fill(made, children);
  return made;
}

function fill(parent, ...children) {
  parent.replaceChildren(...children.flat(Infinity).filter((child) => child || child === 0));
}

function linkButton(text, onclick, title) {
  return element("button", { class: "link", onclick, title }, text);
}

const HUES = 8;
const hueName = (index) => `hue-${index % HUES}`;
const hueStyle = (name) => `--hue: var(--${name})`;
const swatch = (name) => element("span", { class: "swatch", style: hueStyle(name) });

function markCurrent(items, current) {
  for (const item of items) item.setAttribute("aria-current", item === current);
}
