// Copies and kernels on a row for each stream, along estimated time.

const STREAM_HEIGHT = 44,
  AXIS_HEIGHT = 26,
  DEEPEST_ZOOM = 2 ** 20;

const works = [...data.timeline].sort((a, b) => a.start_ms - b.start_ms);

/** @param {Work} work */
function workLook({kind, name}) {
  return kind === "kernel"
    ? "kernel"
    : name === "host to device"
      ? "upload"
      : name === "device to host"
        ? "download"
        : "other";
}

/** @param {Work} work */
function streamName({process, card, stream}) {
  return (
    (hasProcesses ? `process ${process}, ` : "") +
    (hasCards ? `GPU ${card ?? 0}, ` : "") +
    (stream ? `stream ${stream}` : "default")
  );
}
const hasProcesses = works.some(work => work.process);
const hasCards = works.some(work => work.card);
const streams = [
  ...new Set(
    [...works]
      .sort((a, b) => a.process - b.process || (a.card ?? 0) - (b.card ?? 0) || a.stream - b.stream)
      .map(streamName),
  ),
];

/** The stretches in which something runs, and the time in which several things do. */
function busyTimes() {
  const edges = works
    .flatMap(work => [
      [work.start_ms, 1],
      [work.end_ms, -1],
    ])
    .sort((a, b) => a[0] - b[0] || b[1] - a[1]);
  /** @type {number[][]} */
  const spans = [];
  let running = 0,
    overlapped = 0,
    before = 0;
  for (const [time, change] of edges) {
    if (running > 1) overlapped += time - before;
    if (!running) spans.push([time, time]);
    spans.at(-1)[1] = before = time;
    running += change;
  }
  return {spans, overlapped, busy: sum(spans, ([start, end]) => end - start)};
}

/**
 * Maps time to a position from 0 to 1. The host's own work can dwarf the card's, so the longest
 * pauses may be cut short.
 * @param {boolean} shortens
 */
function timeAxis(shortens) {
  const {spans, busy} = busyTimes(),
    end = spans.at(-1)[1];
  const pauses = spans.slice(1).map(([start], i) => ({from: spans[i][1], to: start}));
  const cuts = shortens ? pauses.filter(({from, to}) => to - from > busy / 4) : [];
  const kept = busy * Math.min(0.06, 0.5 / cuts.length);
  /** @param {number} ms */
  const squeeze = ms =>
    ms - sum(cuts, ({from, to}) => clamp((ms - from) / (to - from), 0, 1) * (to - from - kept));
  const length = squeeze(end) || 1;
  const stretches = range(cuts.length + 1).map(i => [cuts[i - 1]?.to ?? 0, cuts[i]?.from ?? end]);
  return {cuts, stretches, length, position: (/** @type {number} */ ms) => squeeze(ms) / length};
}

/** What is on show: `start` is a position on the axis, and `zoom` is 1 for all of it. */
class TimeView {
  constructor() {
    this.axis = timeAxis(true);
    this.start = 0;
    this.zoom = 1;
    this.work = works.find(work => work.kind === "kernel") ?? works[0];
  }
  /** @param {number} start */
  pan(start) {
    this.start = clamp(start, 0, 1 - 1 / this.zoom);
  }
  centre() {
    this.pan(this.axis.position((this.work.start_ms + this.work.end_ms) / 2) - 0.5 / this.zoom);
  }
  /** @param {number} factor */
  magnify(factor) {
    this.zoom = clamp(this.zoom * factor, 1, DEEPEST_ZOOM);
    this.centre();
  }
  /**
   * From 0 to 1 across the figure.
   * @param {number} ms
   */
  across(ms) {
    return (this.axis.position(ms) - this.start) * this.zoom;
  }
  /** @param {Work} work */
  select(work) {
    this.work = work ?? this.work;
    if (this.across(this.work.end_ms) < 0 || this.across(this.work.start_ms) > 1) this.centre();
  }
  /**
   * To the next piece of work in time, or the nearest in the next stream.
   * @param {number} dx @param {number} dy
   */
  move(dx, dy) {
    const stream = streams[streams.indexOf(streamName(this.work)) + dy];
    /** @param {Work} work */
    const distance = work => Math.abs(work.start_ms - this.work.start_ms);
    this.select(
      dx
        ? works[works.indexOf(this.work) + dx]
        : works
            .filter(work => streamName(work) === stream)
            .sort((a, b) => distance(a) - distance(b))[0],
    );
  }
}

