// The programs of the toolkit (see toolkit.h), which are all warplab under other names. Each prints
// as the tool that it stands for would, and returns its exit status.
#pragma once
#include "base/process.h"
#include "device/device.h"

// The versions whose API the headers follow.
#define STANDIN_CUDA_MAJOR "13"
#define STANDIN_CUDA_MINOR "0"
#define STANDIN_HIP_VERSION "7.0.0"

// The variable that holds further flags for every call of nvcc or hipcc, one to a line.
#define STANDIN_FLAGS "WARPLAB_COMPILER_FLAGS"

// Any of them, by its name. `arguments` follow the name, and end in NULL.
int standin_run(Arena *arena, const char *name, const char *const *arguments);

#define STANDIN_HIPCC_ON_CARD "hipcc-on-card"

// nvcc, hipcc, amdclang++, or the hipcc that drives the real nvcc.
int standin_gpu_compiler(Arena *arena, const char *name, const char *const *arguments);
// Runs gcc, g++ or the like with warplab's headers and runtime in place of a vendor's. Unless
// `files` is NULL, it gets the headers that were read.
int standin_host_compiler(Arena *arena, const char *name, const char *const *arguments,
                          Strings *files);
int standin_hipify(Arena *arena, const char *const *arguments);
// hipconfig, rocminfo, and those that print an architecture.
int standin_describe(Arena *arena, const char *name, const char *const *arguments);
int standin_nvidia_smi(Arena *arena, const char *const *arguments);

// The device that `exec` chose, or else `otherwise`.
const Device *standin_device(const Device *otherwise);
// The same for ROCm's tools, with the default of the platform that HIP_PLATFORM names.
const Device *standin_hip_device(void);
// Prints a refusal and tells `exec` of it. Returns STATUS_UNSUPPORTED.
int standin_refuse(const char *message);
// Prints "NAME: error: " and the text, and returns STATUS_FAILED.
int standin_fail(const char *name, const char *format, ...) __attribute__((format(printf, 2, 3)));
