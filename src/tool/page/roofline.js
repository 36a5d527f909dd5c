// The roofline: each kernel's estimated rate against its operations per byte, under the card's peaks.

/**
 * Rates are per second. The tensor cores' peak is not known, so only memory is their roof.
 * @param {Kernel} kernel
 */
function rooflinePoint(kernel) {
  const seconds = ((kernel.estimated_ms / 1000) * kernel.profiled_launches) / kernel.launches;
  const flops = counter(kernel, "fp32_flops", "fp64_flops", "tensor_flops"),
    bytes = counter(kernel, "footprint_bytes");
  const isDouble = counter(kernel, "fp64_flops") > flops / 2,
    isTensor = counter(kernel, "tensor_flops") > flops / 2;
  const peak = 1e9 * (isDouble ? data.peaks.fp64_gflops : data.peaks.fp32_gflops),
    bandwidth = 1e9 * data.peaks.dram_gb_per_s;
  const intensity = flops / bytes,
    isMemoryBound = isTensor || (bytes > 0 && intensity * bandwidth < peak);
  const reached = isMemoryBound ? bytes / seconds / bandwidth : flops / seconds / peak;
  return {
    kernel,
    intensity,
    isMemoryBound,
    isTensor,
    reached,
    rate: flops / seconds,
    byteRate: bytes / seconds,
    isPlotted: bytes > 0,
  };
}

/**
 * Whole powers of ten that hold the values, and their places from `from` to `to`.
 * @param {number[]} values @param {number} from @param {number} to
 */
function logAxis(values, from, to) {
  const least = Math.floor(Math.log10(Math.min(...values))),
    most = Math.ceil(Math.log10(Math.max(...values)));
  const every = Math.ceil(((most - least) * 44) / Math.abs(to - from));
  return {
    least: 10 ** least,
    most: 10 ** most,
    ticks: range(most - least + 1)
      .filter(i => i % every === 0)
      .map(i => 10 ** (least + i)),
    at: (/** @type {number} */ value) =>
      from + ((to - from) * (Math.log10(value) - least)) / (most - least),
  };
}

/** @param {ReturnType<logAxis>} x @param {ReturnType<logAxis>} y */
function drawRoofs(x, y) {
  const bandwidth = 1e9 * data.peaks.dram_gb_per_s,
    single = 1e9 * data.peaks.fp32_gflops,
    double = 1e9 * data.peaks.fp64_gflops;
  const [left, right, floor, ridge] = [
    x.at(x.least),
    x.at(x.most),
    y.at(y.least),
    x.at(single / bandwidth),
  ];
  const foot = y.at(x.least * bandwidth),
    top = y.at(single),
    slope = (Math.atan2(top - foot, ridge - left) * 180) / Math.PI;
  const slopeLabel = caption("middle.strong", 0, -13, `DRAM ${scaled(bandwidth, "B/s")}`);
  return [
    svg("polygon.under-roof", {
      points: `${left},${floor} ${left},${foot} ${ridge},${top} ${ridge},${floor}`,
    }),
    box("under-roof.compute", ridge, top, right - ridge, floor - top),
    stroke(
      "roof.double",
      x.at(Math.max(x.least, double / bandwidth)),
      y.at(double),
      right,
      y.at(double),
    ),
    svg("polyline.roof", {points: `${left},${foot} ${ridge},${top} ${right},${top}`}),
    svg(
      "g",
      {transform: `translate(${(left + ridge) / 2} ${(foot + top) / 2}) rotate(${slope})`},
      slopeLabel,
    ),
    caption("end.strong", right - 4, top - 13, `float ${scaled(single, "FLOP/s")}`),
    caption("end", right - 4, y.at(double) + 13, `double ${scaled(double, "FLOP/s")}`),
    caption("end.tiny", ridge - 8, floor - 12, "memory-bound"),
    right - ridge > 96 && caption("tiny", ridge + 8, floor - 12, "compute-bound"),
  ];
}

/**
 * A kernel with no operations has no point, but its rate of bytes is a line beside the DRAM roof.
 * @param {ReturnType<rooflinePoint>} point @param {ReturnType<logAxis>} x @param {ReturnType<logAxis>} y
 */
function drawKernel({kernel, intensity, rate, byteRate, reached, isTensor}, x, y) {
  const index = profiledKernels.indexOf(kernel),
    look = kernel === chosen.kernel.value ? "chosen" : "";
  const ridge = data.peaks.fp32_gflops / data.peaks.dram_gb_per_s,
    from = Math.max(x.least, y.least / byteRate);
  const across = intensity || from * (ridge / from) ** (0.9 - 0.1 * (index % 4));
  const cx = x.at(across),
    cy = y.at(rate || across * byteRate);
  const name = cut(kernel.kernel, 24),
    hasRoom = cx + 18 + 1.2 * textWidth(name) < x.at(x.most);
  return [
    rate
      ? look && !isTensor && stroke("headroom", cx, cy, cx, y.at(rate / reached))
      : stroke(
          `ray.${look}`,
          x.at(from),
          y.at(from * byteRate),
          x.at(ridge),
          y.at(ridge * byteRate),
        ),
    rate
      ? svg(`circle.point.${look}`, {cx, cy, r: 11, "data-pick": index})
      : box(`point.${look}`, cx - 10, cy - 10, 20, 20, {rx: 3, "data-pick": index}),
    caption("middle.tiny.inverse", cx, cy, index + 1),
    look &&
      (hasRoom
        ? caption("strong.halo", cx + 17, cy + 4, name)
        : caption("strong.halo.end", cx + 11, cy + 22, name)),
  ];
}

