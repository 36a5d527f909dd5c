// Follows a script on standard input, for comparing the verdict with a plain model's. Streams 0 to
// 2 are the default one and two blocking ones, and 3 and 4 do not block.
#include "cases.h"

__global__ void touch(char *data, int stride, int count, bool writes, char *sink) {
  if (threadIdx.x >= count) return;
  if (writes)
    data[threadIdx.x * stride] = char(*sink + threadIdx.x);
  else if (data[threadIdx.x * stride] == -1)
    *sink = 0;
}

int main() {
  cudaStream_t streams[] = {nullptr, new_stream(0), new_stream(0), new_stream(), new_stream()};
  cudaEvent_t events[2];
  for (cudaEvent_t &event : events) cudaEventCreate(&event);
  char *data = nullptr, *zeros = (char *)zeroed_on_device(), word[16];
  cudaMallocManaged(&data, BYTES);
  volatile char *on_host = data;
  for (int id = 0, at = 0, stride = 0, count = 0;
       scanf("%15s %d %d %d %d", word, &id, &at, &stride, &count) == 5;) {
    auto is = [&](const char *name) { return strcmp(word, name) == 0; };
    if (is("read") || is("write"))
      touch<<<1, 64, 0, streams[id]>>>(data + at, stride, count, is("write"), zeros);
    if (is("fill")) cudaMemset2DAsync(data + at, stride, 1, 1, count, streams[id]);
    if (is("record")) cudaEventRecord(events[at], streams[id]);
    if (is("wait")) cudaStreamWaitEvent(streams[id], events[at]);
    if (is("sync-stream")) cudaStreamSynchronize(streams[id]);
    if (is("sync-event")) cudaEventSynchronize(events[at]);
    for (int i = 0; i < count && is("host-write"); i++) on_host[at + i * stride] = 1;
    for (int i = 0; i < count && is("host-read"); i++) word[15] = on_host[at + i * stride];
  }
  cudaDeviceReset();
}
