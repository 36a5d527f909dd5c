// The inside of an Engine.
#pragma once
#include "gpu/engine/engine.h"
#include "gpu/engine/interpret/origin.h"
#include "gpu/engine/schedule/pool.h"

typedef enum { ENGINE_IDLE, ENGINE_RUNNING, ENGINE_INTERRUPTED } EngineActivity;

struct Engine {
  _Atomic EngineActivity activity;
  unsigned waiting_launches; // these keep it running
  unsigned cores;            // that the process may use
  struct Grid
      *spare; // of the last launch, since an aligned allocation costs a tenth of a small one
  ThreadPool pool;
  Origins origins;
};
