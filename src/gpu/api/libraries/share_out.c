// A loop of a library's task comes in, and its pieces go out to the host's threads.
#include <sched.h>

#include "gpu/api/libraries/library.h"
#include "gpu/engine/schedule/pool.h"

typedef struct {
  LibraryJob *job;
  void *context;
  uint64_t count, grain;
  _Atomic uint64_t next;
} SharedLoop;

// Not the engine's, whose threads may be held by a kernel that waits.
static struct {
  ThreadPool pool;
  bool is_busy;
} helpers;

unsigned library_threads(void) {
  cpu_set_t cores;
  unsigned asked = runtime.platform->settings->threads;
  return asked                                        ? asked
         : sched_getaffinity(0, sizeof cores, &cores) ? 1
                                                      : (unsigned)CPU_COUNT(&cores);
}

static void take_pieces(void *context, unsigned worker) {
  SharedLoop *loop = context;
  (void)worker;
  for (uint64_t begin; (begin = atomic_fetch_add(&loop->next, loop->grain)) < loop->count;)
    loop->job(loop->context, begin,
              loop->count - begin < loop->grain ? loop->count : begin + loop->grain);
}

void library_share_out(uint64_t count, uint64_t grain, LibraryJob *job, void *context) {
  enum { LONG_SECONDS = 60 };
  SharedLoop loop = {job, context, count, grain ? grain : 1, 0};
  unsigned threads = count > loop.grain && !helpers.is_busy ? library_threads() : 1;
  if (threads == 1) {
    take_pieces(&loop, 0);
    return;
  }
  helpers.is_busy = true;
  pool_offer(&helpers.pool, take_pieces, &loop, threads);
  take_pieces(&loop, 0);
  while (!pool_wait(&helpers.pool, LONG_SECONDS)) continue;
  helpers.is_busy = false;
}
