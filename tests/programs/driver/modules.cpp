// Modules of PTX: loading, linking, libraries, launches in each form, events and graphs.
#include <cuda_runtime_api.h>

#include <cstring>
#include <string>

#include "show.h"

#define HEAD ".version 7.0\n.target sm_75\n.address_size 64\n"
static const char ADD[] = HEAD R"(
.visible .global .u32 total = 5;
.visible .entry add(.param .u64 out, .param .u32 step) {
  .reg .b32 %r<3>;
  .reg .b64 %rd<2>;
  ld.param.u64 %rd1, [out];
  ld.param.u32 %r1, [step];
  red.global.add.u32 [%rd1], %r1;
  red.global.add.u32 [total], 1;
  ret;
}
.visible .entry stop() { trap; }
)";
static const char CALLER[] = HEAD R"(
.extern .func (.param .u32 result) answer();
.visible .entry ask(.param .u64 out) {
  .reg .b32 %r<2>;
  .reg .b64 %rd<2>;
  .param .u32 got;
  call (got), answer, ();
  ld.param.u32 %r1, [got];
  ld.param.u64 %rd1, [out];
  st.global.u32 [%rd1], %r1;
  ret;
}
)";
static const char CALLEE[] =
    HEAD ".visible .func (.param .u32 result) answer() { st.param.u32 [result], 42; ret; }\n";

static CUdeviceptr out;
static int step = 2;
static void *arguments[] = {&out, &step};

static CUresult launch(CUfunction function, unsigned threads, void **list, void **extra = nullptr) {
  return cuLaunchKernel(function, 1, 1, 1, threads, 1, 1, 0, nullptr, list, extra);
}

static int total_in(CUmodule module) {
  CUdeviceptr address;
  MUST(cuModuleGetGlobal(&address, nullptr, module, "total"));
  return int_at(address);
}

static void bad_images() {
  CUmodule module;
  SHOW(cuModuleLoad(&module, "no-such-file.ptx"));
  SHOW(cuModuleLoadData(&module, nullptr));
  SHOW(cuModuleLoadData(&module, ""));
  SHOW(cuModuleLoadData(&module, "__global__ void k() {}"));
  SHOW(cuModuleLoadData(&module, ".version 8.7\n.target sm_120\n.address_size 64\n"));
  char log[400] = "stale";
  CUjit_option options[] = {CU_JIT_ERROR_LOG_BUFFER, CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES};
  void *values[] = {log, (void *)sizeof log};
  SHOW(cuModuleLoadDataEx(&module, HEAD ".entry k() { bra nothing; }", 2, options, values));
  VALUE(strstr(log, "nothing") != nullptr);
  VALUE((size_t)values[1] - strlen(log));
}

static void launches(CUfunction add) {
  SHOW(launch(add, 4, arguments));
  SHOW(launch(add, 0, arguments));
  SHOW(launch(add, 1025, arguments));
  SHOW(launch(add, 1, nullptr));
  SHOW(launch(nullptr, 1, arguments));
  SHOW(cuLaunchKernel(add, 1, 1, 1, 1, 1, 1, 1 << 20, nullptr, arguments, nullptr));
  VALUE(int_at(out));
  struct {
    CUdeviceptr out;
    int step, more[5];
  } packed = {out, 0, {}};
  size_t bytes;
  void *extra[] = {CU_LAUNCH_PARAM_BUFFER_POINTER, &packed, CU_LAUNCH_PARAM_BUFFER_SIZE, &bytes,
                   CU_LAUNCH_PARAM_END};
  for (size_t size : {0, 8, 13, 16, 24}) {
    bytes = size;
    printf("%zu bytes: %s\n", size, name_of(launch(add, 1, nullptr, extra)));
  }
  MUST(cuMemsetD32(out, 0, 1));
  bytes = 12, packed.step = 100;
  SHOW(launch(add, 1, nullptr, extra));
  SHOW(launch(add, 1, arguments, extra));
  SHOW(cuLaunchCooperativeKernel(add, 2, 1, 1, 1, 1, 1, 0, nullptr, arguments));
  CUlaunchConfig config = {3, 1, 1, 1, 1, 1, 0, nullptr, nullptr, 0};
  SHOW(cuLaunchKernelEx(&config, add, arguments, nullptr));
  VALUE(int_at(out));
}

static void attributes(CUfunction add) {
  int value, grid, block;
  for (int which : {0, 1, 3, 5, 6, 8, 9}) {
    MUST(cuFuncGetAttribute(&value, (CUfunction_attribute)which, add));
    printf("attribute %d = %d\n", which, value);
  }
  SHOW(cuFuncGetAttribute(&value, (CUfunction_attribute)99, add));
  SHOW(cuFuncSetAttribute(add, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES, 1 << 20));
  SHOW(cuFuncSetAttribute(add, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES, 1 << 16));
  MUST(cuOccupancyMaxPotentialBlockSize(&grid, &block, add, nullptr, 0, 0));
  printf("%d blocks of %d\n", grid, block);
}

