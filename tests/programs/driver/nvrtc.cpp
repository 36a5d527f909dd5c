// NVRTC: headers, options, name expressions, the log, and calls in the wrong order.
#include <nvrtc.h>

#include <string>
#include <vector>

#include "show.h"

#define RTC(call) printf("%s: %s\n", #call, nvrtcGetErrorString(call))

static const char SOURCE[] = R"(
#include "scale.h"
#include <../deep/offset.h>
#include <cuda_fp16.h>
typedef unsigned long long uint64_t;
#define INFINITY (__int_as_float(0x7f800000))
namespace space { __device__ int bias = OFFSET; }
static __constant__ int added;
int twice(int x) { return 2 * x; }
template <class T, int N> __global__ void fill(T *out) {
#ifdef __CUDACC_RTC__
  assert(sizeof(uint64_t) == 8 && INFINITY > 1);
  *out = twice(N) * SCALE + space::bias + EXTRA + added + (int)__half2float(__float2half(1));
  printf("a kernel prints %d\n", (int)*out);
#endif
}
)";

static std::string log_of(nvrtcProgram program) {
  size_t bytes = 0;
  nvrtcGetProgramLogSize(program, &bytes);
  std::string log(bytes, ' ');
  nvrtcGetProgramLog(program, log.data());
  return log;
}

static void mistakes() {
  nvrtcProgram program;
  size_t bytes = 99;
  RTC(nvrtcCreateProgram(nullptr, "", nullptr, 0, nullptr, nullptr));
  RTC(nvrtcCreateProgram(&program, nullptr, nullptr, 0, nullptr, nullptr));
  RTC(nvrtcCreateProgram(&program, "", nullptr, 1, nullptr, nullptr));
  RTC(nvrtcCompileProgram(nullptr, 0, nullptr));
  RTC(nvrtcCreateProgram(&program, "\n__global__ void k() { oops = 1; }", "bad.cu", 0, 0, 0));
  VALUE(log_of(program).size());
  for (const char *option : {"--no-such-option", "--gpu-architecture=sm_1000"})
    RTC(nvrtcCompileProgram(program, 1, &option));
  RTC(nvrtcCompileProgram(program, 0, nullptr));
  VALUE(log_of(program).find("bad.cu"));
  VALUE(log_of(program).find("oops") != std::string::npos);
  RTC(nvrtcGetPTXSize(program, &bytes));
  VALUE(bytes);
  RTC(nvrtcDestroyProgram(&program));
  VALUE(program == nullptr);
  const char *any_card = "-arch=compute_80";
  RTC(nvrtcCreateProgram(&program, "__global__ void k() {}", nullptr, 0, nullptr, nullptr));
  RTC(nvrtcCompileProgram(program, 1, &any_card));
  VALUE(log_of(program).size());
  RTC(nvrtcGetCUBINSize(program, &bytes));
  VALUE(bytes);
  nvrtcDestroyProgram(&program);
  for (int code = 0; code < 12; code++) puts(nvrtcGetErrorString((nvrtcResult)code));
}

int main() {
  mistakes();
  nvrtcProgram program;
  const char *headers[] = {"#define SCALE 100", "#define OFFSET 7"};
  const char *names[] = {"scale.h", "../deep/offset.h"};
  const char *kernel, *variable;
  RTC(nvrtcCreateProgram(&program, SOURCE, "fill.cu", 2, headers, names));
  RTC(nvrtcAddNameExpression(program, "fill<int, 3>"));
  RTC(nvrtcAddNameExpression(program, "&space::bias"));
  RTC(nvrtcGetLoweredName(program, "fill<int, 3>", &kernel));
  const char *options[] = {"--gpu-architecture=sm_90",
                           "-default-device",
                           "-DEXTRA=20",
                           "--std=c++17",
                           "--fmad=false",
                           "-lineinfo",
                           "-I/usr/local/cuda/include"};
  nvrtcResult result = nvrtcCompileProgram(program, 7, options);
  if (result) return puts(log_of(program).c_str());
  RTC(nvrtcAddNameExpression(program, "fill<int, 4>"));
  RTC(nvrtcGetLoweredName(program, "fill<int, 4>", &kernel));
  RTC(nvrtcGetLoweredName(program, "fill<int, 3>", &kernel));
  RTC(nvrtcGetLoweredName(program, "&space::bias", &variable));
  printf("%s %s\n", kernel, variable);
  size_t bytes;
  nvrtcGetCUBINSize(program, &bytes);
  std::vector<char> image(bytes);
  RTC(nvrtcGetCUBIN(program, image.data()));

  start();
  CUmodule module;
  CUfunction fill;
  CUdeviceptr out, bias;
  void *arguments[] = {&out};
  MUST(cuModuleLoadData(&module, image.data()));
  MUST(cuModuleGetFunction(&fill, module, kernel));
  MUST(cuModuleGetGlobal(&bias, &bytes, module, variable));
  MUST(cuModuleGetGlobal(&out, nullptr, module, "added"));
  MUST(cuMemsetD32(out, 1000, 1));
  MUST(cuMemAlloc(&out, 4));
  MUST(cuLaunchKernel(fill, 1, 1, 1, 1, 1, 1, 0, nullptr, arguments, nullptr));
  MUST(cuCtxSynchronize());
  printf("%d %d %zu\n", int_at(out), int_at(bias), bytes);
  MUST(cuMemFree(out));
  nvrtcDestroyProgram(&program);
}
