// hipRTC and HIP's modules, which need no context.
#include <hip/hip_runtime.h>
#include <hip/hiprtc.h>

#include <cassert>
#include <vector>

static const char SOURCE[] = R"(
__device__ int base = 40;
extern "C" __global__ void add(int *out, int step) { *out = base + step + hipThreadIdx_x; }
)";

int main() {
  hiprtcProgram program;
  size_t bytes;
  hiprtcCreateProgram(&program, SOURCE, "add.hip", 0, nullptr, nullptr);
  const char *options[] = {"--gpu-architecture=sm_90", "-O3"};
  assert(hiprtcCompileProgram(program, 2, options) == HIPRTC_SUCCESS);
  hiprtcGetCodeSize(program, &bytes);
  std::vector<char> code(bytes);
  hiprtcGetCode(program, code.data());
  hiprtcDestroyProgram(&program);

  hipModule_t module;
  hipFunction_t add;
  hipDeviceptr_t base;
  assert(hipModuleLoadData(&module, code.data()) == hipSuccess);
  assert(hipModuleGetGlobal(&base, &bytes, module, "base") == hipSuccess && bytes == 4);
  puts(hipGetErrorName(hipModuleGetFunction(&add, module, "ad")));
  assert(hipModuleGetFunction(&add, module, "add") == hipSuccess);
  struct {
    int *out, step;
  } packed = {(int *)base, 2};
  bytes = sizeof packed;
  void *extra[] = {HIP_LAUNCH_PARAM_BUFFER_POINTER, &packed, HIP_LAUNCH_PARAM_BUFFER_SIZE, &bytes,
                   HIP_LAUNCH_PARAM_END};
  assert(hipModuleLaunchKernel(add, 1, 1, 1, 1, 1, 1, 0, nullptr, nullptr, extra) == hipSuccess);
  int result;
  hipMemcpyDtoH(&result, base, sizeof result);
  printf("%d\n", result);
  return hipModuleUnload(module);
}
