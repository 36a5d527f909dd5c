// Makes one file of bench/kernels into a CUDA program, or with -DPEER into the same program on
// OpenCL. The file's `#if DEVICE` part is its kernels, and its `#if HOST` part sets up their
// arrays, launches them and verifies the result. As a peer, it is compiled once for each part.
#pragma once

#if defined(__OPENCL_VERSION__)
#define DEVICE 1
#define HOST 0
#include "opencl_device.h"
#elif defined(PEER)
#define DEVICE 0
#define HOST 1
#include "opencl_host.h"
#else
#define DEVICE 1
#define HOST 1
#include "cuda_side.h"
#endif

#if HOST
#include "references.h"
#include "rounds.h"
#endif
