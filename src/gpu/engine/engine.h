// What the launches in one address space share: the threads that run them, and the origins of the
// undefined values that they have left in its memory.
#pragma once
#include <stdbool.h>

typedef struct Engine Engine;

Engine *engine_create(void);
// No launch may be running.
void engine_destroy(Engine *engine);

// Makes the running launch end soon with LAUNCH_INTERRUPTED; false if none is running. Safe in a
// signal handler.
bool engine_interrupt(Engine *engine);
