// Where undefined values came from. Registers and memory carry only an origin's number, which
// outlives the launch. Safe from any thread.
#pragma once
#include "gpu/engine/events.h"

enum { MAX_ORIGIN = 124 };

// The same place and region always get the same number, from 1 to MAX_ORIGIN. When those run out,
// the one that was used longest ago is given away.
uint8_t origin_number(const Origin *origin);
Origin origin_get(uint8_t number);
