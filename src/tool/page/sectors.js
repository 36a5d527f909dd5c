// Global memory under the lanes: each sector that a request touches, and the bytes of it in use.

const SECTOR_BYTES = data.fetch_bytes;

/** @param {number} offset */
const sectorOf = offset => Math.floor(offset / SECTOR_BYTES);
/** @param {Access} access */
const distinctOffsets = access =>
  [...new Set(activeLanes(access).map(lane => access.offsets[lane]))].sort((a, b) => a - b);

/**
 * Where each sector starts along the frame. Memory that is skipped leaves a gap.
 * @param {Frame} frame @param {number[]} touched
 */
function placeSectors(frame, touched) {
  const skips = touched.map((sector, i) => i > 0 && sector > touched[i - 1] + 1);
  const gaps = sum(skips, Number),
    gap = Math.min(28, (0.22 * frame.length) / Math.max(gaps, 1));
  const size = Math.min(frame.length / 4, (frame.length - gaps * gap) / touched.length);
  let next = (frame.length - gaps * gap - touched.length * size) / 2;
  const starts = skips.map(skip => (next += size + (skip ? gap : 0)) - size);
  return {starts, size, skips, gap};
}

/** @param {Frame} frame @param {Access} access @param {number} chosenLane @returns {Target} */
function drawSectors(frame, access, chosenLane) {
  const offsets = distinctOffsets(access),
    touched = [...new Set(offsets.map(sectorOf))];
  const {starts, size, skips, gap} = placeSectors(frame, touched);
  const out = frame.targetOut,
    depth = frame.isTurned ? frame.room - 70 : 64,
    byte = size / SECTOR_BYTES;
  /** @param {number} offset */
  const along = offset =>
    starts[touched.indexOf(sectorOf(offset))] + (offset % SECTOR_BYTES) * byte;
  const every = frame.isTurned ? 1 : Math.ceil((textWidth(String(touched.at(-1))) + 6) / size);
  const labelOut = out + depth + (frame.isTurned ? 34 : 14);
  const parts = [
    frame.title(out + depth / 2, "bytes"),
    frame.title(labelOut, data.is_amd ? "line" : SECTOR),
    starts.map(start => frame.box("unused", start, out + 6, size, depth - 12)),
    offsets.map(offset =>
      frame.box(
        `used.${offset === access.offsets[chosenLane] ? "chosen" : ""}`,
        along(offset),
        out + 6,
        Math.max(3, access.bytes * byte),
        depth - 12,
        {
          "data-pick": access.offsets.indexOf(offset),
          "stroke-width": access.bytes * byte > 8 ? 1 : 0,
        },
      ),
    ),
    starts.map((start, i) => [
      frame.box("outline.sector", start, out, size, depth),
      skips[i] &&
        gap > 16 &&
        frame.caption("", start - gap / 2, out + depth / 2, frame.isTurned ? "⋮" : "⋯"),
      i % every === 0 && frame.caption("tiny", start + size / 2, labelOut, touched[i]),
    ]),
  ];
  return {
    ends: access.offsets.map(offset => along(offset) + (access.bytes * byte) / 2),
    late: [],
    depth: depth + 24,
    parts,
  };
}

/** @param {Access} access */
function explainSectors(access) {
  const used = distinctOffsets(access).length * access.bytes,
    moved = access.cost * SECTOR_BYTES;
  const queue =
    access.access === "atomic" && distinctOffsets(access).length < activeLanes(access).length;
  return {
    headline:
      counted(access.cost, SECTOR) +
      (access.cost > access.ideal ? ` where ${access.ideal} would do` : ", the fewest possible"),
    detail:
      `Global memory moves in ${SECTOR}s of ${SECTOR_BYTES} bytes. This ${access.access} moves ${whole(moved)} bytes and uses ${whole(used)} of them (${percent(used / moved)}).` +
      (queue ? " Several of its lanes update one address." : ""),
    key: [
      ["bytes that a lane uses", "used"],
      used < moved && ["bytes moved for nothing", "unused", "outline"],
    ],
  };
}

const sectors = {
  one: SECTOR,
  many: `${SECTOR}s`,
  draw: drawSectors,
  explain: explainSectors,
  /** @param {number} offset */
  locate: offset => `${SECTOR} ${whole(offset)} / ${SECTOR_BYTES} = ${whole(sectorOf(offset))}`,
};
