// Beside the listing: the chosen line's findings, counters and advice.

/** @param {Line|Kernel} owner @returns {(Content[]|false)[]} */
function counterRows(owner) {
  /** @param {string} name */
  const count = name => counter(owner, name);
  /** @param {string} title @param {string} family @param {string} unit @param {number} fewest */
  const accesses = (title, family, unit, fewest) => {
    const requests = count(`${family}_requests`),
      each = count(`${family}_${unit}`) / requests,
      {one, many} = unit === "sectors" ? sectors : banks;
    const cost = `${rounded(each)} ${each === 1 ? one : many} each; fewest ${rounded(fewest / requests)}`;
    return requests > 0 && [title, [counted(requests, "request"), html("br"), html("small", cost)]];
  };
  /** @param {string} title @param {string} space */
  const atomics = (title, space) =>
    count(`${space}_atomics`) > 0 && [
      title,
      [
        whole(count(`${space}_atomics`)),
        html("br"),
        html("small", `${whole(count(`${space}_atomic_conflicts`))} contend in their warp`),
      ],
    ];
  /** @param {string} title @param {number} amount */
  const plain = (title, amount) => amount > 0 && [title, whole(amount)];
  return [
    ...["load", "store"].map(kind =>
      accesses(
        `Global ${kind}s`,
        `global_${kind}`,
        "sectors",
        count(`global_${kind}_ideal_sectors`),
      ),
    ),
    ...["load", "store"].map(kind =>
      accesses(
        `Shared ${kind}s`,
        `shared_${kind}`,
        "wavefronts",
        count(`shared_${kind}_wavefronts`) - count(`shared_${kind}_conflicts`),
      ),
    ),
    atomics("Global atomics", "global"),
    atomics("Shared atomics", "shared"),
    plain("Local requests", count("local_requests")),
    plain("Constant requests", count("constant_requests")),
    plain("Float operations", count("fp32_flops")),
    plain("Double operations", count("fp64_flops")),
    plain("Tensor-core operations", count("tensor_flops")),
    plain("Barriers", count("barriers")),
    plain("Shuffles and votes", count("shuffles")),
    count("branches") > 0 && [
      "Divergent branches",
      `${whole(count("divergent_branches"))} of ${whole(count("branches"))}`,
    ],
    count("warp_instructions") > 0 && [
      "Active lanes",
      `${rounded(count("thread_instructions") / count("warp_instructions"))} of ${LANES}`,
    ],
  ];
}

/**
 * The line's part in one kernel.
 * @param {Line} line
 */
function lineInKernel(line) {
  const access = line.requests[0];
  return [
    html(
      "p",
      html("strong", percent(line.share)),
      " of ",
      html("code", kernelName(line)),
      html("small", ` · ${duration(line.estimated_ms)}, estimated`),
    ),
    line.advice.map(adviceBlock),
    facts(counterRows(line)),
    access &&
      html(
        "p",
        jump(
          "lanes",
          `See its lanes on the ${access.space === "shared" ? "banks" : `${SECTOR}s`}`,
          () => chosen.sample.set({line, access}),
        ),
      ),
  ];
}

function linePanel() {
  const panel = html("aside.card.stack.line-panel", {"aria-label": "The chosen line"});
  chosen.place.watch(place => {
    const lines = linesByCost.filter(line => samePlace(line, place));
    const findings = new Set(
      marks.filter(mark => samePlace(mark.place, place)).map(mark => mark.finding),
    );
    fill(
      panel,
      html("h3", `Line ${place.line}`),
      [...findings].map(({severity, message}) =>
        html("p", sign(severity), " ", prose(sentence(message))),
      ),
      lines.length
        ? lines.map(lineInKernel)
        : html("p.soft", "No work of a kernel is counted on this line."),
    );
  });
  return panel;
}
