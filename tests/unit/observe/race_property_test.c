// Random small kernels, with and without synchronization. The race checker's verdict must equal
// that of a plain detector: a vector clock per thread, and every access compared with every other.
// Without signals, its report must also be the same on any schedule.
#include "unit.h"

#include <stdio.h>
#include <string.h>

#include "base/map.h"
#include "base/vec.h"
#include "channel/channel.h"
#include "gpu/observe/check/kernel_check.h"

enum { KERNELS = 3000, MAX_BLOCKS = 3, MAX_THREADS = 80, MAX_LINES = 64, DATA_BYTES = 512 };
enum { THREADS = MAX_BLOCKS * MAX_THREADS, SIGNALS = 4 };

static uint64_t random_state;

static unsigned below(unsigned bound) {
  random_state = random_state * 6364136223846793005U + 1442695040888963407U;
  return (unsigned)(random_state >> 33) % bound;
}

#define PICK(...) ((const unsigned[]){__VA_ARGS__}[below(COUNT_OF(((unsigned[]){__VA_ARGS__})))])

// The generator. Each statement has a line of its own.

typedef struct {
  Text ptx;
  unsigned blocks, threads, line, signals;
  const char *space;
} Draft;

// Threads `first` to `last` of one block, or of all if `block` is negative.
typedef struct {
  int block;
  unsigned first, last;
} Crew;

static Crew random_crew(const Draft *d) {
  unsigned first = below(2) ? 0 : below(d->threads);
  return (Crew){below(4) ? (int)below(d->blocks) : -1, first, first + PICK(0, 0, 1, 7, 31, 99)};
}

static void begin_statement(Draft *d, Crew crew) {
  text_format(&d->ptx,
              ".loc 1 %u 1\nsub.u32 r, t, %u; setp.le.u32 p, r, %u;\n"
              "setp.%s.and.s32 p, b, %d, p;\n",
              ++d->line, crew.first, crew.last - crew.first, crew.block < 0 ? "ge" : "eq",
              crew.block);
}

static void add_access(Draft *d, Crew crew) {
  unsigned kind = below(7), bytes = kind == 6 ? 4 : PICK(1, 2, 4, 4, 4, 8);
  begin_statement(d, crew);
  text_format(&d->ptx,
              "mad.lo.u32 r, t, %d, %u; mad.lo.u32 r, b, %u, r; mul.lo.u32 r, r, %u;\n"
              "and.b32 r, r, %d; cvt.u64.u32 a, r; add.u64 a, a, %s_data;\n",
              (int)PICK(0, 1, 1, 1, 1, 2, 3, 33, UINT32_MAX), PICK(0, 0, 0, 1, 2, 32),
              PICK(0, 16, 32, 32), bytes, DATA_BYTES - 1, d->space);
  const char *order = below(8) ? "" : ".volatile";
  if (kind < 3)
    text_format(&d->ptx, "@p ld%s.%s.u%u v, [a];\n", order, d->space, 8 * bytes);
  else if (kind < 6)
    text_format(&d->ptx, "mad.wide.u32 v, t, %u, %u; @p st%s.%s.u%u [a], v;\n", PICK(0, 0, 1),
                PICK(1, 1, 2, 257), order, d->space, 8 * bytes);
  else
    text_format(&d->ptx, "@p red.relaxed.%s.%s.add.u32 [a], 0;\n", below(4) ? "gpu" : "cta",
                d->space);
}

static void add_barrier(Draft *d) {
  unsigned mask = PICK(UINT32_MAX, UINT32_MAX, 0xffff, 0xffff0000, 0x55555555, 0xff, 0x3, 0x6);
  if (below(2))
    text_format(&d->ptx, "bar.sync 0;\n");
  else
    text_format(&d->ptx,
                "and.b32 r, %%lanemask_eq, %u; setp.ne.u32 p, r, 0; @p bar.warp.sync %u;\n", mask,
                mask);
}

static void maybe_fence(Draft *d, Crew crew) {
  if (!below(6)) return;
  begin_statement(d, below(3) ? crew : (Crew){-1, 0, d->threads});
  text_format(&d->ptx, "@p membar.%s;\n", below(5) ? "gl" : "cta");
  if (!below(5)) add_barrier(d);
}