/** @param {ReturnType<rooflinePoint>[]} points @param {number} width @returns {Drawing} */
function drawRoofline(points, width) {
  const height = clamp(0.58 * width, 330, 460),
    left = 48,
    right = width - 18,
    top = 30,
    bottom = height - 44;
  const bandwidth = 1e9 * data.peaks.dram_gb_per_s,
    peak = 1e9 * data.peaks.fp32_gflops;
  const intensities = points.map(point => point.intensity || 1);
  const x = logAxis(
    [0.1, (10 * peak) / bandwidth, ...intensities.flatMap(each => [each / 1.3, each * 1.3])],
    left,
    right,
  );
  const y = logAxis(
    [
      x.least * bandwidth,
      1.3 * Math.max(peak, ...points.map(point => point.rate)),
      ...points.map(point => (point.rate || point.byteRate) / 2),
    ],
    bottom,
    top,
  );
  /** @param {{kernel: Kernel}} point */
  const onTop = point => Number(point.kernel === chosen.kernel.value);
  const dots = [...points]
    .reverse()
    .sort((a, b) => onTop(a) - onTop(b))
    .map(point => drawKernel(point, x, y));
  const parts = [
    x.ticks.map(value => [
      stroke("grid", x.at(value), top, x.at(value), bottom),
      caption("middle", x.at(value), bottom + 14, rounded(value)),
    ]),
    y.ticks.map(value => [
      stroke("grid", left, y.at(value), right, y.at(value)),
      caption("end", left - 6, y.at(value), scaled(value, "")),
    ]),
    caption("middle", (left + right) / 2, height - 9, "Operations per byte of data"),
    caption("", 0, 8, "FLOP/s, estimated"),
    drawRoofs(x, y),
    dots,
  ];
  return {height, parts};
}

/** @param {ReturnType<rooflinePoint>} point */
function rooflineText(point) {
  const {kernel, intensity, rate, byteRate, reached, isMemoryBound, isTensor, isPlotted} = point;
  const name = html("strong", cut(kernel.kernel, 120));
  const cached =
    reached > 1 ? " It can pass the roof because its data is already in the L2 cache." : "";
  const tensor = isTensor ? " It runs on the tensor cores, whose higher roof is not drawn." : "";
  const roof = `${percent(reached)} of the ${isMemoryBound ? "memory" : "compute"} roof.${cached}${tensor}`;
  if (isPlotted && rate)
    return [
      name,
      ` does ${rounded(intensity)} operations per byte, at an estimated ${scaled(rate, "FLOP/s")}: ${roof}`,
    ];
  if (isPlotted)
    return [
      name,
      ` does no floating-point work, so it has no point. Its dashed line is its rate of data, an estimated ${scaled(byteRate, "B/s")}: ${roof}`,
    ];
  return [
    name,
    " touches no global memory, so it has no point here.",
    isTensor ? tensor : rate > 0 && ` It reaches an estimated ${roof}`,
  ];
}

function rooflineSection() {
  if (!profiledKernels.length || !data.peaks) return null;
  const plotted = profiledKernels.map(rooflinePoint).filter(point => point.isPlotted),
    said = readout();
  /** @param {number} index */
  const pick = index =>
    chosen.kernel.set(profiledKernels[clamp(index, 0, profiledKernels.length - 1)]);
  const keys = arrows((dx, dy) => pick(profiledKernels.indexOf(chosen.kernel.value) + dx + dy));
  const drawing = figure(
    "The roofline. Arrow keys pick a kernel.",
    width => drawRoofline(plotted, width),
    keys,
    pick,
  );
  chosen.kernel.watch(kernel => {
    fill(said, rooflineText(rooflinePoint(kernel)));
    drawing.redraw();
  });
  const ranking = kernelRanking(kernel => {
    const {reached, isMemoryBound, isPlotted, rate, byteRate} = rooflinePoint(kernel);
    const speed = isMemoryBound ? scaled(byteRate, "B/s") : scaled(rate, "FLOP/s");
    return [
      html(
        "strong",
        isPlotted && `${profiledKernels.indexOf(kernel) + 1}. `,
        cut(kernel.kernel, 120),
      ),
      html("span", percent(reached)),
      meter(reached, true),
      html("small", speed, !isPlotted && " · not plotted"),
    ];
  });
  return section(
    "roofline",
    "Roofline",
    "A kernel that does little with each byte is held under the sloping roof of memory, and one that does much under the flat roof of arithmetic.",
    html(
      "div.split",
      html("div.card.stack", drawing.element, said),
      html("div.card.stack", html("p.eyebrow", "Share of its roof, estimated"), ranking),
    ),
  );
}
