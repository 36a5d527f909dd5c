// The chosen thread's indices, worked out. A grid can have more threads than a Number can count, so
// these are BigInts.

const LARGEST_INT = 2n ** 31n - 1n;

/** @param {Triple} sizes */
const bigVolume = sizes => sizes.reduce((product, size) => product * BigInt(size), 1n);

/**
 * A value above its name.
 * @param {number|bigint} value @param {string} name
 */
function term(value, name, classes = "") {
  const of = name.startsWith("blockIdx")
    ? "of-block"
    : name.startsWith("threadIdx")
      ? "of-thread"
      : "";
  return html(`span.term.${of}.${classes}`, html("span", whole(value)), html("small", name));
}

/**
 * The threads of the grid along each axis.
 * @param {Shape} shape
 */
const extentOf = shape =>
  shape.grid.map((blocks, axis) => BigInt(blocks) * BigInt(shape.block[axis]));
/** @param {Shape} shape */
const launchDimensions = shape => Math.max(dimensionsOf(shape.grid), dimensionsOf(shape.block));

/** @param {Thread} thread @returns {[string, Content][]} */
function gridSums({shape, block, rank}) {
  const dimensions = launchDimensions(shape),
    point = pointOf(rank, shape.block),
    [width, height] = extentOf(shape);
  const [x, y, z] = point.map(
    (value, axis) => BigInt(block[axis]) * BigInt(shape.block[axis]) + BigInt(value),
  );
  const index = (z * height + y) * width + x;
  const overflow =
    index > LARGEST_INT &&
    html("small", sign("warning"), " too large for an int: compute it in size_t");
  /** @type {[string, Content][]} */
  const sums = [..."xyz"]
    .slice(0, dimensions)
    .map((name, axis) => [
      dimensions > 1 ? `Its ${name} in the grid` : "Its index in the grid",
      [
        term(block[axis], `blockIdx.${name}`),
        "×",
        term(shape.block[axis], `blockDim.${name}`),
        "+",
        term(point[axis], `threadIdx.${name}`),
        "=",
        term([x, y, z][axis], dimensions > 1 ? name : "i", "result"),
        dimensions === 1 && overflow,
      ],
    ]);
  const row =
    dimensions > 2
      ? ["(", term(z, "z"), "×", term(height, "grid height"), "+", term(y, "y"), ")"]
      : term(y, "y");
  if (dimensions > 1)
    sums.push([
      "Row by row",
      [
        row,
        "×",
        term(width, "grid width"),
        "+",
        term(x, "x"),
        "=",
        term(index, "i", "result"),
        overflow,
      ],
    ]);
  return sums;
}

/** @param {Thread} thread @returns {[string, Content][]} */
function blockSums({shape, rank}) {
  const dimensions = dimensionsOf(shape.block),
    [x, y, z] = pointOf(rank, shape.block);
  const own = () => term(rank, dimensions > 1 ? "t" : "threadIdx.x");
  /** @type {[string, Content][]} */
  const sums = [
    [
      "Its warp",
      [own(), "/", term(LANES, "warpSize"), "=", term(Math.floor(rank / LANES), "warp", "result")],
    ],
    ["Its lane", [own(), "%", term(LANES, "warpSize"), "=", term(rank % LANES, "lane", "result")]],
  ];
  const row =
    dimensions > 2
      ? [
          "(",
          term(z, "threadIdx.z"),
          "×",
          term(shape.block[1], "blockDim.y"),
          "+",
          term(y, "threadIdx.y"),
          ")",
        ]
      : term(y, "threadIdx.y");
  if (dimensions > 1)
    sums.unshift([
      "In its block",
      [
        row,
        "×",
        term(shape.block[0], "blockDim.x"),
        "+",
        term(x, "threadIdx.x"),
        "=",
        term(rank, "t", "result"),
      ],
    ]);
  return sums;
}

/**
 * Gives each operator an element, so that all are spaced alike.
 * @param {Content} terms @returns {Content}
 */
const spaced = terms =>
  Array.isArray(terms)
    ? terms.map(spaced)
    : typeof terms === "string"
      ? html("span", terms)
      : terms;

function arithmetic() {
  const title = html("h3", {"aria-live": "polite"}),
    lists = [html("dl.sums"), html("dl.sums")];
  chosen.thread.watch(thread => {
    const {shape, block, rank} = thread;
    fill(
      title,
      `Thread ${pointText(pointOf(rank, shape.block), dimensionsOf(shape.block))} of block ${pointText(block, dimensionsOf(shape.grid))}`,
    );
    [gridSums(thread), blockSums(thread)].forEach((sums, i) =>
      fill(
        lists[i],
        sums.map(([name, terms]) => [html("dt", name), html("dd", spaced(terms))]),
      ),
    );
  });
  return html("div.stack.arithmetic", title, html("div.columns", lists));
}

/**
 * A box for each axis.
 * @param {string} name @param {(thread: Thread) => Triple[]} read a point and its limits
 * @param {(point: Triple) => void} choose
 */
function coordinates(name, read, choose) {
  const change = () =>
    choose(
      within(
        inputs.map(input => Math.trunc(Number(input.value))),
        read(chosen.thread.value)[1],
      ),
    );
  const inputs = [..."xyz"].map(axis =>
    html("input", {type: "number", min: 0, "aria-label": `${name}.${axis}`, onchange: change}),
  );
  const labels = inputs.map((input, axis) =>
    html("label", `${axis ? "" : name}.${"xyz"[axis]}`, input),
  );
  chosen.thread.watch(thread => {
    const [point, sizes] = read(thread);
    inputs.forEach((input, axis) => {
      input.value = String(point[axis]);
      input.setAttribute("max", String(sizes[axis] - 1));
      labels[axis].hidden = axis >= dimensionsOf(sizes);
    });
  });
  return html("div.controls.coordinates", labels);
}

/** The sums backwards: from an index to the thread that has it. */
function indexFinder() {
  const problem = html("span.bad", {role: "status"});
  const find = () => {
    const {shape} = chosen.thread.value,
      [width, height, depth] = extentOf(shape),
      count = width * height * depth;
    const digits = input.value.replace(/[,_\s]/g, "");
    if (!/^\d+$/.test(digits) || BigInt(digits) >= count) {
      complain(digits && `i goes from 0 to ${whole(count - 1n)}`);
      return;
    }
    const index = BigInt(digits),
      point = [index % width, (index / width) % height, index / width / height];
    chooseThread({
      block: point.map((value, axis) => Number(value / BigInt(shape.block[axis]))),
      rank: rankOf(
        point.map((value, axis) => Number(value % BigInt(shape.block[axis]))),
        shape.block,
      ),
    });
  };
  /** @param {string} message */
  const complain = message => {
    input.setAttribute("aria-invalid", String(Boolean(message)));
    fill(problem, message);
  };
  const input = html("input", {id: "find-index", inputmode: "numeric", size: 10, onchange: find});
  chosen.thread.watch(() => complain(""));
  return [html("label", "Find the thread with i =", input), problem];
}
