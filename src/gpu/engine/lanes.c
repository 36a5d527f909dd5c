#include "gpu/engine/lanes.h"

unsigned chosen_warp_size = 32;
