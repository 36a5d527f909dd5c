// What this process's threads are doing, as Linux tells it. A thread of which nothing can be
// learned is taken to be running.
#pragma once
#include <pthread.h>
#include <stdbool.h>
#include <stdint.h>
#include <sys/types.h>

#include "base/vec.h"

typedef VEC(pid_t) ThreadIds;

// A detached thread that gets none of the program's signals. False if the system refuses it.
bool host_thread_start(void *(*function)(void *), void *argument);
bool host_thread_is_asleep(pid_t thread);
// Whether all but the caller, the engine's and `excused` sleep until another thread wakes them, and
// not for want of `lock`. If so, `wakings` gets a number that changes whenever one of them runs.
bool host_threads_are_blocked(const ThreadIds *excused, const pthread_mutex_t *lock,
                              uint64_t *wakings);
