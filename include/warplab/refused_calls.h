// Calls that the virtual GPU does not support. They compile with any arguments, and end the
// program by name if it reaches one.
#pragma once
#include "../cuda_runtime_api.h"

#if defined(__cplusplus) && __cplusplus >= 201103L
#define WARPLAB_REFUSED(call, feature)                                                             \
  extern "C++" template <class... Arguments> WARPLAB_WRAPPER cudaError_t call(Arguments &&...) {   \
    return __warplabRefuse(#call, feature);                                                        \
  }

WARPLAB_REFUSED(cudaStreamBeginCapture, "stream capture")
WARPLAB_REFUSED(cudaStreamEndCapture, "stream capture")
WARPLAB_REFUSED(cudaGraphCreate, "graphs")
WARPLAB_REFUSED(cudaGraphDestroy, "graphs")
WARPLAB_REFUSED(cudaGraphGetNodes, "graphs")
WARPLAB_REFUSED(cudaGraphInstantiate, "graphs")
WARPLAB_REFUSED(cudaGraphInstantiateWithFlags, "graphs")
WARPLAB_REFUSED(cudaGraphLaunch, "graphs")
WARPLAB_REFUSED(cudaGraphExecDestroy, "graphs")

#undef WARPLAB_REFUSED
#endif
