// Shared memory under the lanes: the banks, with a row for each pass that a request takes.
// The rules are those by which observe/profile/request.c counts.

const BANKS = data.banks,
  BANK_BYTES = 4;

/** @param {number} offset */
const bankOf = offset => Math.floor(offset / BANK_BYTES) % BANKS;

/**
 * How many lanes are served together: fewer for a wide access, unless loads come in pairs.
 * @param {Access} access
 */
function lanesPerGroup({bytes, access, offsets}) {
  if (bytes <= BANK_BYTES || access === "atomic") return 32;
  if (data.is_amd) return Math.min(32, (BANKS * BANK_BYTES) / bytes);
  /** @param {number} distance */
  const pairsUp = distance =>
    offsets.every(
      (offset, lane) =>
        [offset, offsets[lane ^ distance]].includes(null) || offset === offsets[lane ^ distance],
    );
  return ((BANKS * BANK_BYTES) / bytes) * (access === "load" && (pairsUp(1) || pairsUp(2)) ? 2 : 1);
}

/**
 * Each word that a bank serves, with its pass. Lanes share a word, unless it is an atomic that
 * they queue for.
 * @param {Access} access
 */
function bankTurns(access) {
  const group = lanesPerGroup(access),
    queues = access.access === "atomic" && access.cost > 1;
  /** @type {{word: number, bank: number, row: number, isLate: boolean, lanes: number[]}[]} */
  const turns = [];
  let rows = 0;
  for (let first = 0; first < LANES; first += group) {
    const earlier = turns.length,
      top = rows;
    for (const lane of activeLanes(access).filter(each => each >= first && each < first + group)) {
      const word = Math.floor(access.offsets[lane] / BANK_BYTES),
        bank = word % BANKS;
      const inBank = turns.slice(earlier).filter(turn => turn.bank === bank);
      const same = !queues && inBank.find(turn => turn.word === word);
      if (same) same.lanes.push(lane);
      else
        turns.push({
          word,
          bank,
          row: top + inBank.length,
          isLate: inBank.length > 0,
          lanes: [lane],
        });
      rows = Math.max(rows, turns.at(-1).row + 1);
    }
  }
  return {turns, rows};
}

/** @param {Frame} frame @param {Access} access @param {number} chosenLane @returns {Target} */
function drawBanks(frame, access, chosenLane) {
  const {turns, rows} = bankTurns(access),
    {pitch, targetOut} = frame;
  const header = 24,
    top = targetOut + header,
    wide = Math.ceil(access.bytes / BANK_BYTES);
  const step = Math.min(frame.isTurned ? 48 : 30, (frame.room - header) / rows),
    hasText = step >= (frame.isTurned ? 18 : 14);
  /** @type {Target} */
  const target = {ends: [], late: [], depth: header + rows * step, parts: []};
  const cells = turns.map(({bank, row, isLate, lanes}) => {
    const isChosen = lanes.includes(chosenLane),
      middle = (bank + wide / 2) * pitch;
    for (const lane of lanes) [target.ends[lane], target.late[lane]] = [middle, isLate];
    return [
      frame.box(
        `cell.turn.${isChosen ? "chosen" : isLate ? "late" : "near"}`,
        bank * pitch + 1.5,
        top + row * step,
        wide * pitch - 3,
        step - 2,
        {rx: 2, "data-pick": lanes[0], "data-bank": bank, "data-row": row},
      ),
      hasText &&
        frame.caption(
          `tiny.${isChosen ? "inverse" : "plain"}`,
          middle,
          top + (row + 0.5) * step - 1,
          lanes.length > 1 ? `×${lanes.length}` : lanes[0],
        ),
    ];
  });
  target.parts = [
    frame.title(targetOut + header / 2, "bank"),
    range(BANKS).map(bank => [
      frame.box("track", bank * pitch + 1.5, targetOut, pitch - 3, target.depth, {rx: 3}),
      frame.caption(
        turns.some(turn => bank >= turn.bank && bank < turn.bank + wide) ? "tiny.strong" : "tiny",
        (bank + 0.5) * pitch,
        targetOut + header / 2,
        bank,
      ),
    ]),
    range(rows).map(
      row =>
        (step >= 20 || !row || row === rows - 1 || (row + 1) % 8 === 0) &&
        frame.title(
          top + (row + 0.5) * step - 1,
          frame.isTurned ? `${row + 1}` : `pass ${row + 1}`,
        ),
    ),
    cells,
  ];
  return target;
}

/** @param {Access} access */
function explainBanks(access) {
  const {turns, rows} = bankTurns(access),
    conflicts = access.cost > access.ideal;
  const remarks = [
    `Each of the ${BANKS} banks serves one ${BANK_BYTES}-byte word in a pass.`,
    conflicts &&
      (access.access === "atomic"
        ? "Atomics on one bank take turns."
        : "Lanes that want different words of one bank take turns."),
    lanesPerGroup(access) < LANES &&
      `An access of ${access.bytes} bytes is served ${lanesPerGroup(access)} lanes at a time.`,
    rows !== access.cost &&
      "The card serves this access and its neighbours as one wider access, and the count is for that.",
  ];
  return {
    headline: conflicts
      ? `Bank conflict: ${access.cost} passes where ${access.ideal} would do`
      : `${counted(access.cost, "pass", "passes")}, with no bank conflict`,
    detail: remarks.filter(Boolean).join(" "),
    key: [
      ["served at once", "cell.near"],
      turns.some(turn => turn.isLate) && ["waits for a later pass", "cell.late"],
      turns.some(turn => turn.lanes.length > 1) && [
        "×n: n lanes share the word at no cost",
        "cell.near",
      ],
    ],
  };
}

const banks = {
  one: "pass",
  many: "passes",
  draw: drawBanks,
  explain: explainBanks,
  /** @param {number} offset */
  locate: offset => `bank ${whole(offset)} / ${BANK_BYTES} % ${BANKS} = ${bankOf(offset)}`,
};
