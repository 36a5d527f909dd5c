// The map from a grid to a block, a warp and a thread. Only a window of the grid is ever drawn, so
// its size does not matter.

const WINDOW_ROWS = 8;

/** @param {Triple} sizes */
const volume = sizes => sizes[0] * sizes[1] * sizes[2];
/** @param {number} rank @param {Triple} sizes */
const pointOf = (rank, [x, y]) => [rank % x, Math.floor(rank / x) % y, Math.floor(rank / (x * y))];
/** @param {Triple} point @param {Triple} sizes */
const rankOf = (point, [x, y]) => point[0] + x * (point[1] + y * point[2]);
/** @param {Triple} point @param {Triple} sizes */
const within = (point, sizes) => point.map((value, axis) => clamp(value, 0, sizes[axis] - 1));

/**
 * Changes part of the chosen thread, and keeps it inside its launch.
 * @param {Partial<Thread>} change
 */
function chooseThread(change) {
  const {shape, block, rank} = {...chosen.thread.value, ...change};
  chosen.thread.set({
    shape,
    block: within(block, shape.grid),
    rank: clamp(rank, 0, volume(shape.block) - 1),
  });
}

/**
 * The blocks on show. A row of blocks is wrapped like text.
 * @param {Thread} thread @param {number} width
 */
function gridWindow({shape: {grid}, block}, width) {
  const isRow = grid[1] === 1,
    widest = textWidth(String(grid[0] - 1)) + 8;
  const fit =
    2 ** Math.floor(Math.log2((width - (isRow ? 0 : 44)) / Math.max(widest, isRow ? 32 : 26)));
  const columns = Math.min(grid[0], fit);
  const [x, y] = isRow
    ? [block[0] - (block[0] % (columns * WINDOW_ROWS)), 0]
    : [block[0] - (block[0] % columns), block[1] - (block[1] % WINDOW_ROWS)];
  const rows = Math.min(WINDOW_ROWS, isRow ? Math.ceil((grid[0] - x) / columns) : grid[1] - y);
  /** @param {number} i */
  const blockAt = i =>
    isRow ? [x + i, 0, block[2]] : [x + (i % columns), y + Math.floor(i / columns), block[2]];
  return {
    isRow,
    columns,
    rows,
    blockAt,
    cells: range(columns * rows).filter(i => blockAt(i)[0] < grid[0]),
  };
}

/** @param {Thread} thread @param {number} width @returns {Drawing} */
function drawGrid(thread, width) {
  const {isRow, columns, rows, blockAt, cells} = gridWindow(thread, width),
    {grid} = thread.shape;
  const left = isRow ? 1 : 44,
    top = isRow ? 1 : 22,
    across = Math.min(88, (width - left) / columns),
    down = rows > 4 ? 25 : 44;
  const parts = cells.map(i => {
    const point = blockAt(i),
      isChosen = String(point) === String(thread.block);
    const x = left + (i % columns) * across,
      y = top + Math.floor(i / columns) * down;
    return [
      box(`cell.block.${isChosen ? "chosen" : ""}`, x, y, across - 3, down - 3, {
        rx: 4,
        "data-pick": i,
      }),
      isRow &&
        caption(
          `middle.tiny.${isChosen ? "inverse" : ""}`,
          x + across / 2 - 1.5,
          y + down / 2 - 1.5,
          point[0],
        ),
      !isRow &&
        i < columns &&
        caption(
          `middle.tiny.${point[0] === thread.block[0] ? "strong" : ""}`,
          x + across / 2 - 1.5,
          10,
          point[0],
        ),
      !isRow &&
        i % columns === 0 &&
        caption(
          `end.tiny.${point[1] === thread.block[1] ? "strong" : ""}`,
          left - 7,
          y + down / 2 - 1.5,
          point[1],
        ),
    ];
  });
  const [first, last] = [blockAt(0), blockAt(cells.at(-1))],
    dimensions = dimensionsOf(grid);
  const isPart = cells.length < volume(grid),
    bottom = top + rows * down;
  const note =
    isPart &&
    caption(
      "",
      left,
      bottom + 12,
      `Showing ${pointText(first, dimensions)} to ${pointText(last, dimensions)}`,
    );
  return {
    height: bottom + (isPart ? 24 : 0),
    parts: [parts, !isRow && caption("tiny", 0, 10, "y╲x"), note],
  };
}

/**
 * Threads lie as x by y, with a tile for each z. A block too long for that has a row for each warp.
 * @param {Triple} sizes
 */
function blockLayout(sizes) {
  const isNatural = sizes[0] <= 64 && sizes[1] <= 32 && dimensionsOf(sizes) > 1;
  const columns = isNatural ? sizes[0] : Math.min(LANES, volume(sizes));
  const rows = isNatural ? sizes[1] : Math.ceil(volume(sizes) / LANES),
    tiles = isNatural ? sizes[2] : 1;
  const tilesAcross = clamp(
    Math.round(Math.sqrt((2 * tiles * (rows + 1)) / (columns + 1))),
    1,
    tiles,
  );
  /** @param {number} rank */
  const cellOf = rank => {
    const [x, y, z] = pointOf(rank, [columns, rows]);
    return [
      x + (z % tilesAcross) * (columns + 0.6),
      y + Math.floor(z / tilesAcross) * (rows + 0.6),
    ];
  };
  const size = [
    tilesAcross * (columns + 0.6) - 0.6,
    Math.ceil(tiles / tilesAcross) * (rows + 0.6) - 0.6,
  ];
  return {isNatural, columns, cellOf, size};
}

