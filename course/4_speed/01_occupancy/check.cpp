#include "lab.h"
#include "worksheet.h"

void fill_in(Answers *a);

// The lesson's table. Each answer is tested against these figures, so none is written here.
enum { SM_THREADS = 2048, SM_SLOTS = 32, SM_REGISTERS = 65536, SM_SHARED_KB = 64 };
enum { BLOCK_THREADS = 256, THREAD_REGISTERS = 40, BLOCK_SHARED_KB = 8, WARP = 32, WAVE = 64 };

// Whether so many fit in the room, and one more would not.
static bool is_most(long long count, int each, int room) {
  return count * each <= room && (count + 1) * each > room;
}

// The advice leads to the answer, and never gives it away.
static void mark(lab::Case &c, const char *name, int given, int each, int room,
                 const char *advice) {
  if (given <= 0)
    c.require(false, "%s is not filled in", name);
  else
    c.require(is_most(given, each, room), "%s is not %d", name, given);
  c.help("%s", advice);
}

static Limit runs_out(int blocks) {
  if (blocks * BLOCK_THREADS > SM_THREADS) return THREADS;
  if (blocks > SM_SLOTS) return BLOCK_SLOTS;
  if (blocks * BLOCK_THREADS * THREAD_REGISTERS > SM_REGISTERS) return REGISTERS;
  return blocks * BLOCK_SHARED_KB > SM_SHARED_KB ? SHARED_MEMORY : UNKNOWN;
}

static int resident_blocks() {
  int blocks = 0;
  while (runs_out(blocks + 1) == UNKNOWN) blocks++;
  return blocks;
}

static Answers answers_given(lab::Case &c) {
  auto answers = c.output<Answers>("answers", 1, lab::HOST);
  c.no_kernel_needed();
  memset(answers.before, 0, sizeof(Answers));
  c.run([&] { fill_in(answers.ptr); });
  return answers.after[0];
}

static void as_it_is(lab::Case &c) {
  Answers a = answers_given(c);
  int blocks = resident_blocks(), threads = blocks * BLOCK_THREADS;
  int block_registers = BLOCK_THREADS * THREAD_REGISTERS;
  mark(c, "by_threads", a.by_threads, BLOCK_THREADS, SM_THREADS,
       "divide the SM's threads by those of one block");
  mark(c, "by_block_slots", a.by_block_slots, 1, SM_SLOTS,
       "a block takes one slot, whatever its size");
  mark(c, "by_registers", a.by_registers, block_registers, SM_REGISTERS,
       is_most(a.by_registers - 1LL, block_registers, SM_REGISTERS)
           ? "only whole blocks fit, so round down"
           : "40 registers is for one thread: how many does a block need?");
  mark(c, "by_shared_memory", a.by_shared_memory, BLOCK_SHARED_KB, SM_SHARED_KB,
       "the 8 KB is for a whole block, not for each of its threads");
  mark(c, "blocks", a.blocks, 1, blocks,
       "a block needs all four resources, so the scarcest decides");
  mark(c, "warps", a.warps, WARP, threads,
       "count the warps of one block, then those of all resident blocks");
  mark(c, "percent", a.percent, SM_THREADS, 100 * threads,
       "compare the resident warps with the most that the SM holds. In C, multiply by 100 before "
       "you divide, or the division gives 0");
  c.require(a.limit == runs_out(blocks + 1),
            a.limit == UNKNOWN ? "limit is not filled in" : "limit is wrong");
  c.help("it is the resource that allows the fewest blocks");
}

static void at_full_occupancy(lab::Case &c) {
  Answers a = answers_given(c);
  mark(c, "most_registers", a.most_registers, SM_THREADS, SM_REGISTERS,
       "at 100 %, all of the SM's threads are resident, and share its registers");
  mark(c, "most_shared_kb", a.most_shared_kb, SM_THREADS / BLOCK_THREADS, SM_SHARED_KB,
       "how many blocks make 100 %? They share the SM's 64 KB");
}

static void with_wide_waves(lab::Case &c) {
  Answers a = answers_given(c);
  int threads = resident_blocks() * BLOCK_THREADS;
  mark(c, "waves_per_block", a.waves_per_block, WAVE, BLOCK_THREADS,
       "a block has 256 threads, and a wave 64");
  mark(c, "waves", a.waves, WAVE, threads, "the same blocks fit as before: count their waves");
  mark(c, "wave_percent", a.wave_percent, SM_THREADS, 100 * threads,
       "the SM still holds 2048 threads: how many waves is that?");
  mark(c, "wave_most_registers", a.wave_most_registers, SM_THREADS, SM_REGISTERS,
       "registers belong to threads: how many threads does a full SM have now?");
}

void lab::plan() {
  title("Occupancy");
  group("the kernel as it is", 3);
  check("part 1", as_it_is);
  group("full occupancy");
  check("part 2", at_full_occupancy);
  group("waves of 64");
  check("part 3", with_wide_waves);
}
