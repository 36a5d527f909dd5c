// Each finding, with the lines that it is about; and what the compiler said.

/**
 * The finding's places in one file, with a line of context.
 * @param {Finding} finding @param {string} file
 */
function excerpt(finding, file) {
  const source = sourceNamed(file);
  const own = marks.filter(mark => mark.finding === finding && mark.place.file === file);
  const near = new Set(own.flatMap(({place}) => [place.line - 1, place.line, place.line + 1]));
  const numbers = [...near]
    .filter(number => source.lines[number] !== undefined)
    .sort((a, b) => a - b);
  return [
    html("p.note", placeLink(own[0].place)),
    html("div.code.excerpt", codeRows(source, numbers, own)),
  ];
}

/** @param {Finding} finding */
function findingCard(finding) {
  const shown = finding.locations.filter(place => textAt(place) !== undefined);
  const others = finding.locations.filter(
    place => !shown.includes(place) && (place.file || place.label),
  );
  const context = [
    finding.kernel && `in ${finding.kernel}`,
    finding.count > 1 && `seen ${whole(finding.count)} times`,
  ];
  return html(
    `article.card.stack.finding.${finding.severity}`,
    html(
      "p.controls",
      sign(finding.severity),
      html("span.tag", `${finding.severity}[${finding.kind}]`),
      html("small", context.filter(Boolean).join(", ")),
    ),
    html("h3", prose(sentence(finding.message))),
    [...new Set(shown.map(place => place.file))].map(file => excerpt(finding, file)),
    others.map(place =>
      html("p.note", placeText(place), place.label && [": ", prose(place.label)]),
    ),
    finding.notes?.map(note => html("p.soft", prose(sentence(note)))),
    finding.help && html("p", html("strong", "What to try: "), prose(sentence(finding.help))),
  );
}

function findingsSection() {
  if (!allFindings.length && !data.build_messages) return null;
  const messages =
    data.build_messages &&
    html("article.card.stack", html("h3", "From the build"), html("pre", data.build_messages));
  return section(
    "findings",
    "Findings",
    null,
    allFindings.map(findingCard),
    omission(data.findings.length, data.errors + data.warnings, "findings"),
    omission(data.unsupported.length, data.totals.unsupported, "refusals"),
    messages,
  );
}
