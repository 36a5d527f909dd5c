#include "gpu/observe/lab/spread.h"

#include <pthread.h>
#include <stdio.h>

#include "base/alloc.h"
#include "channel/channel.h"
#include "gpu/engine/guess.h"

// One warp by itself is too few, and a last pass of one thread over the blocks' results is fine.
enum { LEAST_TELLING_BYTES = 64 << 10, LEAST_THREADS = 40 };

// A block that is counted must be interpreted. So once a program has done so many instructions,
// only the first few blocks of a launch count, and of the rest every so manyth.
#define EXACT_WORK 1e8
enum { FIRST_BLOCKS = 16, BLOCK_STEP = 251 };

typedef struct {
  double all, of_busiest_thread, of_busiest_block;
  double of_lone_threads; // that did nearly all of a block of many
} Bytes;

struct SpreadMeter {
  Observer counter;
  pthread_mutex_t lock;
  uint64_t block_threads, exact_blocks;
  double work; // a guess
  Bytes launch, sum;
  double longest;   // the most that a busiest thread has done,
  char kernel[128]; // and where
  char reason[320];
  const char *help;
  const Site *sites;
  _Atomic bool has_stores;
  bool has_told_of_stores;
};

typedef struct {
  SpreadMeter *spread;
  double weight;                          // the blocks that it stands for
  uint64_t of_each_lane[MAX_BLOCK_WARPS]; // where a whole warp took part
  uint64_t of_thread[];
} BlockBytes;

static double larger(double a, double b) { return a > b ? a : b; }

static bool wants_block(void *self, uint64_t block) {
  const SpreadMeter *spread = self;
  return block < spread->exact_blocks ||
         (block - spread->exact_blocks) % BLOCK_STEP == BLOCK_STEP / 2;
}

static void *begin_block(void *self, unsigned worker, uint64_t block) {
  (void)worker;
  SpreadMeter *spread = self;
  BlockBytes *bytes = alloc_zeroed(1, sizeof *bytes + spread->block_threads * sizeof(uint64_t));
  bytes->spread = spread;
  bytes->weight = block < spread->exact_blocks ? 1 : BLOCK_STEP;
  return bytes;
}

static bool wants_access(void *self, uint32_t site, const Region *region) {
  (void)self, (void)site;
  return region->kind < REGION_SHARED;
}

static void note_reach(void *self, uint32_t site, Region *region) {
  (void)region;
  SpreadMeter *spread = self;
  if (spread->sites[site].access != ACCESS_LOAD) spread->has_stores = true;
}

static void count_access(void *state, const Access *access) {
  BlockBytes *bytes = state;
  const Actor *actor = &access->actor;
  if (actor->lanes == ALL_LANES)
    bytes->of_each_lane[actor->warp] += access->bytes;
  else
    FOR_EACH_LANE (lane, actor->lanes)
      bytes->of_thread[actor->warp * WARP_SIZE + lane] += access->bytes;
}

static void end_block(void *state) {
  BlockBytes *bytes = state;
  SpreadMeter *spread = bytes->spread;
  uint64_t all = 0, most = 0;
  for (uint64_t thread = 0; thread < spread->block_threads; thread++) {
    uint64_t own = bytes->of_thread[thread] + bytes->of_each_lane[thread / WARP_SIZE];
    all += own;
    if (own > most) most = own;
  }
  double weighted = bytes->weight * (double)all;
  free(bytes);
  pthread_mutex_lock(&spread->lock);
  Bytes *launch = &spread->launch;
  launch->all += weighted;
  launch->of_busiest_thread = larger(launch->of_busiest_thread, (double)most);
  launch->of_busiest_block = larger(launch->of_busiest_block, (double)all);
  if (spread->block_threads > 1 && 10 * most >= 9 * all) launch->of_lone_threads += weighted;
  pthread_mutex_unlock(&spread->lock);
}

