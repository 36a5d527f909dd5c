// Programs include this by habit.
#pragma once
#include "hip_runtime_api.h"