// One thread raises a flag, and another waits for it.
static void add_signal(Draft *d, Crew from, Crew to) {
  static const char *const sends[] = {"red.global.add.u32", "st.volatile.global.u32",
                                      "st.release.gpu.global.u32"};
  static const char *const loads[] = {"ld.volatile", "ld.relaxed.gpu", "ld.acquire.gpu"};
  unsigned offset = 4 * d->signals++;
  maybe_fence(d, from);
  begin_statement(d, (Crew){from.block < 0 ? 0 : from.block, from.first, from.first});
  text_format(&d->ptx, "@p %s [flags + %u], 1;\n", sends[below(3)], offset);
  begin_statement(d, (Crew){to.block, to.first, below(2) ? to.first : to.last});
  text_format(&d->ptx,
              "{ @!p bra done; spin: %s.global.u32 r, [flags + %u]; setp.eq.u32 p, r, 0;\n"
              "@p bra spin; done: }\n",
              loads[below(3)], offset);
  if (!below(5)) add_barrier(d);
  maybe_fence(d, to);
}

// Each thread works on a byte of its own in the first line, at uneven distances. That leaves so
// many stripes that the line is split.
static void add_crowd(Draft *d) {
  text_format(&d->ptx,
              "mad.lo.u32 r, t, t, t; shr.u32 r, r, 1; and.b32 r, r, 127;\n"
              "cvt.u64.u32 a, r; add.u64 a, a, %s_data; cvt.u64.u32 v, t;\n",
              d->space);
  for (int i = 0; i < 3; i++)
    text_format(&d->ptx, ".loc 1 %u 1\nst.%s.u8 [a], v;\n", ++d->line, d->space);
  if (below(4)) text_format(&d->ptx, "bar.sync 0;\n");
}

static Draft draft_kernel(void) {
  Draft d = {.blocks = 1 + below(MAX_BLOCKS), .threads = PICK(2, 8, 32, 33, 64, MAX_THREADS)};
  d.space = below(2) ? "global" : "shared";
  text_format(&d.ptx,
              ".version 7.0\n.target sm_80\n.address_size 64\n.file 1 \"random.cu\"\n"
              ".global .align 128 .b8 global_data[%d]; .global .u32 flags[%d];\n"
              ".visible .entry random() {\n.shared .align 8 .b8 shared_data[%d];\n"
              ".reg .b32 r, t, b; .reg .b64 a, v; .reg .pred p;\n"
              "mov.u32 t, %%tid.x; mov.u32 b, %%ctaid.x;\n",
              DATA_BYTES, SIGNALS, DATA_BYTES);
  if (d.threads >= 64 && below(2)) add_crowd(&d);
  bool signals = below(2);
  Crew crew = random_crew(&d);
  add_access(&d, crew);
  for (unsigned left = 1 + below(SIGNALS); left > 0; left--) {
    Crew next = random_crew(&d);
    if (signals && below(4))
      add_signal(&d, crew, next);
    else
      for (unsigned barriers = below(3); barriers > 0; barriers--) add_barrier(&d);
    if (below(5)) add_access(&d, next);
    crew = next;
  }
  text_format(&d.ptx, "ret;\n}\n");
  return d;
}

// The reference detector, for a launch on one worker.

typedef struct {
  uint32_t of[THREADS];
} Clock;

enum { KNOWN, SEEN, FENCED = SEEN + 2, CLOCKS = FENCED + 2 }; // the last two by MemoryScope

typedef struct {
  unsigned thread;
  uint32_t time;
  const Site *site;
  bool is_shared;
  uint64_t offset;
  uint8_t value[8];
} Touch;

static struct Reference {
  const Site *sites;
  unsigned threads;
  Clock clocks[THREADS][CLOCKS];
  Clock signals[SIGNALS + DATA_BYTES][MAX_BLOCKS + 1]; // for each block, and for the device
  VEC(Touch) touches;
  bool races[MAX_LINES][MAX_LINES], has_race;
} plain;

static void join(Clock *into, const Clock *other) {
  for (unsigned i = 0; i < THREADS; i++)
    if (other->of[i] > into->of[i]) into->of[i] = other->of[i];
}

static void *begin_block(void *self, unsigned worker, uint64_t block) {
  (void)self, (void)worker;
  return plain.clocks[block * MAX_THREADS];
}