/** @param {Thread} thread @param {number} width @returns {Drawing} */
function drawBlock({shape, rank}, width) {
  const {cellOf, size} = blockLayout(shape.block),
    warp = Math.floor(rank / LANES);
  const across = Math.min(44, (width - 4) / size[0]),
    down = clamp(280 / size[1], Math.min(across, 7), Math.max(across, 26));
  const gap = Math.min(across, down) > 12 ? 2.5 : 1.2;
  const parts = range(volume(shape.block)).map(each => {
    const [x, y] = cellOf(each),
      own = Math.floor(each / LANES);
    const look = each === rank ? "chosen" : own === warp ? "near" : own % 2 ? "odd" : "";
    return [
      box(`cell.thread.${look}`, 2 + x * across, 2 + y * down, across - gap, down - gap, {
        rx: gap,
        "data-pick": each,
      }),
      across >= 26 &&
        down >= 16 &&
        caption(
          `middle.tiny.${each === rank ? "inverse" : "plain"}`,
          2 + (x + 0.5) * across - gap / 2,
          2 + (y + 0.5) * down - gap / 2,
          each,
        ),
    ];
  });
  return {height: size[1] * down + 4, parts};
}

/** @param {number} width */
const warpColumns = width => (width > 1000 ? 32 : width > 520 ? 16 : 8);

/**
 * The lanes, each above its threadIdx.
 * @param {Thread} thread @param {number} width @returns {Drawing}
 */
function drawWarp({shape, rank}, width) {
  const columns = warpColumns(width),
    dimensions = dimensionsOf(shape.block),
    first = rank - (rank % LANES);
  const left = 40,
    pitch = (width - left) / columns,
    down = 40 + 16 * dimensions;
  const parts = range(LANES).map(lane => {
    const x = left + (lane % columns) * pitch,
      y = 2 + Math.floor(lane / columns) * down,
      middle = x + pitch / 2 - 1.5;
    const exists = first + lane < volume(shape.block),
      isChosen = first + lane === rank;
    const point = pointOf(first + lane, shape.block).slice(0, dimensions);
    return [
      box(
        `cell.thread.${isChosen ? "chosen" : exists ? "near" : "idle"}`,
        x,
        y,
        pitch - 3,
        28,
        exists ? {rx: 4, "data-pick": first + lane} : {rx: 4},
      ),
      caption(`middle.tiny.${isChosen ? "inverse" : "plain"}`, middle, y + 14, lane),
      exists &&
        point.map((value, axis) =>
          caption(`middle.tiny.${isChosen ? "strong" : ""}`, middle, y + 40 + 16 * axis, value),
        ),
      lane % columns === 0 && [
        caption("end", left - 8, y + 14, "lane"),
        point.map((_, axis) => caption("end", left - 8, y + 40 + 16 * axis, "xyz"[axis])),
      ],
    ];
  });
  return {height: (LANES / columns) * down - 4, parts};
}

function gridFigure() {
  let width = 0;
  /** @param {number} dx @param {number} dy */
  const move = (dx, dy, dz = 0) => {
    const {block} = chosen.thread.value,
      {isRow, columns} = gridWindow(chosen.thread.value, width);
    chooseThread({
      block: [block[0] + dx + (isRow ? dy * columns : 0), block[1] + dy, block[2] + dz],
    });
  };
  const keys = {
    ...arrows(move),
    PageUp: () => move(0, 0, -1),
    PageDown: () => move(0, 0, 1),
    Home: () => chooseThread({block: [0, 0, 0]}),
    End: () => chooseThread({block: chosen.thread.value.shape.grid}),
  };
  return figure(
    "The blocks of the grid. Arrow keys pick one.",
    given => drawGrid(chosen.thread.value, (width = given)),
    keys,
    i => chooseThread({block: gridWindow(chosen.thread.value, width).blockAt(i)}),
  );
}

// They reach the blocks outside the window by pointer. The keyboard has the boxes above.
function gridSliders() {
  const labels = [..."xyz"].map((name, axis) => {
    const slide = () =>
      chooseThread({
        block: chosen.thread.value.block.map((value, i) =>
          i === axis ? Number(slider.value) : value,
        ),
      });
    const slider = html("input", {type: "range", tabindex: -1, oninput: slide});
    const label = html("label", name, slider);
    chosen.thread.watch(({shape, block}) => {
      slider.setAttribute("max", String(shape.grid[axis] - 1));
      slider.value = String(block[axis]);
      label.hidden = shape.grid[axis] <= (axis === 2 ? 1 : WINDOW_ROWS);
    });
    return label;
  });
  return html("div.sliders", labels);
}

