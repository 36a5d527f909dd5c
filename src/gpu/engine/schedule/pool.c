#include "gpu/engine/schedule/pool.h"

#include <limits.h>
#include <malloc.h>
#include <sched.h>
#include <signal.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/headroom.h"

// Waking a thread takes longer than many a launch, so it first stays up for the next. Yielding lets
// anything else have the core. The pool is locked before and after.
static void linger(ThreadPool *pool, bool (*is_over)(const ThreadPool *)) {
  enum { LINGER_NS = 50000 };
  if (is_over(pool)) return;
  pthread_mutex_unlock(&pool->lock);
  for (uint64_t until = clock_real_ns() + LINGER_NS; !is_over(pool) && clock_real_ns() < until;)
    sched_yield();
  pthread_mutex_lock(&pool->lock);
}

static bool has_offer(const ThreadPool *pool) { return pool->next_worker < pool->worker_limit; }
static bool is_idle(const ThreadPool *pool) { return !pool->busy; }

static void *serve(void *self) {
  ThreadPool *pool = self;
  pthread_setname_np(pthread_self(), POOL_THREAD_NAME);
  pthread_mutex_lock(&pool->lock);
  while (!pool->is_dismissed) {
    if (!has_offer(pool)) {
      pthread_cond_wait(&pool->offered, &pool->lock);
      continue;
    }
    unsigned worker = pool->next_worker++;
    pool->busy++;
    pthread_mutex_unlock(&pool->lock);
    pool->job(pool->context, worker);
    pthread_mutex_lock(&pool->lock);
    if (--pool->busy == 0) pthread_cond_signal(&pool->finished);
    linger(pool, has_offer);
  }
  if (--pool->threads == 0) pthread_cond_signal(&pool->finished);
  pthread_mutex_unlock(&pool->lock);
  return NULL;
}

// Under `ulimit -v`, the stacks of a login node's many cores could take all that is left. So could
// malloc, which reserves 64 MB for each thread.
static unsigned affordable_threads(void) {
  enum { SHARE = 4 };
  uint64_t left = headroom_to_map().bytes;
  pthread_attr_t usual;
  size_t stack_bytes = 0;
  if (left == UINT64_MAX || pthread_getattr_default_np(&usual) != 0) return UINT_MAX;
  pthread_attr_getstacksize(&usual, &stack_bytes);
  pthread_attr_destroy(&usual);
  mallopt(M_ARENA_MAX, 1);
  uint64_t count = left / SHARE / (stack_bytes + 1);
  return count < UINT_MAX ? (unsigned)count : UINT_MAX;
}

// The program's signals go to its own threads. If the system refuses a thread, fewer will do.
static void add_threads(ThreadPool *pool, unsigned wanted) {
  sigset_t all, old;
  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, &old);
  for (pthread_t thread; pool->threads < wanted && pool->threads < pool->most_threads;
       pool->threads++) {
    if (pthread_create(&thread, NULL, serve, pool) != 0) break;
    pthread_detach(thread);
  }
  pthread_sigmask(SIG_SETMASK, &old, NULL);
}

void pool_offer(ThreadPool *pool, PoolJob *job, void *context, unsigned count) {
  if (pool->owner != getpid()) { // the first time, or after a fork
    pool->lock = (pthread_mutex_t)PTHREAD_ADAPTIVE_MUTEX_INITIALIZER_NP;
    pthread_cond_init(&pool->offered, NULL);
    pthread_cond_init(&pool->finished, NULL);
    pool->threads = pool->busy = 0;
    pool->most_threads = affordable_threads();
    pool->owner = getpid();
  }
  pthread_mutex_lock(&pool->lock);
  pool->job = job;
  pool->context = context;
  pool->next_worker = 1;
  pool->worker_limit = count;
  if (pool->threads < count - 1) add_threads(pool, count - 1);
  pthread_cond_broadcast(&pool->offered);
  pthread_mutex_unlock(&pool->lock);
}

bool pool_wait(ThreadPool *pool, double seconds) {
  uint64_t until = clock_real_ns() + (uint64_t)(seconds * 1e9);
  struct timespec deadline = {(time_t)(until / 1000000000), (long)(until % 1000000000)};
  pthread_mutex_lock(&pool->lock);
  pool->worker_limit = 0;
  linger(pool, is_idle);
  while (pool->busy &&
         pthread_cond_clockwait(&pool->finished, &pool->lock, CLOCK_MONOTONIC, &deadline) == 0)
    continue;
  bool done = !pool->busy;
  pthread_mutex_unlock(&pool->lock);
  return done;
}

void pool_dismiss(ThreadPool *pool) {
  if (pool->owner != getpid()) return;
  pthread_mutex_lock(&pool->lock);
  pool->is_dismissed = true;
  pthread_cond_broadcast(&pool->offered);
  while (pool->threads) pthread_cond_wait(&pool->finished, &pool->lock);
  pthread_mutex_unlock(&pool->lock);
}