SpreadMeter *spread_create(void) {
  SpreadMeter *spread = alloc_zeroed(1, sizeof *spread);
  pthread_mutex_init(&spread->lock, NULL);
  spread->counter = (Observer){.self = spread,
                               .wants_block = wants_block,
                               .reaches = note_reach,
                               .begin_block = begin_block,
                               .end_block = end_block,
                               .wants_access = wants_access,
                               .access = count_access};
  return spread;
}

static void judge(SpreadMeter *spread) {
  Bytes sum = spread->sum;
  char *reason = spread->reason;
  size_t room = sizeof spread->reason;
  spread->help = NULL;
  if (sum.all < LEAST_TELLING_BYTES) return;
  if (sum.of_busiest_thread > 0.4 * sum.all) {
    snprintf(reason, room, "one thread of `%s` does the work, while the rest of the GPU waits",
             spread->kernel);
    spread->help = "one thread is far slower than a CPU; a GPU is fast because thousands run at "
                   "once. In place of the loop over all elements, let each thread take its own, "
                   "at blockIdx.x * blockDim.x + threadIdx.x";
  } else if (sum.of_busiest_thread * LEAST_THREADS > sum.all) {
    snprintf(reason, room, "only about %.0f threads work at a time, and one of `%s` takes longest",
             sum.all / sum.of_busiest_thread, spread->kernel);
    spread->help = "a launch lasts as long as its busiest thread, and launches take turns: share "
                   "each step among thousands of threads, with a few elements for each";
  } else if (sum.of_busiest_block > 0.75 * sum.all) {
    snprintf(reason, room, "one block of `%s` does the work, and the others stand idle",
             spread->kernel);
    spread->help = "a block runs on one SM of a hundred or so: use blockIdx in the index, so that "
                   "each block has its own share";
  } else if (sum.of_lone_threads > 0.75 * sum.all) {
    snprintf(reason, room, "in each block of `%s` one thread does the work, and the others wait",
             spread->kernel);
    spread->help = "the threads of a warp work side by side at the cost of one: use threadIdx in "
                   "the index, so that each has its own element";
  }
}

static void begin_work(void *self, const Work *work) {
  SpreadMeter *spread = self;
  if (work->kind != WORK_KERNEL) return;
  spread->launch = (Bytes){0};
  spread->sites = kernel_info(work->launch->kernel)->sites;
  spread->block_threads = dim3_volume(work->launch->block);
  double block_work = larger(launch_guess_work(work->launch), 1);
  spread->exact_blocks = (uint64_t)larger((EXACT_WORK - spread->work) / block_work, FIRST_BLOCKS);
  spread->work += block_work * (double)dim3_volume(work->launch->grid);
  launch_add_observer(work->launch, &spread->counter);
}

static void end_work(void *self, const Work *work) {
  SpreadMeter *spread = self;
  if (work->kind != WORK_KERNEL) return;
  Bytes launch = spread->launch, *sum = &spread->sum;
  sum->all += launch.all;
  spread->work = larger(spread->work, sum->all / (WARP_SIZE * sizeof(float)));
  sum->of_busiest_thread += launch.of_busiest_thread;
  sum->of_busiest_block += launch.of_busiest_block;
  sum->of_lone_threads += launch.of_lone_threads;
  if (launch.of_busiest_thread > spread->longest) {
    spread->longest = launch.of_busiest_thread;
    snprintf(spread->kernel, sizeof spread->kernel, "%s", kernel_info(work->launch->kernel)->name);
  }
  const char *former_help = spread->help;
  judge(spread);
  if (spread->help == former_help && spread->has_told_of_stores == spread->has_stores) return;
  spread->has_told_of_stores = spread->has_stores;
  channel_send(&(Record){RECORD_SPREAD, .spread = spread_fault(spread)});
}

WorkObserver spread_observer(SpreadMeter *spread) {
  return (WorkObserver){.self = spread, .begin_work = begin_work, .end_work = end_work};
}

void spread_restart(SpreadMeter *spread) {
  spread->sum = (Bytes){0};
  spread->longest = 0;
  spread->help = NULL;
}

SpreadFault spread_fault(SpreadMeter *spread) {
  return (SpreadFault){spread->help ? spread->reason : NULL, spread->help, spread->has_stores};
}