/** @param {number} steps */
function stepThread(steps) {
  const {shape, rank} = chosen.thread.value;
  if (rank + steps >= 0 && rank + steps < volume(shape.block)) chooseThread({rank: rank + steps});
}

function blockFigure() {
  const sizes = () => chosen.thread.value.shape.block;
  const keys = {
    ...arrows((dx, dy) => stepThread(dx + dy * blockLayout(sizes()).columns)),
    PageUp: () => stepThread(-sizes()[0] * sizes()[1]),
    PageDown: () => stepThread(sizes()[0] * sizes()[1]),
    Home: () => chooseThread({rank: 0}),
    End: () => chooseThread({rank: Infinity}),
  };
  return figure(
    "The threads of the block. Arrow keys pick one.",
    width => drawBlock(chosen.thread.value, width),
    keys,
    rank => chooseThread({rank}),
  );
}

function warpFigure() {
  const first = () => chosen.thread.value.rank - (chosen.thread.value.rank % LANES);
  const keys = {
    ...arrows((dx, dy) => stepThread(dx + dy * LANES)),
    Home: () => chooseThread({rank: first()}),
    End: () => chooseThread({rank: first() + LANES - 1}),
  };
  return figure(
    "The lanes of the warp. Arrow keys pick one.",
    width => drawWarp(chosen.thread.value, width),
    keys,
    rank => chooseThread({rank}),
  );
}

/**
 * @param {Thread} thread
 * @returns {string[][]} a title and a note for the grid, the block and the warp
 */
function mapHeadings({shape, block, rank}) {
  const threads = volume(shape.block),
    warp = Math.floor(rank / LANES),
    idle = Math.max(0, (warp + 1) * LANES - threads);
  const blocks = bigVolume(shape.grid);
  /** @param {Triple} sizes @param {string} all */
  const shaped = (sizes, all) => (dimensionsOf(sizes) > 1 ? `${shapeText(sizes)} = ${all}` : all);
  const layout = blockLayout(shape.block).isNatural
    ? `x across, y down${shape.block[2] > 1 ? ", a tile for each z" : ""}`
    : "a row for each warp";
  return [
    [
      "Grid",
      `${shaped(shape.grid, counted(blocks, "block"))}, ${counted(blocks * BigInt(threads), "thread")}`,
    ],
    [
      `Block ${pointText(block, dimensionsOf(shape.grid))}`,
      `${shaped(shape.block, counted(threads, "thread"))} in ${counted(Math.ceil(threads / LANES), "warp")}; ${layout}`,
    ],
    [
      `Warp ${warp}`,
      idle
        ? `A partial warp: the block has no thread for ${idle} of its lanes`
        : "Each lane is above its threadIdx",
    ],
  ];
}

function threadsSection() {
  if (!data.shapes.length) return null;
  /** @param {Shape} shape */
  const show = shape =>
    chooseThread({
      shape,
      block: [1, 1, 0],
      rank: rankOf(
        within(dimensionsOf(shape.block) > 1 ? [5, 2, 0] : [37, 0, 0], shape.block),
        shape.block,
      ),
    });
  show(data.shapes[0]);
  const titles = data.shapes.map(
    ({kernel, grid, block}) => `${cut(kernel, 80)}<<<${shapeText(grid)}, ${shapeText(block)}>>>`,
  );
  const launches = menu("Launch", titles, index => show(data.shapes[index]));
  const figures = [gridFigure(), blockFigure(), warpFigure()],
    headings = figures.map(() => [html("h3"), html("p.note")]);
  const inputs = [
    coordinates(
      "blockIdx",
      thread => [thread.block, thread.shape.grid],
      block => chooseThread({block}),
    ),
    coordinates(
      "threadIdx",
      ({rank, shape}) => [pointOf(rank, shape.block), shape.block],
      point => chooseThread({rank: rankOf(point, chosen.thread.value.shape.block)}),
    ),
  ];
  chosen.thread.watch(thread => {
    launches.select.value = String(data.shapes.indexOf(thread.shape));
    mapHeadings(thread)
      .flat()
      .forEach((text, i) => fill(headings.flat()[i], text));
    figures.forEach(each => each.redraw());
  });
  const cards = figures.map((each, i) =>
    html(
      "div.card.stack.map",
      html("div.controls.spread", headings[i][0], inputs[i]),
      headings[i][1],
      each.element,
    ),
  );
  cards[0].append(gridSliders());
  cards[2].append(arithmetic());
  return section(
    "threads",
    "Threads",
    `A launch is a grid of blocks, and a block runs as warps of ${LANES} threads. Pick a thread to see how it finds its place.`,
    html("div.controls", launches.element, indexFinder()),
    html("div.split.even", cards[0], cards[1]),
    cards[2],
    keyHint(
      "Arrows move in each map, `Page Up` and `Page Down` along z, and `Home` and `End` to the ends.",
    ),
    omission(data.shapes.length, data.totals.shapes, "shapes of launch"),
  );
}
