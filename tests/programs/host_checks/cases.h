// Many small programs in one: CASE(name) opens each, and the argument picks the one to run.
#pragma once
#include <cstdio>
#include <cstring>

struct Case {
  const char *name;
  void (*run)();
  const Case *earlier;
  static inline const Case *last;
  Case(const char *name, void (*run)()) : name(name), run(run), earlier(last) { last = this; }
};

#define CASE(name)                                                                                 \
  static void name();                                                                              \
  static const Case case_##name(#name, name);                                                      \
  static void name()

static inline int run_case(const char *name) {
  for (const Case *each = Case::last; each; each = each->earlier)
    if (strcmp(each->name, name) == 0) return each->run(), 0;
  return 2;
}

enum { N = 4096, BYTES = N * sizeof(int) };

static inline cudaStream_t new_stream(unsigned flags = cudaStreamNonBlocking) {
  cudaStream_t stream = nullptr;
  cudaStreamCreateWithFlags(&stream, flags);
  return stream;
}

static inline cudaStream_t begin_capture(unsigned flags = cudaStreamNonBlocking) {
  cudaStream_t stream = new_stream(flags);
  cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
  return stream;
}

// Null if the capture failed.
static inline cudaGraphExec_t end_capture(cudaStream_t stream) {
  cudaGraph_t graph = nullptr;
  cudaGraphExec_t exec = nullptr;
  if (cudaStreamEndCapture(stream, &graph) == cudaSuccess) cudaGraphInstantiate(&exec, graph);
  return exec;
}

static inline void make_wait(cudaStream_t later, cudaStream_t earlier) {
  cudaEvent_t event = nullptr;
  cudaEventCreate(&event);
  cudaEventRecord(event, earlier);
  cudaStreamWaitEvent(later, event);
}

static inline int *zeroed_on_device() {
  int *data = nullptr;
  cudaMalloc(&data, BYTES);
  cudaMemset(data, 0, BYTES);
  cudaDeviceSynchronize();
  return data;
}
