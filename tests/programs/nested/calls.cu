// What the device's runtime returns, and the order that its streams give. It misuses the runtime on
// purpose. With an argument it goes past the limit of pending launches, after which a card may
// hang.
#include <cstdio>

__device__ int said[1], digits, ran;
__global__ void nothing() {}
__global__ void count() { atomicAdd(&ran, 1); }
__global__ void append(int digit) { digits = 10 * digits + digit; }
__global__ void append_later(int digit) { append<<<1, 1>>>(digit); }
__global__ void append_in_tail(int digit) {
  append<<<1, 1, 0, cudaStreamTailLaunch>>>(digit + 1);
  append<<<1, 1, 0, cudaStreamFireAndForget>>>(digit);
}

__global__ void orders() {
  cudaStream_t a, b;
  cudaEvent_t event;
  append_in_tail<<<1, 1, 0, cudaStreamTailLaunch>>>(6);
  append<<<1, 1, 0, cudaStreamTailLaunch>>>(8);
  cudaStreamCreateWithFlags(&a, cudaStreamNonBlocking);
  cudaStreamCreateWithFlags(&b, cudaStreamNonBlocking);
  cudaEventCreateWithFlags(&event, cudaEventDisableTiming);
  append<<<1, 1, 0, a>>>(1);
  append_later<<<1, 1, 0, a>>>(2);
  append_in_tail<<<1, 1, 0, a>>>(3);
  cudaEventRecord(event, a);
  cudaStreamWaitEvent(b, event, 0);
  append<<<1, 1, 0, b>>>(5);
  cudaStreamDestroy(a), cudaStreamDestroy(b), cudaEventDestroy(event);
}

#define SAY(call) printf("call %d: %d\n", ++place, (int)(call))

__global__ void calls(int *memory) {
  cudaStream_t stream;
  cudaEvent_t event;
  cudaFuncAttributes attributes;
  void *piece;
  size_t limit;
  int number, place = 0;
  SAY((nothing<<<1, 2048>>>(), cudaPeekAtLastError()));
  SAY((nothing<<<1, 1>>>(), cudaGetLastError()));
  SAY(cudaGetLastError());
  SAY((nothing<<<0, 1>>>(), cudaGetLastError()));
  SAY((nothing<<<dim3(1, 70000), 1>>>(), cudaGetLastError()));
  SAY((nothing<<<1, 1, 1 << 20>>>(), cudaGetLastError()));
  SAY((nothing<<<1, 1, 0, cudaStreamPerThread>>>(), cudaGetLastError()));
  SAY(cudaStreamCreateWithFlags(&stream, cudaStreamDefault));
  SAY(cudaGetLastError());
  SAY(cudaEventCreateWithFlags(&event, cudaEventDefault));
  SAY(cudaEventCreateWithFlags(&event, cudaEventDisableTiming));
  SAY(cudaEventRecord(event, cudaStreamTailLaunch));
  SAY(cudaEventRecord(event, cudaStreamFireAndForget));
  SAY(cudaEventRecord(event, 0));
  SAY(cudaStreamWaitEvent(cudaStreamTailLaunch, event, 0));
  SAY(cudaStreamWaitEvent(cudaStreamFireAndForget, event, 0));
  SAY(cudaMemsetAsync(memory, 1, 8, 0));
  SAY(cudaMemcpyAsync(memory + 2, memory, 8, cudaMemcpyDeviceToDevice, 0));
  SAY(cudaMemcpyAsync(memory + 4, memory, 8, cudaMemcpyHostToDevice, 0));
  SAY(cudaMemcpyAsync(memory + 6, memory, 8, cudaMemcpyDefault, 0));
  SAY(cudaMalloc(&piece, 1 << 30));
  SAY(cudaMalloc(&piece, 64));
  SAY(cudaFree(piece));
  SAY((cudaGetDevice(&number), number));
  SAY((cudaGetDeviceCount(&number), number));
  SAY((cudaDeviceGetAttribute(&number, cudaDevAttrMultiProcessorCount, 0), number));
  SAY(cudaDeviceGetAttribute(&number, cudaDevAttrWarpSize, 9));
  SAY((cudaDeviceGetLimit(&limit, cudaLimitDevRuntimePendingLaunchCount), limit));
  SAY((cudaRuntimeGetVersion(&number), number));
  SAY((cudaFuncGetAttributes(&attributes, (const void *)nothing), attributes.maxThreadsPerBlock));
  SAY((cudaOccupancyMaxActiveBlocksPerMultiprocessor(&number, (const void *)nothing, 256, 0),
       number));
  printf("%s: %s\n", cudaGetErrorName(cudaErrorInvalidConfiguration),
         cudaGetErrorString(cudaErrorLaunchPendingCountExceeded));
  cudaGetLastError();
}

__device__ void note_error() {
  if (cudaError_t error = cudaGetLastError()) atomicExch(said, error);
}
__global__ void many(int each, cudaStream_t stream) {
  for (int i = 0; i < each; i++) count<<<1, 1, 0, stream>>>(), note_error();
}
__global__ void chain(int left, cudaStream_t stream) {
  atomicAdd(&ran, 1);
  if (left > 1) chain<<<1, 1, 0, stream>>>(left - 1, stream), note_error();
}

static void show(const char *name) {
  int zero = 0, total = 0, error = 0, status = cudaDeviceSynchronize();
  cudaMemcpyFromSymbol(&total, ran, sizeof total), cudaMemcpyFromSymbol(&error, said, sizeof error);
  cudaMemcpyToSymbol(ran, &zero, sizeof zero), cudaMemcpyToSymbol(said, &zero, sizeof zero);
  printf("%s: %d ran, error %d, status %d\n", name, total, error, status);
}

int main(int argc, char **) {
  int *memory, order;
  cudaMalloc(&memory, 32), cudaMemset(memory, 0, 32);
  orders<<<1, 1>>>();
  cudaMemcpyFromSymbol(&order, digits, sizeof(int));
  printf("order %d\n", order);
  show("nothing");
  many<<<1, 1>>>(2000, 0), show("2000 in a row");
  many<<<8, 250>>>(1, cudaStreamFireAndForget), show("2000 side by side");
  chain<<<1, 1>>>(100, 0), show("100 deep");
  chain<<<1, 1>>>(10000, cudaStreamTailLaunch), show("10000 tails");
  if (argc > 1) {
    many<<<1, 1>>>(10000, 0), show("10000 in a row");
    many<<<1, 1>>>(10000, cudaStreamFireAndForget), show("10000 forgotten");
    many<<<1, 1>>>(10000, cudaStreamTailLaunch), show("10000 in one tail");
    many<<<40, 250>>>(1, 0), show("10000 by as many");
    return 0;
  }
  calls<<<1, 1>>>(memory);
  printf("the host's last error %d\n", (cudaDeviceSynchronize(), cudaGetLastError()));
  cudaFree(memory);
}