/**
 * Round times, at least 90 units apart.
 * @param {TimeView} view @param {number} width @returns {number[]}
 */
function timeTicks(view, width) {
  const shown = view.axis.length / view.zoom,
    least = (shown * 90) / width,
    decade = 10 ** Math.floor(Math.log10(least));
  const step = decade * [1, 2, 5, 10].find(factor => factor * decade >= least);
  const ticks = view.axis.stretches.flatMap(([from, to]) => {
    const first = Math.ceil(Math.max(from, from - view.across(from) * shown) / step);
    return range(Math.ceil(shown / step) + 1)
      .map(i => (first + i) * step)
      .filter(ms => ms <= to && view.across(ms) < 1);
  });
  let taken = -Infinity;
  return ticks.filter(
    ms => view.across(ms) * width >= taken + 70 && ((taken = view.across(ms) * width), true),
  );
}

/** @param {Work} work @param {number} x @param {number} y @param {number} width */
function workBar(work, x, y, width) {
  const look = workLook(work),
    height = STREAM_HEIGHT - 14,
    room = Math.floor((width - 10) / 7);
  const brief = {upload: "H→D", download: "D→H"}[/** @type {string} */ (look)];
  const name = brief && room < work.name.length ? brief : work.name;
  return [
    box(`work.${look}.${width < 4 ? "thin" : ""}`, x, y, width, height, {
      rx: 2,
      "data-pick": works.indexOf(work),
    }),
    look !== "kernel" && box(`texture.${look}`, x, y, width, height),
    room >= Math.min(4, name.length) &&
      caption(
        `middle.tiny.${look === "kernel" ? "inverse" : "strong.halo"}`,
        x + width / 2,
        y + height / 2,
        cut(name, room),
      ),
  ];
}

/** @param {TimeView} view @param {number} width @returns {Drawing} */
function drawTimeline(view, width) {
  const left = 72 + (hasProcesses ? 68 : 0) + (hasCards ? 48 : 0),
    span = width - left - 4,
    height = AXIS_HEIGHT + streams.length * STREAM_HEIGHT;
  /** @param {number} ms */
  const x = ms => left + span * clamp(view.across(ms), 0, 1);
  /** @param {number} row */
  const y = row => AXIS_HEIGHT + row * STREAM_HEIGHT;
  /** @param {Work} work @returns {[number, number, number]} */
  const place = work => [
    x(work.start_ms),
    y(streams.indexOf(streamName(work))) + 6,
    Math.max(1.5, x(work.end_ms) - x(work.start_ms)),
  ];
  const shown = works.filter(
    work => view.across(work.end_ms) >= 0 && view.across(work.start_ms) <= 1,
  );
  const [chosenX, chosenY, chosenWidth] = place(view.work);
  const parts = [
    streams.map((name, row) => [
      box("track", left, y(row) + 2, span, STREAM_HEIGHT - 6, {rx: 3}),
      caption("end.plain", left - 8, y(row) + 21, name),
    ]),
    timeTicks(view, span).map(ms => [
      stroke("grid", x(ms), AXIS_HEIGHT - 6, x(ms), height),
      caption(`tiny.${x(ms) > width - 40 ? "end" : "middle"}`, x(ms), 10, duration(ms, 8)),
    ]),
    view.axis.cuts.map(
      ({from, to}) =>
        x(to) - x(from) > 8 && [
          box("cut", x(from) + 3, AXIS_HEIGHT, x(to) - x(from) - 6, height - AXIS_HEIGHT - 2),
          x(to) - x(from) > 50 &&
            caption("middle.tiny", (x(from) + x(to)) / 2, AXIS_HEIGHT + 21, duration(to - from, 2)),
        ],
    ),
    shown.map(work => workBar(work, ...place(work))),
    shown.includes(view.work) &&
      box("cursor", chosenX - 2, chosenY - 2, chosenWidth + 4, STREAM_HEIGHT - 10, {rx: 4}),
  ];
  return {height, parts};
}