static unsigned first_thread(void *state) {
  return (unsigned)((Clock(*)[CLOCKS])state - plain.clocks);
}

static void meet(unsigned first, unsigned count, uint32_t mask) {
  Clock pooled[CLOCKS] = {0};
  for (int pass = 0; pass < 2; pass++)
    for (unsigned i = 0; i < count; i++) {
      if (!(mask >> i % WARP_SIZE & 1)) continue;
      Clock *own = plain.clocks[first + i];
      for (int k = 0; k < CLOCKS; k++)
        join(pass ? &own[k] : &pooled[k], pass ? &pooled[k] : &own[k]);
      own[KNOWN].of[first + i] += pass;
    }
}

static void on_block_barrier(void *state) { meet(first_thread(state), plain.threads, UINT32_MAX); }

static void on_warp_barrier(void *state, uint32_t warp, LaneMask lanes) {
  meet(first_thread(state) + warp * WARP_SIZE, WARP_SIZE,
       lanes & first_lanes(plain.threads - warp * WARP_SIZE));
}

static void release(unsigned thread, unsigned widest) {
  Clock *own = plain.clocks[thread];
  for (unsigned scope = 0; scope <= widest; scope++) join(&own[FENCED + scope], &own[KNOWN]);
  own[KNOWN].of[thread]++;
}

static void on_fence(void *state, const Actor *actor) {
  unsigned widest = plain.sites[actor->site].scope;
  FOR_EACH_LANE (lane, actor->lanes) {
    unsigned thread = first_thread(state) + actor->warp * WARP_SIZE + lane;
    for (unsigned scope = 0; scope <= widest; scope++)
      join(&plain.clocks[thread][KNOWN], &plain.clocks[thread][SEEN + scope]);
    release(thread, widest);
  }
}

static bool conflict(const Touch *a, const Touch *b) {
  bool same_block = a->thread / MAX_THREADS == b->thread / MAX_THREADS;
  if ((a->is_shared && !same_block) ||
      (a->site->access == ACCESS_LOAD && b->site->access == ACCESS_LOAD))
    return false;
  if (a->site->is_atomic && b->site->is_atomic &&
      (same_block || (a->site->scope == SCOPE_DEVICE && b->site->scope == SCOPE_DEVICE)))
    return false;
  bool both_store = a->site->access == ACCESS_STORE && b->site->access == ACCESS_STORE;
  for (uint64_t i = 0; i < a->site->bytes; i++) {
    uint64_t k = a->offset + i - b->offset;
    if (k < b->site->bytes && (!both_store || a->value[i] != b->value[k])) return true;
  }
  return false;
}

// A volatile or atomic access needs no fence after the signal.
static bool follows(const Touch *touch, const Touch *old) {
  int last = touch->site->order == ORDER_WEAK ? KNOWN : SEEN + SCOPE_DEVICE;
  for (int k = KNOWN; k <= last; k++)
    if (old->time <= plain.clocks[touch->thread][k].of[old->thread]) return true;
  return false;
}

static void compare_with_all(const Touch *touch) {
  VEC_FOR_EACH (old, &plain.touches) {
    if (follows(touch, old) || !conflict(old, touch)) continue;
    uint32_t a = old->site->where.line, b = touch->site->where.line;
    plain.has_race = plain.races[a][b] = plain.races[b][a] = true;
  }
  VEC_PUSH(&plain.touches, *touch);
}

static void on_access(void *state, const Access *access) {
  const Site *site = &plain.sites[access->actor.site];
  bool is_flag = access->region->size < DATA_BYTES,
       is_shared = access->region->kind == REGION_SHARED;
  unsigned widest = is_shared ? SCOPE_BLOCK : site->scope;
  FOR_EACH_LANE (lane, access->actor.lanes) {
    unsigned thread = first_thread(state) + access->actor.warp * WARP_SIZE + lane;
    Clock *own = plain.clocks[thread];
    Touch touch = {thread,    own[KNOWN].of[thread],       site,
                   is_shared, access_offset(access, lane), {0}};
    Clock *signal = plain.signals[is_flag ? touch.offset / 4 : SIGNALS + touch.offset];
    Clock *carried[] = {&signal[access->actor.block], &signal[MAX_BLOCKS]};
    if (site->access == ACCESS_STORE) access_stored_bytes(access, lane, 1, touch.value);
    if (site->order == ORDER_RELEASE) release(thread, widest);
    for (unsigned scope = 0; site->order != ORDER_WEAK && scope <= widest; scope++) {
      if (site->access == ACCESS_LOAD)
        join(&own[site->order == ORDER_ACQUIRE ? KNOWN : SEEN + scope], carried[scope]);
      if (site->access != ACCESS_LOAD) join(carried[scope], &own[FENCED + scope]);
    }
    if (!is_flag) compare_with_all(&touch);
  }
}

