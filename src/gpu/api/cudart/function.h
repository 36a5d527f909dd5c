// What can be asked of a kernel, and set on it, without launching it.
#pragma once
#include "gpu/api/cudart/registry.h"

uint32_t function_max_threads(const Function *function);
// How many blocks of that size one multiprocessor holds.
uint32_t function_blocks_per_sm(const Function *function, uint32_t threads, size_t dynamic_bytes);
