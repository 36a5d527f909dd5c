// The kernels by time, and what the chosen one waits for.

const SHOWN_PARTS = 6;

/**
 * Buttons that choose a kernel: one stop for Tab, and arrows within.
 * @param {(kernel: Kernel) => Content} describe
 */
function kernelRanking(describe) {
  const buttons = profiledKernels.map(kernel =>
    html("button", {onclick: () => chosen.kernel.set(kernel)}, describe(kernel)),
  );
  const ranking = html("div.ranking", {role: "group", "aria-label": "Kernels"}, buttons);
  onKeys(
    ranking,
    arrows((dx, dy) => {
      const next = buttons[profiledKernels.indexOf(chosen.kernel.value) + dx + dy];
      next?.click();
      next?.focus();
    }),
  );
  chosen.kernel.watch(kernel =>
    buttons.forEach((button, i) => {
      button.setAttribute("aria-pressed", String(profiledKernels[i] === kernel));
      button.tabIndex = profiledKernels[i] === kernel ? 0 : -1;
    }),
  );
  return ranking;
}

/** @param {Kernel} kernel */
function boundBars(kernel) {
  const parts = Object.entries(kernel.bounds_ms)
    .filter(([, ms]) => ms > 0)
    .sort((a, b) => b[1] - a[1])
    .slice(0, SHOWN_PARTS);
  return html(
    "div.bounds",
    parts.map(([part, ms], i) => [
      html(i ? "span" : "strong", data.part_titles[part]),
      meter(ms / parts[0][1], !i),
      html("span", duration(ms)),
    ]),
  );
}

/** @param {Kernel} kernel */
function kernelDetail(kernel) {
  const {occupancy, blocks_per_sm, registers} = kernel.occupancy;
  const fit = `${counted(blocks_per_sm, "block")} on an SM, with about ${registers} registers`;
  return [
    html("h3", kernel.kernel, " ", html("small", placeLink(kernel))),
    html(
      "p.note",
      "The estimated time that each part of the card would need alone. The longest is the limit.",
    ),
    boundBars(kernel),
    kernel.advice.map(adviceBlock),
    facts([
      [
        kernel.launches > 1 ? "Slowest launch" : "Launch",
        `grid ${shapeText(kernel.grid)}, block ${shapeText(kernel.block)}`,
      ],
      ["Occupancy", [percent(occupancy), html("br"), html("small", fit)]],
      ...counterRows(kernel),
    ]),
    kernel.profiled_launches < kernel.launches &&
      html(
        "p.note",
        `The program ended abruptly, so the counts cover ${whole(kernel.profiled_launches)} of the launches.`,
      ),
  ];
}

function kernelsSection() {
  if (!profiledKernels.length) return null;
  const detail = html("div.card.stack");
  chosen.kernel.watch(kernel => fill(detail, kernelDetail(kernel)));
  const ranking = kernelRanking(kernel => [
    html("strong", cut(kernel.kernel, 120)),
    html("span", duration(kernel.estimated_ms)),
    meter(kernel.estimated_ms / profiledKernels[0].estimated_ms, true),
    html(
      "small",
      `${counted(kernel.launches, "launch", "launches")} · limit: ${data.part_titles[kernel.bound]}`,
    ),
  ]);
  return section(
    "kernels",
    "Kernels",
    "Each kernel's estimated time over all its launches, and what it waits for.",
    html("div.split.reversed", html("div.card", ranking), detail),
    omission(data.kernels.length, data.totals.kernels, "kernels: the slowest"),
  );
}
