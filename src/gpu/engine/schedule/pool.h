// The threads that help the launching thread. They are made once and sleep between launches.
#pragma once
#include <pthread.h>
#include <stdbool.h>

#define POOL_THREAD_NAME "warplab-worker"

typedef void PoolJob(void *context, unsigned worker);

// A zeroed one has no threads yet.
typedef struct {
  pthread_mutex_t lock;
  pthread_cond_t offered, finished;
  PoolJob *job;
  void *context;
  _Atomic unsigned next_worker, worker_limit, busy; // they change under the lock
  unsigned threads, most_threads;
  bool is_dismissed;
  pid_t owner;
} ThreadPool;

// Offers the job to workers 1 to count - 1. Some may never take it.
void pool_offer(ThreadPool *pool, PoolJob *job, void *context, unsigned count);
// Withdraws the offer, and waits up to `seconds` for those who took it. False if some go on.
bool pool_wait(ThreadPool *pool, double seconds);
// Returns once its threads are done with it.
void pool_dismiss(ThreadPool *pool);
