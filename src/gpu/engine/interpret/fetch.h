// The interpreter's fetch from a texture.
#pragma once
#include "gpu/engine/interpret/program.h"

Handler exec_fetch;
