#include "tool/course/crew.h"

#include <pthread.h>
#include <stdlib.h>

#include "base/alloc.h"

void crew_run(size_t threads, void *(*work)(void *), void *argument) {
  pthread_t *others = alloc_zeroed(threads + 1, sizeof *others);
  size_t started = 0;
  while (started + 1 < threads && pthread_create(&others[started], NULL, work, argument) == 0)
    started++;
  work(argument);
  while (started) pthread_join(others[--started], NULL);
  free(others);
}
