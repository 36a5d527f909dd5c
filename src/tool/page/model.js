// The report's data, what follows from it, and what the reader has chosen.

/** @type {Data} */
const data = JSON.parse(document.getElementById("data").textContent);

const LANES = data.warp_size;
const SECTOR = data.is_amd ? "cache line" : "sector";

/**
 * The compiler's errors and warnings, as findings that only mark the source.
 * @returns {Finding[]}
 */
function compilerFindings() {
  const pattern = /^(.+?)(?::(\d+)(?::\d+)?|\((\d+)\)): (?:fatal )?(error|warning)[^:]*: (.*)$/gm;
  return [...data.build_messages.matchAll(pattern)].map(
    ([, file, line, vendorLine, severity, message]) => ({
      kind: "compiler",
      severity,
      message,
      locations: [{file, line: Number(line ?? vendorLine), label: message}],
    }),
  );
}

const allFindings = [...data.unsupported, ...data.interrupted, ...data.findings];
/** @type {Mark[]} */
const marks = [...allFindings, ...compilerFindings()].flatMap(finding =>
  finding.locations
    .filter(place => place.file)
    .map(place => ({
      finding,
      place,
      tone: place === finding.locations[0] ? finding.severity : "related",
    })),
);
const linesByCost = [...data.lines].sort((a, b) => b.estimated_ms - a.estimated_ms);
const profiledKernels = data.kernels.filter(kernel => kernel.counters);

/** @param {Place} a @param {Place} b */
const samePlace = (a, b) => a.file === b.file && a.line === b.line;
/** @param {string} name */
const sourceNamed = name => data.sources.find(source => source.name === name);
/** @param {Place} place @returns {string|undefined} */
const textAt = place => sourceNamed(place.file)?.lines[place.line];
/** @param {Place} place */
const placeText = place => (place.file ? `${place.file}:${place.line}` : "an unknown line");
/** @param {Line} line */
const kernelName = line => data.kernels[line.kernel].kernel;
/**
 * The sum of some counters.
 * @param {Line|Kernel} owner @param {...string} names
 */
const counter = (owner, ...names) => sum(names, name => owner.counters[name] ?? 0);

// Advice matters as much as its line's time, so these are in the order to take them.
const advisedLines = linesByCost.filter(line => line.advice.length);
const firstPlace = [
  ...marks.filter(mark => mark.tone === "error").map(mark => mark.place),
  ...advisedLines,
  ...linesByCost,
].find(place => textAt(place) !== undefined);

const chosen = {
  /** @type {Choice<Place>} */
  place: new Choice(
    firstPlace ?? {file: data.sources.find(source => source.line_count)?.name, line: 1},
  ),
  /** @type {Choice<Sample>} */
  sample: new Choice(null),
  /** @type {Choice<Thread>} */
  thread: new Choice(null),
  kernel: new Choice(profiledKernels[0]),
};

/**
 * A link to the line in the listing, or only its name if the page lacks it.
 * @param {Place} place
 */
function placeLink(place) {
  if (textAt(place) === undefined) return html("span", placeText(place));
  return jump("source", placeText(place), () => chosen.place.set(place));
}
