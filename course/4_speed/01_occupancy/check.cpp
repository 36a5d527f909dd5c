#include "lab.h"
#include "worksheet.h"

void fill_in(Answers *a);

// The advice leads to the answer, and never gives it away.
static void mark(lab::Case &c, const char *name, int given, int right, const char *advice) {
  if (given <= 0)
    c.require(false, "%s is not filled in", name);
  else
    c.require(given == right, "%s is not %d", name, given);
  c.help("%s", advice);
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
  mark(c, "by_threads", a.by_threads, 8, "divide the SM's threads by those of one block");
  mark(c, "by_block_slots", a.by_block_slots, 32, "a block takes one slot, whatever its size");
  mark(c, "by_registers", a.by_registers, 6,
       a.by_registers == 7 ? "only whole blocks fit, so round down"
                           : "40 registers is for one thread: how many does a block need?");
  mark(c, "by_shared_memory", a.by_shared_memory, 8,
       "the 8 KB is for a whole block, not for each of its threads");
  mark(c, "blocks", a.blocks, 6, "a block needs all four resources, so the scarcest decides");
  mark(c, "warps", a.warps, 48, "count the warps of one block, then those of all resident blocks");
  mark(c, "percent", a.percent, 75,
       "compare the resident warps with the most that the SM holds. In C, multiply by 100 before "
       "you divide, or the division gives 0");
  c.require(a.limit == REGISTERS, a.limit == UNKNOWN ? "limit is not filled in" : "limit is wrong");
  c.help("it is the resource that allows the fewest blocks");
}

static void at_full_occupancy(lab::Case &c) {
  Answers a = answers_given(c);
  mark(c, "most_registers", a.most_registers, 32,
       "at 100 %, all of the SM's threads are resident, and share its registers");
  mark(c, "most_shared_kb", a.most_shared_kb, 8,
       "how many blocks make 100 %? They share the SM's 64 KB");
}

static void with_wide_waves(lab::Case &c) {
  Answers a = answers_given(c);
  mark(c, "waves_per_block", a.waves_per_block, 4, "a block has 256 threads, and a wave 64");
  mark(c, "waves", a.waves, 24, "the same blocks fit as before: count their waves");
  mark(c, "wave_percent", a.wave_percent, 75,
       "the SM still holds 2048 threads: how many waves is that?");
  mark(c, "wave_most_registers", a.wave_most_registers, 32,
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