static void linking() {
  CUlinkState link;
  CUmodule module;
  CUfunction ask;
  void *image;
  size_t bytes;
  MUST(cuLinkCreate(0, nullptr, nullptr, &link));
  for (const char *file : {CALLER, CALLEE})
    SHOW(cuLinkAddData(link, CU_JIT_INPUT_PTX, (void *)file, strlen(file) + 1, "a.ptx", 0, 0, 0));
  MUST(cuLinkComplete(link, &image, &bytes));
  std::string copy((char *)image, bytes);
  MUST(cuLinkDestroy(link));
  MUST(cuModuleLoadData(&module, copy.data()));
  MUST(cuModuleGetFunction(&ask, module, "ask"));
  MUST(launch(ask, 1, arguments));
  VALUE(int_at(out));
  MUST(cuModuleUnload(module));
}

static void libraries() {
  CUlibrary library;
  CUkernel kernel;
  CUmodule module;
  CUcontext other;
  unsigned count;
  MUST(cuLibraryLoadData(&library, ADD, nullptr, nullptr, 0, nullptr, nullptr, 0));
  SHOW(cuLibraryGetKernel(&kernel, library, "nothing"));
  MUST(cuLibraryGetKernel(&kernel, library, "add"));
  MUST(cuLibraryGetKernelCount(&count, library));
  VALUE(count);
  MUST(launch((CUfunction)kernel, 3, arguments));
  VALUE(cudaLaunchKernel((const void *)kernel, dim3(1), dim3(1), arguments, 0, nullptr));
  MUST(cuLibraryGetModule(&module, library));
  VALUE(total_in(module));
  SHOW(cuModuleUnload(module));
  MUST(cuCtxCreate(&other, nullptr, 0, 0));
  MUST(cuLibraryGetModule(&module, library));
  VALUE(total_in(module));
  MUST(cuCtxDestroy(other));
  MUST(cuLibraryUnload(library));
}

static void graphs(CUfunction add) {
  CUstream stream;
  CUevent begin, end;
  CUgraph graph;
  CUgraphExec exec;
  CUgraphNode node;
  float ms;
  MUST(cuStreamCreate(&stream, CU_STREAM_NON_BLOCKING));
  MUST(cuEventCreate(&begin, 0));
  MUST(cuEventCreate(&end, 0));
  SHOW(cuEventElapsedTime(&ms, begin, end));
  MUST(cuStreamBeginCapture(stream, CU_STREAM_CAPTURE_MODE_GLOBAL));
  MUST(cuMemsetD32Async(out, 1000, 1, stream));
  MUST(cuStreamEndCapture(stream, &graph));
  size_t count = 1;
  CUgraphNode fill;
  MUST(cuGraphGetNodes(graph, &fill, &count));
  CUDA_KERNEL_NODE_PARAMS kernel = {add, 1, 1, 1, 4, 1, 1, 0, arguments, nullptr, nullptr, nullptr};
  MUST(cuGraphAddKernelNode(&node, graph, &fill, 1, &kernel));
  MUST(cuGraphInstantiate(&exec, graph, 0));
  kernel.blockDimX = 8;
  MUST(cuGraphExecKernelNodeSetParams(exec, node, &kernel));
  MUST(cuEventRecord(begin, stream));
  MUST(cuGraphLaunch(exec, stream));
  MUST(cuEventRecord(end, stream));
  MUST(cuEventSynchronize(end));
  SHOW(cuEventElapsedTime(&ms, begin, end));
  VALUE(ms > 0 && ms < 100);
  VALUE(int_at(out));
}

int main() {
  start();
  bad_images();
  CUmodule module, twin;
  CUfunction add, stop;
  MUST(cuModuleLoadData(&module, ADD));
  MUST(cuModuleLoadData(&twin, ADD));
  SHOW(cuModuleGetFunction(&add, module, "total"));
  SHOW(cuModuleGetFunction(&add, nullptr, "add"));
  SHOW(cuModuleGetGlobal(&out, nullptr, module, "nothing"));
  MUST(cuMemAlloc(&out, 4));
  MUST(cuMemsetD32(out, 0, 1));
  MUST(cuModuleGetFunction(&add, module, "add"));
  MUST(launch(add, 7, arguments));
  printf("%d %d\n", total_in(module), total_in(twin));
  launches(add);
  attributes(add);
  linking();
  libraries();
  graphs(add);

  CUcontext other;
  MUST(cuCtxCreate(&other, nullptr, 0, 0));
  SHOW(launch(add, 1, arguments));
  MUST(cuCtxDestroy(other));
  MUST(cuModuleGetFunction(&stop, module, "stop"));
  MUST(launch(stop, 1, nullptr));
  SHOW(cuCtxSynchronize());
  SHOW(cuMemAlloc(&out, 4));
}
