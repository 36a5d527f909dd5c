// The listing: one file at a time, with its findings and a column of heat.

const PAGE_LINES = 20;

/**
 * Each line's share of the time of one kernel, or with -1 of all.
 * @param {Source} source @param {number} kernel
 */
function heatOf(source, kernel) {
  const total = kernel < 0 ? data.kernels_ms : data.kernels[kernel].estimated_ms;
  /** @type {Map<number, number>} */
  const heat = new Map();
  for (const line of data.lines) {
    if (line.file === source.name && (kernel < 0 || line.kernel === kernel))
      heat.set(line.line, (heat.get(line.line) ?? 0) + line.estimated_ms / total);
  }
  return heat;
}

/** @param {Source} source @param {Map<number, number>} heat */
function listingRows(source, heat) {
  const most = Math.max(...heat.values());
  const advised = new Set(
    advisedLines.filter(line => line.file === source.name).map(line => line.line),
  );
  return codeRows(source, Object.keys(source.lines).map(Number), marks, (row, number, here) => {
    const share = heat.get(number),
      tones = [...here.map(mark => mark.tone), advised.has(number) && "advice"];
    const tone = ["error", "warning", "advice", "related"].find(each => tones.includes(each));
    row.id = `line-${number}`;
    row.setAttribute("role", "option");
    row.classList.toggle("hottest", share > most / 2);
    row.classList.toggle("notable", Boolean(tone) || share >= 0.005);
    row.firstChild.after(html("span.gutter", tone && sign(tone)));
    if (data.lines.length)
      row.prepend(
        html(
          "span.heat",
          share > 0 && {style: `--heat: ${(100 * share) / most}%`},
          share > 0 && percent(share),
        ),
      );
    row.addEventListener("click", () => chosen.place.set({file: source.name, line: number}));
  });
}

/** @param {HTMLElement} listing @returns {Keys} */
function listingKeys(listing) {
  /** @param {string} among @param {number} steps */
  const move = (among, steps) => {
    const rows = [
      .../** @type {NodeListOf<HTMLElement>} */ (
        listing.querySelectorAll(`${among}, [aria-selected=true]`)
      ),
    ];
    const at = rows.findIndex(row => row.matches("[aria-selected=true]"));
    const row = rows[clamp(at + steps, 0, rows.length - 1)];
    row.click();
    row.scrollIntoView({block: "nearest"});
  };
  return {
    ...arrows((dx, dy) => move(dx ? ".notable" : ".row", dx + dy)),
    PageUp: () => move(".row", -PAGE_LINES),
    PageDown: () => move(".row", PAGE_LINES),
    Home: () => move(".row", -Infinity),
    End: () => move(".row", Infinity),
  };
}

/**
 * Scrolls only the listing, and never the page.
 * @param {HTMLElement} listing @param {number} number
 */
function selectRow(listing, number) {
  listing.querySelector("[aria-selected]")?.removeAttribute("aria-selected");
  const row = /** @type {HTMLElement} */ (listing.querySelector(`#line-${number}`));
  if (!row) return;
  row.setAttribute("aria-selected", "true");
  listing.setAttribute("aria-activedescendant", row.id);
  const top = row.offsetTop - listing.scrollTop;
  if (top < 0 || top + row.offsetHeight > listing.clientHeight)
    listing.scrollTop = row.offsetTop - listing.clientHeight / 2;
}

function sourceSection() {
  const sources = data.sources.filter(source => Object.keys(source.lines).length);
  if (!sources.length) return null;
  const listing = html("div.card.code.listing", {
    tabindex: 0,
    role: "listbox",
    "aria-label": "Source lines",
  });
  const cutNote = html("div");
  let source = sources[0],
    kernel = -1;
  const show = () => {
    fill(listing, listingRows(source, heatOf(source, kernel)));
    fill(
      cutNote,
      omission(Object.keys(source.lines).length, source.line_count, "lines of this file"),
      omission(data.lines.length, data.totals.lines, "profiled lines"),
    );
    selectRow(listing, chosen.place.value.line);
  };
  const files = menu(
    "File",
    sources.map(({name}) => name),
    index => {
      const {name, lines} = sources[index];
      const places = [...marks.map(mark => mark.place), ...linesByCost].filter(
        place => place.file === name && place.line in lines,
      );
      chosen.place.set(places[0] ?? {file: name, line: Number(Object.keys(lines)[0])});
    },
  );
  const kernels = menu(
    "Heat of",
    ["all kernels", ...data.kernels.map(each => each.kernel)],
    index => {
      kernel = index - 1;
      const hottest = linesByCost.find(
        line => line.kernel === kernel && textAt(line) !== undefined,
      );
      if (hottest) chosen.place.set(hottest);
      show();
    },
  );
  chosen.place.watch(place => {
    const before = source;
    source = sources.find(each => each.name === place.file) ?? source;
    files.select.value = String(sources.indexOf(source));
    if (source !== before || !listing.firstChild) show();
    selectRow(listing, place.line);
  });
  firstDrawings.push(() => selectRow(listing, chosen.place.value.line));
  onKeys(listing, listingKeys(listing));
  const lead = data.lines.length > 0 && [
    "The heat column is each line's estimated share of kernel time, and ",
    sign("advice"),
    " marks one that could be faster.",
  ];
  const controls = [
    sources.length > 1 && files.element,
    profiledKernels.length > 1 && kernels.element,
  ];
  return section(
    "source",
    "Source",
    lead,
    controls.some(Boolean) && html("div.controls", controls),
    data.lines.length ? html("div.split", listing, linePanel()) : listing,
    keyHint("`↑` `↓` move by line, and `←` `→` between the lines that are marked or cost time."),
    cutNote,
  );
}
