// One request of one warp: its lanes, wired to the sectors or banks that they touch.

const LANE_DEPTH = 26,
  WIRE_DEPTH = 96,
  NARROW = 720;

// Lanes run across a wide figure and down a narrow one. Drawings use `along` for the first of those
// directions, and `out` for the distance from the lanes.
class Frame {
  /** @param {number} width */
  constructor(width) {
    this.isTurned = width < NARROW;
    this.start = this.isTurned ? 24 : 74;
    this.pitch = this.isTurned ? 19 : (width - this.start - 2) / LANES;
    this.length = LANES * this.pitch;
    this.targetOut = LANE_DEPTH + (this.isTurned ? 64 : WIRE_DEPTH);
    this.room = this.isTurned ? width - this.targetOut - 2 : 280;
  }
  /** @param {number} along @param {number} out @returns {[number, number]} */
  point(along, out) {
    return this.isTurned ? [out + 1, this.start + along] : [this.start + along, out + 1];
  }
  /**
   * @param {string} classes @param {number} along @param {number} out @param {number} length
   * @param {number} depth @param {Attributes} more
   */
  box(classes, along, out, length, depth, more = {}) {
    const [width, height] = this.isTurned ? [depth, length] : [length, depth];
    return box(classes, ...this.point(along, out), width, height, more);
  }
  /** @param {string} classes @param {number} along @param {number} out @param {Content} text */
  caption(classes, along, out, text) {
    return caption(`middle.${classes}`, ...this.point(along, out), text);
  }
  /**
   * The name of a row, before its start.
   * @param {number} out @param {string} text
   */
  title(out, text) {
    return this.isTurned
      ? this.caption("tiny", -14, out, text)
      : caption("end", ...this.point(-10, out), text);
  }
  /** @param {string} classes @param {number} from @param {number} to */
  wire(classes, from, to) {
    const bend = (LANE_DEPTH + this.targetOut) / 2;
    const [a, b, c, d] = [
      this.point(from, LANE_DEPTH),
      this.point(from, bend),
      this.point(to, bend),
      this.point(to, this.targetOut),
    ];
    return svg(`path.wire.${classes}`, {d: `M${a} C${b} ${c} ${d}`});
  }
}

/** @param {Access} access */
const activeLanes = access => range(LANES).filter(lane => access.offsets[lane] !== null);
/** @param {Access} access */
const memoryKind = access => (access.space === "shared" ? banks : sectors);

/** @param {Access} access @param {number} chosenLane @param {number} width @returns {Drawing} */
function drawLanes(access, chosenLane, width) {
  const frame = new Frame(width),
    target = memoryKind(access).draw(frame, access, chosenLane);
  /** @param {number} lane */
  const middle = lane => (lane + 0.5) * frame.pitch;
  /** @param {number} lane */
  const look = lane =>
    lane === chosenLane
      ? "chosen"
      : access.offsets[lane] === null
        ? "idle"
        : target.late[lane]
          ? "late"
          : "near";
  const wired = activeLanes(access).sort(
    (a, b) => Number(a === chosenLane) - Number(b === chosenLane),
  );
  const parts = [
    frame.title(LANE_DEPTH / 2, "lane"),
    wired.map(lane => frame.wire(look(lane), middle(lane), target.ends[lane])),
    range(LANES).map(lane => [
      frame.box(
        `cell.lane.${look(lane)}`,
        lane * frame.pitch + 1.5,
        0,
        frame.pitch - 3,
        LANE_DEPTH,
        {rx: 4, "data-pick": lane},
      ),
      frame.caption(
        `tiny.${lane === chosenLane ? "inverse" : "plain"}`,
        middle(lane),
        LANE_DEPTH / 2,
        lane,
      ),
    ]),
    target.parts,
  ];
  return {
    height: 4 + (frame.isTurned ? frame.start + frame.length : frame.targetOut + target.depth),
    parts,
  };
}

/** @param {Access} access @param {number} lane */
function laneText(access, lane) {
  const offset = access.offsets[lane];
  const who = html("strong", `Lane ${lane}`);
  if (offset === null) return [who, " is idle: it takes no part in this request."];
  const verb = {load: "loads", store: "stores", atomic: "updates"}[access.access];
  return [
    who,
    ` ${verb} ${counted(access.bytes, "byte")} at offset ${whole(offset)}: ${memoryKind(access).locate(offset)}.`,
  ];
}

