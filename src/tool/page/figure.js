// Drawings that fit their place, and that take clicks and keys.

/**
 * `draw` gets the width in sixteenths of a rem, so a drawing's text is as large as the page's on
 * any screen. A click on a part with data-pick passes that number to `pick`.
 * @param {string} label @param {(width: number) => Drawing} draw
 * @param {Keys} keys @param {(picked: number) => void} pick
 */
function figure(label, draw, keys, pick) {
  const element = html("div.figure", {tabindex: 0, role: "application", "aria-label": label});
  const redraw = () => {
    const width = (16 * element.clientWidth) / parseFloat(getComputedStyle(document.body).fontSize);
    if (!width) return;
    const {height, parts} = draw(width);
    fill(element, svg("svg", {viewBox: `0 0 ${width} ${height}`, "aria-hidden": true}, parts));
  };
  let drawnWidth = 0;
  new ResizeObserver(() => {
    if (element.clientWidth !== drawnWidth) requestAnimationFrame(redraw);
    drawnWidth = element.clientWidth;
  }).observe(element);
  firstDrawings.push(redraw);
  onKeys(element, keys);
  element.addEventListener("click", event => {
    const part = /** @type {Element} */ (event.target).closest("[data-pick]");
    if (part) pick(Number(part.getAttribute("data-pick")));
  });
  return {element, redraw};
}

/**
 * To call once the figures are in the page.
 * @type {(() => void)[]}
 */
const firstDrawings = [];

/**
 * @param {string} classes @param {number} x @param {number} y @param {number} width
 * @param {number} height @param {Attributes} more
 */
const box = (classes, x, y, width, height, more = {}) =>
  svg(`rect.${classes}`, {x, y, width, height, ...more});
/** @param {string} classes @param {number} x @param {number} y @param {Content} text */
const caption = (classes, x, y, text) => svg(`text.central.${classes}`, {x, y}, text);
/**
 * @param {string} classes @param {number} x1 @param {number} y1 @param {number} x2
 * @param {number} y2
 */
const stroke = (classes, x1, y1, x2, y2) => svg(`line.${classes}`, {x1, y1, x2, y2});

/**
 * About how wide small text is.
 * @param {string} text
 */
const textWidth = text => 6.6 * text.length;

/**
 * Each entry is its words, then the classes of the boxes of its swatch.
 * @param {(string[]|false)[]} entries
 */
function legend(entries) {
  return html(
    "p.legend",
    entries.map(entry => {
      if (!entry) return null;
      const boxes = entry.slice(1).map(classes => box(classes, 1, 1, 24, 14, {rx: 2}));
      return html("span", svg("svg", {viewBox: "0 0 26 16", "aria-hidden": true}, boxes), entry[0]);
    }),
  );
}

/**
 * The arrow keys, for a thing that moves across and down.
 * @param {(dx: number, dy: number) => void} move @returns {Keys}
 */
const arrows = move => ({
  ArrowLeft: () => move(-1, 0),
  ArrowRight: () => move(1, 0),
  ArrowUp: () => move(0, -1),
  ArrowDown: () => move(0, 1),
});

const readout = () => html("p.readout", {"aria-live": "polite"});