/** @param {Work} work */
function workText(work) {
  const ms = work.end_ms - work.start_ms,
    memory = work.pinned === undefined ? "" : work.pinned ? ", pinned" : ", pageable";
  const traffic =
    work.bytes > 0 &&
    ` · ${scaled(work.bytes, "B")}${memory}, at ${scaled((1000 * work.bytes) / ms, "B/s")}`;
  return [
    html("strong", work.name),
    ` · ${streamName(work).replace("default", "default stream")} · starts at ${duration(work.start_ms, 4)} and takes ${duration(ms)}, estimated`,
    traffic,
  ];
}

function timelineHeadline() {
  const {spans, busy, overlapped} = busyTimes();
  const overlap =
    overlapped > 0.005 * busy
      ? `Work overlaps for ${percent(overlapped / busy)} of that.`
      : "Nothing overlaps.";
  const subject = works.length < data.timeline_count ? "In the part shown, the" : "The";
  return html(
    "p",
    html(
      "strong",
      `${subject} ${hasCards ? "cards are" : "card is"} busy for ${duration(busy)} of ${duration(spans.at(-1)[1])}, estimated. `,
    ),
    !hasProcesses && overlap,
  );
}

/** @param {HTMLElement} element @param {TimeView} view @param {() => void} update */
function panByDragging(element, view, update) {
  element.addEventListener("pointermove", event => {
    const isDrag = element.hasPointerCapture(event.pointerId) || Math.abs(event.movementX) > 2;
    if (!event.buttons || !isDrag || view.zoom === 1) return;
    element.setPointerCapture(event.pointerId);
    view.pan(view.start - event.movementX / element.clientWidth / view.zoom);
    update();
  });
}

function timelineSection() {
  if (!works.length) return null;
  const view = new TimeView(),
    said = readout();
  /**
   * Does something to the view, and shows it.
   * @param {() => void} change
   */
  const update = (change = () => {}) => {
    change();
    fill(said, workText(view.work));
    drawing.redraw();
  };
  /** @param {number} factor */
  const zoom = factor => () => update(() => view.magnify(factor));
  /** @param {() => void} change */
  const follow = change => {
    update(change);
    drawing.element.querySelector(".cursor")?.scrollIntoView({block: "nearest"});
  };
  const keys = {
    ...arrows((dx, dy) => follow(() => view.move(dx, dy))),
    Home: () => follow(() => view.select(works[0])),
    End: () => follow(() => view.select(works.at(-1))),
    "+": zoom(2),
    "=": zoom(2),
    "-": zoom(0.5),
    0: zoom(0),
  };
  const drawing = figure(
    "Copies and kernels by stream. Arrow keys pick one.",
    width => drawTimeline(view, width),
    keys,
    index => update(() => view.select(works[index])),
  );
  drawing.element.classList.add("streams");
  panByDragging(drawing.element, view, update);
  const shorten = html("input", {
    type: "checkbox",
    checked: true,
    onchange: () => update(() => (view.axis = timeAxis(shorten.matches(":checked")))),
  });
  const buttons = Object.entries({"Zoom in": 2, "Zoom out": 0.5, "Show all": 0}).map(
    ([name, factor]) => html("button", {onclick: zoom(factor)}, name),
  );
  const key = Object.entries({
    kernel: "kernel",
    upload: "host to device",
    download: "device to host",
    other: "other copy, or memset",
  }).map(
    ([look, name]) =>
      works.some(work => workLook(work) === look) && [
        name,
        `work.${look}`,
        ...(look === "kernel" ? [] : [`texture.${look}`]),
      ],
  );
  update();
  return section(
    "timeline",
    "Timeline",
    "Work in one stream runs in order. Work in different streams can overlap.",
    html(
      "div.controls",
      html("div.buttons", buttons),
      view.axis.cuts.length > 0 && html("label", shorten, "Shorten long pauses"),
    ),
    html(
      "div.card.stack",
      timelineHeadline(),
      drawing.element,
      said,
      legend([...key, view.axis.cuts.length > 0 && ["a pause, not to scale", "cut"]]),
    ),
    keyHint("`←` `→` step through the work, `↑` `↓` change stream, and `+` `-` `0` zoom."),
    omission(works.length, data.timeline_count, "copies and kernels: the first ones"),
  );
}