/**
 * Who made the request, with a link to the map if the kernel has only one shape.
 * @param {Sample} sample @param {() => number} lane
 */
function requestOrigin({line, access}, lane) {
  const shapes = data.shapes.filter(shape => shape.kernel === kernelName(line));
  const who = `warp ${access.warp} of block ${pointText(access.block)}`;
  const choose = () =>
    chooseThread({shape: shapes[0], block: access.block, rank: access.warp * LANES + lane()});
  const which =
    access.cost > access.ideal
      ? "The most wasteful request of this access"
      : "A request of this access";
  return [
    `${which}, by `,
    shapes.length === 1 ? jump("threads", who, choose) : who,
    ", on ",
    /^(cuda|hip)[A-Z]/.test(access.name) && "memory from ",
    html("code", access.name),
    ".",
  ];
}

/**
 * The compiler puts both halves of a struct's copy at its "=", where the span is the target's.
 * @param {Sample} sample
 */
function accessSpan({line, access}) {
  const after = access.span ? [...(textAt(line) ?? "")].slice(access.span[1]).join("") : "";
  return access.access === "load" && /^\s*=[^=]/.test(after) ? undefined : access.span;
}

/** @param {Sample} sample */
function sampleTitle({line, access}) {
  const file = data.sources.length > 1 ? `${line.file}:` : "line ";
  const span = accessSpan({line, access});
  const code = span && [...(textAt(line) ?? "")].slice(...span).join("");
  return [
    `${file}${line.line}`,
    code && cut(code, 40),
    `${access.space} ${access.access}`,
    counted(access.cost, memoryKind(access).one, memoryKind(access).many),
    cut(kernelName(line), 60),
  ]
    .filter(Boolean)
    .join(" · ");
}

/**
 * Follows the listing to each line that touches memory, and starts at the one that matters most.
 * @param {Sample[]} samples
 */
function followListing(samples) {
  const first = [...advisedLines, ...linesByCost].find(line => line.requests.length);
  chosen.sample.set(samples.find(({line}) => line === first));
  chosen.place.watch(place => {
    const line = linesByCost.find(
      each =>
        (each === place || !("kernel" in place)) && samePlace(each, place) && each.requests.length,
    );
    if (line) chosen.sample.set({line, access: line.requests[0]});
  });
}

function lanesSection() {
  const samples = [...data.lines]
    .sort((a, b) => a.kernel - b.kernel || a.line - b.line)
    .flatMap(line => line.requests.map(access => ({line, access})));
  if (!samples.length) return null;
  const heading = html("div.stack"),
    footing = html("div.stack"),
    said = readout();
  let lane = 0;
  /** @param {number} wanted */
  const pick = wanted => {
    lane = clamp(wanted, 0, LANES - 1);
    fill(said, laneText(chosen.sample.value.access, lane));
    drawing.redraw();
  };
  const keys = {
    ...arrows((dx, dy) => pick(lane + dx + dy)),
    Home: () => pick(0),
    End: () => pick(LANES),
  };
  const drawing = figure(
    "The lanes of a warp. Arrow keys pick a lane.",
    width => drawLanes(chosen.sample.value.access, lane, width),
    keys,
    pick,
  );
  const accesses = menu("Access", samples.map(sampleTitle), index =>
    chosen.sample.set(samples[index]),
  );
  followListing(samples);
  chosen.sample.watch(sample => {
    const {line, access} = sample,
      kind = memoryKind(access),
      {headline, detail, key} = kind.explain(access);
    const idle = activeLanes(access).length < LANES && ["idle lane", "cell.idle"];
    accesses.select.value = String(samples.findIndex(each => each.access === access));
    fill(
      heading,
      html(
        "div",
        html("p.headline", sign(access.cost > access.ideal ? "advice" : "success"), " ", headline),
        html("p.soft", detail),
      ),
      codeLine(line, accessSpan(sample)),
    );
    fill(
      footing,
      legend([...key, idle]),
      html(
        "p.note",
        placeLink(line),
        ". ",
        requestOrigin(sample, () => lane),
      ),
    );
    pick(activeLanes(access).slice(0, 2).at(-1)); // the first lane's arithmetic is mostly zeros
  });
  return section(
    "lanes",
    "Lanes and memory",
    `The ${LANES} lanes of a warp go to memory together. What that costs depends on where their addresses fall.`,
    html("div.controls", accesses.element),
    html("div.card.stack", heading, drawing.element, said, footing),
    keyHint("`←` `→` pick a lane."),
  );
}
