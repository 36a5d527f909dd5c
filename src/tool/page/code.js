// Lines of source to coloured rows, with the places of findings underlined.

const KEYWORDS = new RegExp(
  "^(?:auto|bool|break|case|char|class|const|constexpr|continue|default|delete|do|double|else|" +
    "enum|extern|false|float|for|goto|if|inline|int|long|namespace|new|nullptr|return|short|" +
    "signed|size_t|sizeof|static|struct|switch|template|true|typedef|typename|union|unsigned|" +
    "using|void|volatile|while|#\\s*\\w+)$",
);
const CUDA_WORDS =
  /^(?:__\w+|(?:cuda|hip|atomic)[A-Z]\w*|threadIdx|block(?:Idx|Dim)|gridDim|warpSize|dim3)$/;
const TOKENS =
  /\/\/.*|\/\*.*?(?:\*\/|$)|"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|^\s*#\s*\w+|\d[\w.']*|\w+/gs;

/** @param {string} token */
function tokenClass(token) {
  if (token[0] === "/") return "comment";
  if (/^["'\d]/.test(token)) return "literal";
  return KEYWORDS.test(token.trim()) ? "keyword" : CUDA_WORDS.test(token) ? "cuda" : "";
}

/**
 * The class of each UTF-16 unit of a line.
 * @param {string} text @param {boolean} inComment
 */
function classify(text, inComment) {
  const opening = inComment ? "/*" : "";
  const classes = Array(opening.length + text.length).fill("");
  let endsInComment = false;
  for (const {0: token, index} of (opening + text).matchAll(TOKENS)) {
    classes.fill(tokenClass(token), index, index + token.length);
    endsInComment = token.startsWith("/*") && !token.slice(2).endsWith("*/");
  }
  return {classes: classes.slice(opening.length), endsInComment};
}

/** @param {string} text @param {string[]} classes @param {Underline[]} here */
function coloured(text, classes, here) {
  const tones = Array(text.length).fill("");
  for (const {tone, place} of [...here].reverse()) {
    const units = place.span?.map(count => [...text].slice(0, count).join("").length);
    if (units) tones.fill(tone, units[0], units[1]);
  }
  const runs = [];
  for (let start = 0, end = 1; start < text.length; end++) {
    if (end < text.length && classes[end] === classes[start] && tones[end] === tones[start])
      continue;
    const part = text.slice(start, end);
    const run = classes[start] ? html(`span.${classes[start]}`, part) : part;
    runs.push(tones[start] ? html(`mark.${tones[start]}`, run) : run);
    start = end;
  }
  return runs;
}

/** @param {string} tone */
function sign(tone) {
  const glyph = {error: "✕", warning: "!", success: "✓", neutral: "i", related: "i", advice: "»"}[
    tone
  ];
  return html(`span.sign.${tone}`, {role: "img", "aria-label": tone}, glyph);
}

/**
 * A mark's label, indented to start below what it is about.
 * @param {string} text @param {Mark} mark
 */
function markLabel(text, {finding, place, tone}) {
  const indent = text
    .slice(0, place.span?.[0] ?? text.search(/\S|$/))
    .replaceAll("\t", "    ").length;
  const label = html(`span.label.${tone}`, prose(place.label || finding.message));
  return html("div", {style: `padding-left: clamp(0px, 100% - 20rem, ${indent}ch)`}, label);
}

/**
 * A row for each of `numbers`, with a gap wherever lines are skipped.
 * @param {Source} source @param {number[]} numbers @param {Mark[]} shownMarks
 * @param {(row: HTMLElement, number: number, here: Mark[]) => void} decorate
 */
function codeRows(source, numbers, shownMarks, decorate = () => {}) {
  const inFile = shownMarks.filter(mark => mark.place.file === source.name);
  let inComment = false;
  return numbers.map((number, i) => {
    const follows = !i || numbers[i - 1] === number - 1;
    const text = source.lines[number],
      here = inFile.filter(mark => mark.place.line === number);
    const {classes, endsInComment} = classify(text, inComment && follows);
    inComment = endsInComment;
    const row = html(
      "div.row",
      html("span.number", number),
      html(
        "div.text",
        html("span.own", coloured(text, classes, here)),
        here.map(mark => markLabel(text, mark)),
      ),
    );
    decorate(row, number, here);
    return [!follows && html("div.gap", {"aria-hidden": true}, "⋮"), row];
  });
}

/**
 * One line, with no indentation or number, and perhaps some characters underlined.
 * @param {Place} place @param {number[]} [span]
 */
function codeLine(place, span) {
  const text = textAt(place)?.trimStart();
  if (!text) return null;
  const indent = textAt(place).length - text.length;
  const mark = {tone: "related", place: {span: span?.map(count => count - indent)}};
  return html("pre.code.readout", coloured(text, classify(text, false).classes, [mark]));
}
