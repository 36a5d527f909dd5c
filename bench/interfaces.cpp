// Times a compile by NVRTC and an empty launch by the driver API. Run it with --clock host.
#include <cuda.h>
#include <nvrtc.h>

#include <chrono>
#include <cstdio>
#include <ctime>
#include <string>

using Clock = std::chrono::steady_clock;

const int LAUNCHES = 20000;

static CUfunction build(long number) {
  std::string source = "extern \"C\" __global__ void empty() {} // " + std::to_string(number);
  nvrtcProgram program;
  size_t bytes = 0;
  nvrtcCreateProgram(&program, source.c_str(), "empty.cu", 0, nullptr, nullptr);
  nvrtcCompileProgram(program, 0, nullptr);
  nvrtcGetPTXSize(program, &bytes);
  std::string ptx(bytes, ' ');
  nvrtcGetPTX(program, ptx.data());
  nvrtcDestroyProgram(&program);
  CUmodule module = nullptr;
  CUfunction empty = nullptr;
  cuModuleLoadData(&module, ptx.c_str());
  cuModuleGetFunction(&empty, module, "empty");
  return empty;
}

int main() {
  CUcontext context;
  cuInit(0);
  cuDevicePrimaryCtxRetain(&context, 0);
  cuCtxSetCurrent(context);
  CUfunction empty = build(0); // the precompiled header
  long fresh = Clock::now().time_since_epoch().count();
  for (const char *label : {"compile and load", "the same again"}) {
    auto start = Clock::now();
    empty = build(fresh);
    std::chrono::duration<double, std::milli> took = Clock::now() - start;
    printf("%s: %.1f ms\n", label, took.count());
  }
  bool has_failed = false;
  std::clock_t start = std::clock();
  for (int i = 0; i < LAUNCHES; i++)
    has_failed |= cuLaunchKernel(empty, 1, 1, 1, 32, 1, 1, 0, nullptr, nullptr, nullptr) ||
                  cuCtxSynchronize();
  printf("launch and wait: %.1f us of CPU time\n",
         1e6 * double(std::clock() - start) / CLOCKS_PER_SEC / LAUNCHES);
  return has_failed;
}
