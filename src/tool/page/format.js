// Numbers to words, and a little arithmetic.

/** @param {number} value @param {number} least @param {number} most */
const clamp = (value, least, most) => Math.max(least, Math.min(most, value));
/** @param {number} count */
const range = count => Array.from({length: count}, (_, i) => i);
/** @template T @param {T[]} items @param {(item: T) => number} amount */
const sum = (items, amount) => items.reduce((total, item) => total + amount(item), 0);

/** @param {number|bigint} number */
const whole = number => number.toLocaleString("en-US", {maximumFractionDigits: 0});
/** @param {number} number */
const rounded = (number, digits = 3) =>
  number.toLocaleString("en-US", {maximumSignificantDigits: digits});
/** @param {number|bigint} count @param {string} one */
const counted = (count, one, many = `${one}s`) =>
  `${whole(count)} ${Number(count) === 1 ? one : many}`;
/** @param {number} fraction */
const percent = fraction =>
  fraction > 0 && fraction < 0.005 ? "<1%" : `${Math.round(100 * fraction)}%`;

/** @param {number} number @param {string[]} units each a thousand of the one before */
function inUnits(number, units, digits = 3) {
  let unit = 0;
  for (; number >= 999.5 && unit + 1 < units.length; unit++) number /= 1000;
  return `${rounded(number, digits)}\xa0${units[unit]}`;
}

/**
 * As "4.19 MB".
 * @param {number} number @param {string} unit
 */
const scaled = (number, unit) =>
  inUnits(
    number,
    ["", "k", "M", "G", "T", "P"].map(prefix => prefix + unit),
  );
/** @param {number} ms */
const duration = (ms, digits = 3) =>
  ms ? inUnits(ms * 1e6, ["ns", "µs", "ms", "s"], digits) : "0";

/**
 * 1, 2 or 3.
 * @param {Triple} sizes
 */
const dimensionsOf = sizes => (sizes[2] > 1 ? 3 : sizes[1] > 1 ? 2 : 1);
/** @param {Triple} sizes */
const shapeText = sizes => sizes.slice(0, dimensionsOf(sizes)).map(whole).join(" × ");
/** @param {Triple} point */
const pointText = (point, dimensions = 3) =>
  dimensions > 1 ? `(${point.slice(0, dimensions).join(", ")})` : `${point[0]}`;
/**
 * A message with a capital and a full stop. A name such as cudaFree keeps its case.
 * @param {string} text
 */
const sentence = text =>
  text
    .replace(/^[a-z]+(?=[ ,'])/, word => word[0].toUpperCase() + word.slice(1))
    .replace(/[^.?!]$/, "$&.");
/** @param {string} text @param {number} most */
const cut = (text, most) =>
  text.length > most ? `${[...text].slice(0, most - 1).join("")}…` : text;
