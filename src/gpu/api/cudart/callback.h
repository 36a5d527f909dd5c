// Host functions as work in a stream.
#pragma once
#include "gpu/api/cudart/runtime.h"

cudaError_t callback_submit(Stream *stream, cudaHostNodeParams function);
