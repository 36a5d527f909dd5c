// The handler of OP_CHECK for a gang.
#pragma once
#include "gpu/engine/schedule/gang.h"

GangHandler gang_check;