static void begin_launch(void *self, const Launch *launch, unsigned workers) {
  (void)self, (void)workers;
  VEC_FREE(&plain.touches);
  memset(&plain, 0, sizeof plain);
  plain.sites = kernel_info(launch->kernel)->sites;
  plain.threads = launch->block.x;
  for (unsigned thread = 0; thread < THREADS; thread++) plain.clocks[thread][KNOWN].of[thread] = 1;
}

static const Observer REFERENCE = {.begin_launch = begin_launch,
                                   .begin_block = begin_block,
                                   .access = on_access,
                                   .block_barrier = on_block_barrier,
                                   .warp_barrier = on_warp_barrier,
                                   .fence = on_fence};

// The checker's findings arrive here instead of in a report.
static unsigned races_found, races_unconfirmed;
static uint64_t examples; // a hash of their words

void channel_finding(const Finding *finding) {
  if (finding->kind != FINDING_RACE) return;
  races_found++;
  for (int i = 0; i < 2; i++) {
    const char *label = finding->locations[i].label;
    examples = hash_bytes(examples + finding->locations[i].source.line, label, strlen(label));
  }
  races_unconfirmed +=
      !plain.races[finding->locations[0].source.line][finding->locations[1].source.line];
}

static AddressSpace *memory;

static void run_checked(const Draft *draft, unsigned workers) {
  Diag diag = {0};
  Arena lasting = {0};
  Engine *engine = engine_create();
  KernelChecks *checks = kernel_checks_create(memory);
  Image *image = image_create(memory, &lasting, WARP_SIZE);
  Module *module = image_add_module(image, draft->ptx.bytes, draft->ptx.length, &diag);
  Launch launch = {.engine = engine,
                   .kernel = module ? image_kernel(module, "random", &diag) : NULL,
                   .memory = memory,
                   .grid = {draft->blocks, 1, 1},
                   .block = {draft->threads, 1, 1},
                   .multiprocessors = 1,
                   .resident_blocks = MAX_BLOCKS,
                   .threads = workers,
                   .seed = below(1000),
                   .checked = true};
  assert_string_equal(diag.message, "");
  if (workers == 1) launch.observers[launch.observer_count++] = &REFERENCE;
  kernel_checks_attach(checks, &launch, NULL);
  examples = races_found = races_unconfirmed = 0;
  assert_int_equal(launch_run(&launch).status, LAUNCH_DONE);
  image_destroy(image);
  kernel_checks_destroy(checks);
  engine_destroy(engine);
  arena_free(&lasting);
}

TEST(the_verdict_is_the_plain_detectors) {
  memory = memory_create(false);
  unsigned racy = 0;
  for (unsigned seed = 0; seed < KERNELS; seed++) {
    random_state = seed;
    Draft draft = draft_kernel();
    for (unsigned workers = 1; workers <= (draft.signals ? 1U : 3U); workers++) {
      uint64_t earlier = examples;
      run_checked(&draft, workers);
      if (workers > 1 && examples != earlier)
        fail_msg("seed %u names other threads:\n%s", seed, draft.ptx.bytes);
      if ((races_found > 0) == plain.has_race && !races_unconfirmed) continue;
      fputs(draft.ptx.bytes, stderr);
      fail_msg("seed %u, %u x %u threads: %u races (%u unconfirmed), expected %s", seed,
               draft.blocks, draft.threads, races_found, races_unconfirmed,
               plain.has_race ? "some" : "none");
    }
    racy += plain.has_race;
    text_free(&draft.ptx);
  }
  assert_in_range(racy, KERNELS / 5, KERNELS * 4 / 5);
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(the_verdict_is_the_plain_detectors)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
