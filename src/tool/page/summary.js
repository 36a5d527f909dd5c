// The top of the page: how the run ended, the main figures, and what to change first.

const DID_NOT_BUILD = 121,
  TIPS = 3;

/** @returns {string[]} a tone, a headline, and more */
function verdict() {
  const ending = sentence(data.ending.replace(/^warplab: /, "").trim());
  const problems = [
    data.errors && counted(data.errors, "error"),
    data.warnings && counted(data.warnings, "warning"),
  ]
    .filter(Boolean)
    .join(" and ");
  if (!data.started) {
    const what = data.exit_status === DID_NOT_BUILD ? "build" : "start";
    return [
      "error",
      `The program did not ${what}`,
      `Nothing ran. ${data.build_messages ? "The messages are below." : "The terminal says why."}`,
    ];
  }
  if (data.unsupported.length)
    return ["error", "It needs something that warplab does not support", ending];
  if (data.errors)
    return ["error", `${problems} found`, ending || sentence(allFindings[0]?.message ?? "")];
  if (data.stopped) return ["error", "The program was stopped", ending];
  if (data.signal) return ["error", "The program crashed", ending];
  const exit = `The program exited with status ${data.exit_status}.`;
  if (data.gpu === "real")
    return [
      "neutral",
      "It ran on a real card",
      `${exit} Findings and the profile come from the virtual GPU: run it again without \`--gpu real\`.`,
    ];
  if (!data.checked)
    return [
      "neutral",
      "Not checked for bugs",
      `${exit} Run it without \`--no-check\` to look for them.`,
    ];
  if (data.warnings)
    return ["warning", `${problems} found`, `${sentence(allFindings[0]?.message ?? "")} ${exit}`];
  if (data.exit_status)
    return [
      "warning",
      `The program exited with status ${data.exit_status}`,
      "The checks found no bug.",
    ];
  if (!data.launch_count && !data.libraries)
    return ["neutral", "No kernel was launched", `${exit} The checks found no bug.`];
  return ["success", "No bugs found in this run", exit];
}

/** @param {string} title @param {Content} value @param {Content} more */
const tile = (title, value, more) =>
  html("div.card", html("p.eyebrow", title), html("strong", value), html("p.note", more));

function tiles() {
  const transfers = data.transfers ?? [],
    top = linesByCost[0];
  const libraries = data.libraries ?? [],
    libraries_ms = sum(libraries, each => each.estimated_ms);
  const calls = sum(transfers, transfer => transfer.count);
  const bytes = scaled(
    sum(transfers, transfer => transfer.bytes),
    "B",
  );
  return html(
    "div.tiles",
    data.kernels_ms > 0 &&
      tile(
        "Kernels, estimated",
        duration(data.kernels_ms),
        `${counted(data.launch_count, "launch", "launches")} of ${counted(data.totals.kernels, "kernel")}`,
      ),
    libraries_ms > 0 &&
      tile("Libraries, estimated", duration(libraries_ms), libraries.map(each => each.name).join(", ")),
    calls > 0 &&
      tile(
        "Copies, estimated",
        duration(sum(transfers, transfer => transfer.estimated_ms)),
        `${bytes} in ${counted(calls, "copy or fill", "copies or fills")}`,
      ),
    top &&
      tile("Costliest line", percent(top.estimated_ms / data.kernels_ms), [
        "of estimated kernel time, at ",
        placeLink(top),
      ]),
    efficiencyTile(),
  );
}

function efficiencyTile() {
  const taken = sum(profiledKernels, kernel =>
    counter(kernel, "global_load_sectors", "global_store_sectors"),
  );
  const fewest = sum(profiledKernels, kernel =>
    counter(kernel, "global_load_ideal_sectors", "global_store_ideal_sectors"),
  );
  return (
    taken > 0 && tile("Coalescing", percent(fewest / taken), `of the ${SECTOR}s moved were needed`)
  );
}

/** @param {Advice} advice */
const adviceBlock = advice =>
  html(
    "div.advice",
    html("p.tag", advice.kind),
    html("p", prose(sentence(advice.message))),
    html("p.soft", prose(sentence(advice.help))),
  );

function tips() {
  const ofLines = advisedLines.map(line => ({owner: line, name: kernelName(line)}));
  const ofKernels = profiledKernels
    .filter(kernel => kernel.advice.length)
    .map(kernel => ({owner: kernel, name: kernel.kernel}));
  const best = [...ofLines, ...ofKernels]
    .sort((a, b) => b.owner.estimated_ms - a.owner.estimated_ms)
    .slice(0, TIPS);
  const cards = best.map(({owner, name}) =>
    html(
      "div.card.stack",
      html(
        "p",
        placeLink(owner),
        html(
          "small",
          ` in ${cut(name, 60)}, about ${percent(owner.estimated_ms / data.kernels_ms)} of kernel time`,
        ),
      ),
      codeLine(owner),
      adviceBlock(owner.advice[0]),
    ),
  );
  return cards.length > 0 && [html("h3", "To make it faster"), html("div.tips", cards)];
}

function summarySection() {
  const [tone, headline, more] = verdict();
  const card = data.peaks?.product ?? data.device;
  const where = data.gpu === "real" ? (card ?? "A real GPU") : `Virtual ${card}`;
  const caveat = data.peaks && [
    " · Times are estimates from a model",
    !data.peaks.checked_against_card && ", never checked against this card",
  ];
  return html(
    "section",
    {id: "summary", tabindex: -1, "aria-label": "Summary"},
    html("header", html("h1", data.title), html("p", where, caveat)),
    html(
      `div.card.verdict.${tone}`,
      sign(tone),
      html("div", html("p.headline", headline), html("p", prose(more))),
    ),
    data.peaks && tiles(),
    !data.errors && tips(),
  );
}
