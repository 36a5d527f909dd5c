// A graph in HIP's forms of the calls, among annotations for profilers.
#include <hip/hip_runtime.h>
#include <nvToolsExt.h>
#include <nvtx3/nvToolsExtCudaRt.h>
#include <nvtx3/nvtx3.hpp>
#include <roctracer/roctx.h>

__global__ void add(int *to, int value) { *to += value; }

struct Project {
  static constexpr const char *name = "project";
};

static void annotate(hipStream_t stream) {
  NVTX3_FUNC_RANGE();
  nvtxEventAttributes_t attributes = {};
  attributes.version = NVTX_VERSION;
  attributes.size = NVTX_EVENT_ATTRIB_STRUCT_SIZE;
  attributes.messageType = NVTX_MESSAGE_TYPE_ASCII;
  attributes.message.ascii = "outer";
  nvtxRangePushEx(&attributes);
  nvtxRangeEnd(nvtxRangeStartA("inner"));
  nvtxRangePop();
  nvtxNameCudaStreamA(stream, "work");
  nvtx3::scoped_range range{"scope", nvtx3::rgb{0, 255, 0}, nvtx3::payload{1}};
  nvtx3::scoped_range_in<Project> named{nvtx3::registered_string_in<Project>::get<Project>()};
  nvtx3::end_range(nvtx3::start_range(nvtx3::event_attributes{"span", nvtx3::category{1}}));
  nvtx3::mark("here");
  roctxRangePush("range");
  roctxRangePop();
}

int main() {
  hipStream_t stream;
  hipGraph_t graph;
  hipGraphExec_t exec;
  hipGraphNode_t last, node, error_node;
  hipGraphExecUpdateResult result;
  int *data, total = 0, value = 10;
  size_t count = 1;
  hipProfilerStart();
  hipStreamCreate(&stream);
  annotate(stream);
  hipMalloc(&data, sizeof *data);
  hipStreamBeginCapture(stream, hipStreamCaptureModeGlobal);
  hipMemsetAsync(data, 0, sizeof *data, stream);
  hipLaunchKernelGGL(add, 1, 1, 0, stream, data, 1);
  hipStreamEndCapture(stream, &graph);
  hipGraphGetEdges(graph, &node, &last, &count);
  void *arguments[] = {&data, &value};
  hipKernelNodeParams kernel = {};
  kernel.func = (void *)add;
  kernel.kernelParams = arguments;
  kernel.gridDim = kernel.blockDim = dim3(1);
  hipGraphAddKernelNode(&node, graph, nullptr, 0, &kernel);
  hipGraphAddDependencies(graph, &last, &node, 1);
  hipGraphInstantiate(&exec, graph, nullptr, nullptr, 0);
  value = 20;
  hipGraphKernelNodeSetParams(node, &kernel);
  hipGraphExecUpdate(exec, graph, &error_node, &result);
  hipGraphLaunch(exec, stream);
  hipMemcpy(&total, data, sizeof total, hipMemcpyDeviceToHost);
  printf("%d %d\n", total, result == hipGraphExecUpdateSuccess);

  hipStreamBeginCapture(stream, hipStreamCaptureModeGlobal);
  printf("%s\n", hipGetErrorName(hipDeviceSynchronize()));
  printf("%s\n", hipGetErrorName(hipStreamEndCapture(stream, &graph)));
  hipProfilerStop();
  hipFree(data);
}
