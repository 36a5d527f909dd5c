// The errand of a fetch from a texture, which comes as an ERRAND_ACCESS.
#pragma once
#include "gpu/engine/compile/frame.h"

ErrandRunner run_fetch;
