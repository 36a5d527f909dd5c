// Builds elements. Strings only ever become text nodes, so nothing of a user's can be markup.

/**
 * Shows the controls, and the marks that reorder text.
 * @param {string} text
 */
const visible = text =>
  text.replace(/[\0-\x08\v-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]/g, "\ufffd");

/** @param {Element} parent @param {Content} content */
function append(parent, content) {
  if (Array.isArray(content)) content.forEach(part => append(parent, part));
  else if (content instanceof Node) parent.append(content);
  else if (content || content === 0) parent.append(visible(String(content)));
}

/** @param {Element} parent @param {...Content} content */
function fill(parent, ...content) {
  parent.replaceChildren();
  append(parent, content);
}

/**
 * `spec` is a tag and its classes, as "p.note". Attributes called on... are listeners.
 * @param {string} space @param {string} spec @param {(Attributes|Content)[]} rest @returns {any}
 */
function build(space, spec, rest) {
  const [tag, ...classes] = spec.split(".").filter(Boolean);
  const element = document.createElementNS(space, tag);
  if (classes.length) element.classList.add(...classes);
  const attributes = rest[0]?.constructor === Object ? rest.shift() : {};
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else element.setAttribute(name, value);
  }
  append(element, /** @type {Content} */ (rest));
  return element;
}

/** @type {(spec: string, ...rest: (Attributes|Content)[]) => HTMLElement & {value: string}} */
const html = (spec, ...rest) => build("http://www.w3.org/1999/xhtml", spec, rest);
/** @type {(spec: string, ...rest: (Attributes|Content)[]) => SVGElement} */
const svg = (spec, ...rest) => build("http://www.w3.org/2000/svg", spec, rest);

/**
 * A choice that several sections follow.
 * @template T
 */
class Choice {
  /** @param {T} value */
  constructor(value) {
    this.value = value;
    /** @type {((value: T) => void)[]} */
    this.watchers = [];
  }
  /** @param {T} value */
  set(value) {
    this.value = value;
    this.watchers.forEach(watcher => watcher(value));
  }
  /**
   * Calls `watcher` now, and at each change.
   * @param {(value: T) => void} watcher
   */
  watch(watcher) {
    this.watchers.push(watcher);
    watcher(this.value);
  }
}

/** @param {string} id @param {string} title @param {Content} lead @param {...Content} content */
function section(id, title, lead, ...content) {
  const header = html("header", html("h2", title), lead && html("p", lead));
  return html("section", {id, tabindex: -1, "aria-label": title}, header, content);
}

/**
 * A link to a section, which makes a choice first.
 * @param {string} id @param {Content} label @param {() => void} choose
 */
const jump = (id, label, choose) => html("a", {href: `#${id}`, onclick: choose}, label);

/** @param {string} label @param {string[]} options @param {(index: number) => void} choose */
function menu(label, options, choose) {
  const select = html(
    "select",
    {onchange: () => choose(Number(select.value))},
    options.map((option, value) => html("option", {value}, option)),
  );
  return {select, element: html("label", label, select)};
}

/** @param {HTMLElement} element @param {Keys} keys */
function onKeys(element, keys) {
  element.addEventListener("keydown", event => {
    if (!keys[event.key] || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    keys[event.key]();
  });
}

/**
 * In `text`, what is between backquotes is a key.
 * @param {string} text
 */
const keyHint = text =>
  html(
    "p.keys",
    text.split("`").map((part, i) => (i % 2 ? html("kbd", part) : part)),
  );

/**
 * A message, in which what is between backquotes is code.
 * @param {string} text
 */
const prose = text => text.split(/`([^`]+)`/).map((part, i) => (i % 2 ? html("code", part) : part));

/** @param {number} fraction @param {boolean} isHot */
function meter(fraction, isHot) {
  const bar = html("i", {style: `width: ${100 * clamp(fraction || 0, 0, 1)}%`});
  return html(isHot ? "span.meter.hot" : "span.meter", bar);
}

/**
 * Rows of a name and a value; a false row is left out.
 * @param {(Content[]|false)[]} rows
 */
function facts(rows) {
  return html(
    "table.facts",
    rows.map(row => row && html("tr", html("th", {scope: "row"}, row[0]), html("td", row[1]))),
  );
}

/**
 * Says so if a list was cut.
 * @param {number} shown @param {number} all @param {string} what
 */
function omission(shown, all, what) {
  return (
    shown < all && html("p.note", `This page holds ${whole(shown)} of the ${whole(all)} ${what}.`)
  );
}
