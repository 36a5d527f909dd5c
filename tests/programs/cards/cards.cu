// Two cards, used rightly and wrongly. The argument chooses the case.
#include <cassert>
#include <cstdio>
#include <cstring>
#include <thread>

#define OK(call) assert((call) == cudaSuccess)

constexpr int N = 1 << 16, BYTES = N * sizeof(int);
__device__ int counter = 5;
__managed__ int shared_total = 7;

__global__ void add(int *to, const int *from, int step) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  to[i] = from[i] + step; // reaches
}

__global__ void count(int step) {
  counter += step;
  shared_total += step;
}

static int *data[2], host[N];
static cudaStream_t streams[2];
static cudaEvent_t events[2];

static void launch(int *to, const int *from, int step, cudaStream_t stream = 0) {
  add<<<N / 256, 256, 0, stream>>>(to, from, step);
}

static int last_of(const int *values) {
  OK(cudaMemcpy(host, values, BYTES, cudaMemcpyDefault));
  return host[N - 1];
}

static void variables_and_memory_are_each_cards_own() {
  for (int card = 0; card < 2; card++) {
    OK(cudaSetDevice(card));
    count<<<1, 1>>>(card + 1);
    int value = 0;
    OK(cudaMemcpyFromSymbol(&value, counter, sizeof value));
    assert(value == 6 + card);
    cudaPointerAttributes attributes;
    OK(cudaPointerGetAttributes(&attributes, data[card]));
    assert(attributes.device == card);
  }
  assert(shared_total == 10);
  size_t before, after, total;
  void *large;
  OK(cudaMemGetInfo(&before, &total));
  std::thread([&] { OK(cudaMalloc(&large, 8 << 20)); }).join(); // a new thread has card 0
  OK(cudaMemGetInfo(&after, &total));
  assert(before == after);
  OK(cudaFree(large));
}

static void copies_take_their_turn_on_both_cards() {
  OK(cudaSetDevice(1));
  launch(data[1], data[1], 3);
  OK(cudaSetDevice(0));
  OK(cudaMemcpyPeer(data[0], 0, data[1], 1, BYTES));
  OK(cudaSetDevice(1));
  launch(data[1], data[1], 1);
  assert(last_of(data[0]) == 3 && last_of(data[1]) == 4);
}

static void peers_reach_each_other() {
  OK(cudaDeviceEnablePeerAccess(0, 0));
  assert(cudaDeviceEnablePeerAccess(0, 0) == cudaErrorPeerAccessAlreadyEnabled);
  cudaGetLastError();
  OK(cudaSetDevice(0));
  launch(data[0], data[0], 10, streams[0]);
  OK(cudaEventRecord(events[0], streams[0]));
  OK(cudaSetDevice(1));
  OK(cudaStreamWaitEvent(streams[1], events[0]));
  launch(data[1], data[0], 1, streams[1]);
  assert(last_of(data[1]) == 14);
  OK(cudaDeviceDisablePeerAccess(0));
}

static void a_pool_lets_a_card_in() {
  int *pooled;
  cudaMemPool_t pool;
  OK(cudaDeviceGetDefaultMemPool(&pool, 0));
  OK(cudaMallocAsync(&pooled, BYTES, streams[0]));
  OK(cudaStreamSynchronize(streams[0]));
  cudaMemAccessDesc access = {{cudaMemLocationTypeDevice, 1}, cudaMemAccessFlagsProtReadWrite};
  OK(cudaMemPoolSetAccess(pool, &access, 1));
  launch(pooled, data[1], 1);
  assert(last_of(pooled) == 15);
  OK(cudaFree(pooled));
}

static void a_graph_spans_both_cards() {
  cudaGraph_t graph;
  cudaGraphExec_t exec;
  OK(cudaStreamBeginCapture(streams[1], cudaStreamCaptureModeGlobal));
  launch(data[1], data[1], 1, streams[1]);
  OK(cudaEventRecord(events[1], streams[1]));
  OK(cudaSetDevice(0));
  OK(cudaStreamWaitEvent(streams[0], events[1]));
  launch(data[0], data[0], 1, streams[0]);
  OK(cudaEventRecord(events[0], streams[0]));
  OK(cudaStreamWaitEvent(streams[1], events[0]));
  OK(cudaStreamEndCapture(streams[1], &graph));
  OK(cudaGraphInstantiate(&exec, graph));
  OK(cudaGraphLaunch(exec, streams[1]));
  OK(cudaStreamSynchronize(streams[1]));
  assert(last_of(data[0]) == 14 && last_of(data[1]) == 15);
}

int main(int, char **arguments) {
  auto is = [&](const char *name) { return !strcmp(arguments[1], name); };
  if (is("list")) {
    int cards = -1;
    char bus[16];
    printf("%s", cudaGetErrorName(cudaGetDeviceCount(&cards)));
    for (int card = 0; card < cards && !cudaDeviceGetPCIBusId(bus, sizeof bus, card); card++)
      printf(" %s", bus);
    return 0;
  }
  for (int card = 0; card < 2; card++) {
    cudaSetDevice(card);
    OK(cudaMalloc(&data[card], BYTES));
    OK(cudaMemset(data[card], 0, BYTES));
    OK(cudaStreamCreate(&streams[card]));
    OK(cudaEventCreate(&events[card]));
    OK(cudaDeviceSynchronize());
  }
  if (is("right")) {
    variables_and_memory_are_each_cards_own();
    copies_take_their_turn_on_both_cards();
    peers_reach_each_other();
    a_pool_lets_a_card_in();
    a_graph_spans_both_cards();
  } else if (is("overlap")) {
    static int *large[2];
    for (int card = 0; card < 2; card++)
      OK(cudaSetDevice(card) ?: cudaMalloc(&large[card], 64 << 20));
    for (int card = 0; card < 2; card++)
      OK(cudaSetDevice(card) ?: cudaMemset(large[card], 0, 64 << 20));
    for (int *each : large) OK(cudaFree(each));
  } else if (is("remote")) {
    OK(cudaDeviceEnablePeerAccess(0, 0));
    launch(data[1], data[1], 1);
    launch(data[1], data[0], 1);
  } else if (is("memory")) {
    launch(data[1], data[0], 1);
    assert(cudaStreamSynchronize(0) == cudaErrorIllegalAddress);
    OK(cudaSetDevice(0));
    return last_of(data[0]); // that card goes on
  } else if (is("revoked")) {
    OK(cudaDeviceEnablePeerAccess(0, 0));
    for (int i = 0; i < 50; i++) launch(data[1], data[0], 1);
    OK(cudaDeviceDisablePeerAccess(0));
    launch(data[1], data[0], 1);
  } else if (is("stream")) {
    launch(data[1], data[1], 1, streams[0]);
  } else if (is("event")) {
    cudaEventRecord(events[0], streams[1]);
  } else if (is("unordered")) {
    OK(cudaDeviceEnablePeerAccess(0, 0));
    OK(cudaSetDevice(0));
    launch(data[0], data[0], 1);
    OK(cudaSetDevice(1));
    OK(cudaDeviceSynchronize()); // for the wrong card
    launch(data[1], data[0], 1);
  }
  for (int *each : data) cudaFree(each);
}
