#include <sched.h>
#include <stdlib.h>

#include "base/alloc.h"
#include "gpu/engine/schedule/engine_state.h"

Engine *engine_create(void) {
  Engine *engine = alloc_zeroed(1, sizeof *engine);
  cpu_set_t cores;
  engine->cores = sched_getaffinity(0, sizeof cores, &cores) ? 1 : (unsigned)CPU_COUNT(&cores);
  pthread_mutex_init(&engine->origins.lock, NULL);
  return engine;
}

void engine_destroy(Engine *engine) {
  pool_dismiss(&engine->pool);
  free(engine->spare);
  free(engine);
}

bool engine_interrupt(Engine *engine) {
  EngineActivity expected = ENGINE_RUNNING;
  return atomic_compare_exchange_strong(&engine->activity, &expected, ENGINE_INTERRUPTED) ||
         expected == ENGINE_INTERRUPTED;
}
