// Loops that repeat a launch, each with a reason why it may be replayed, or why it must not be.
// Usage: cases NAME TURNS. It prints what the loop left.
#include <cstdio>
#include <cstdlib>
#include <map>
#include <string>
#include <vector>

const int N = 1 << 15, BLOCKS = N / 256;
int turns, *a, *b, *c;

#define OWN (blockIdx.x * blockDim.x + threadIdx.x)
#define LAUNCH(kernel, ...) kernel<<<BLOCKS, 256>>>(__VA_ARGS__)
#define LOOP for (int turn = 0; turn < turns; turn++)

__global__ void number(int *to) { to[OWN] = OWN; }
__global__ void twice(const int *from, int *to) { to[OWN] = 2 * from[OWN]; }
__global__ void count(const int *from, int *bins) { atomicAdd(&bins[from[OWN] % 8], 1); }
__global__ void add_floats(const int *from, float *sum) { atomicAdd(sum, 1.0f / (1 + from[OWN])); }
__global__ void take_tickets(int *next, int *to) { to[OWN] = atomicAdd(next, 1) >= 0; }
__global__ void increment(int *counter) { *counter += 1; }
__global__ void overrun(const int *from, int *to) { to[OWN] = from[OWN + 1]; }
__global__ void read_clock(int *to) { to[OWN] = clock64() > 0; }
__global__ void poll(const volatile int *flag, int *to) { to[OWN] = *flag; }
__global__ void greet(int *to) {
  to[OWN] = OWN;
  if (OWN == 0) printf("hello\n");
}
__device__ void *piece;
__global__ void allocate(int *to) {
  to[OWN] = OWN;
  if (OWN == 0) to[0] = (piece = malloc(1 << 20)) != nullptr;
}
__global__ void test_sign(const int *from, int *to) {
  if (from[OWN] > 0) to[OWN] = 1;
}
__global__ void pass_on(const int *from, int *to) { to[OWN] = from[OWN]; }
__global__ void point_to_heap(int **pointer) { *pointer = (int *)malloc(4 * N); }
__global__ void set_all(int **pointer, int value) { (*pointer)[OWN] = value; }
__global__ void fetch_all(int **pointer, int *to) { to[OWN] = (*pointer)[OWN]; }
__global__ void peek(int *flags, int *to) { flags[OWN] = 1, to[OWN] = flags[(OWN + 256) % N]; }
__global__ void choose(const int *from, int *one, int *other, int value) {
  (from[12345] ? other : one)[OWN] = value;
}
__global__ void set_firsts(int **arrays, int count, int value) {
  for (int i = 0; i < count; i++) arrays[i][0] = value;
}

void show(const int *array, int index) {
  int value;
  cudaMemcpy(&value, array + index, 4, cudaMemcpyDefault);
  printf("%d\n", value);
}

void plain() {
  cudaEvent_t start, stop;
  cudaEventCreate(&start), cudaEventCreate(&stop), cudaEventRecord(start);
  LOOP LAUNCH(twice, a, b);
  float ms;
  cudaEventRecord(stop), cudaEventSynchronize(stop), cudaEventElapsedTime(&ms, start, stop);
  show(b, 21);
}

void pipeline() {
  LOOP LAUNCH(twice, a, b), LAUNCH(twice, b, c);
  show(c, 21);
}

void fill_and_count() {
  LOOP cudaMemset(b, 0, 32), LAUNCH(count, a, b);
  show(b, 5);
}

void round_trip() {
  std::vector<int> in(N, 3), out(N);
  long sum = 0;
  LOOP {
    cudaMemcpy(a, in.data(), 4 * N, cudaMemcpyHostToDevice);
    LAUNCH(twice, a, b);
    cudaMemcpy(out.data(), b, 4 * N, cudaMemcpyDeviceToHost);
    sum += out[9], out[9] = 0;
  }
  printf("%ld\n", sum);
}

void graph() {
  cudaStream_t stream;
  cudaGraph_t graph;
  cudaGraphExec_t ready;
  cudaStreamCreate(&stream);
  cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
  cudaMemsetAsync(b, 0, 32, stream);
  count<<<BLOCKS, 256, 0, stream>>>(a, b);
  cudaStreamEndCapture(stream, &graph);
  cudaGraphInstantiateWithFlags(&ready, graph, 0);
  LOOP cudaGraphLaunch(ready, stream);
  show(b, 5);
}

void counts_on() {
  cudaMemset(b, 0, 32);
  LOOP LAUNCH(count, a, b);
  show(b, 5);
}

// The new allocation can have the old one's address, but holds nothing yet.
void reallocates() {
  int *out;
  cudaMallocAsync(&out, 4 * N, 0);
  LOOP {
    if (turn == turns - 1) cudaFreeAsync(out, 0), cudaMallocAsync(&out, 4 * N, 0);
    LAUNCH(twice, a, out);
  }
  show(out, 21);
}

void frees_input() {
  LOOP {
    if (turn == turns - 1) cudaFree(a);
    LAUNCH(twice, a, b);
  }
}

// The input's bytes stay zero, but lose their values.
void spoils_input() {
  cudaMemset(a, 0, 4 * N);
  LOOP {
    cudaMemset(a, 0, 64);
    if (turn == turns - 1) cudaMemcpy(a, c, 64, cudaMemcpyDeviceToDevice);
    LAUNCH(test_sign, a, b);
  }
}

// The reverse: a plain copy of unwritten bytes, which get values in the end.
void heals_input() {
  LOOP {
    if (turn == turns - 1) cudaMemset(c, 0, 4 * N);
    LAUNCH(pass_on, c, b);
  }
  show(b, 21);
}

void on_heap() {
  LAUNCH(twice, a, c);
  point_to_heap<<<1, 1>>>((int **)c);
  LOOP LAUNCH(set_all, (int **)c, turn == turns - 1), LAUNCH(fetch_all, (int **)c, b);
  show(b, 21);
}

// In one of these loops, the launch turns to another output just as it is being recorded.
void changes_output() {
  for (int change = 1; change < 8; change++) {
    cudaMemset(a, 0, 4 * N), cudaMemset(b, 0, 4 * N), cudaMemset(c, 0, 4 * N);
    LOOP {
      cudaMemset(a + 12345, turn >= change, 1);
      if (turn == turns - 1) cudaMemset(c, 0, 4 * N);
      LAUNCH(choose, a, b, c, change);
    }
    show(c, 21);
  }
}

// Another kernel writes to more allocations than are kept track of, and to the input last.
void changes_among_many() {
  std::vector<int *> arrays(100, a);
  for (int i = 0; i < 99; i++) cudaMalloc(&arrays[i], 4);
  cudaMemcpy(c, arrays.data(), 100 * sizeof(int *), cudaMemcpyHostToDevice);
  LOOP {
    if (turn == turns - 1) set_firsts<<<1, 1>>>((int **)c, 100, 21);
    LAUNCH(twice, a, b);
  }
  show(b, 0);
}

// Only the last turn forgets to wait.
void host_races() {
  int *out;
  cudaMallocManaged(&out, 4 * N);
  LOOP {
    LAUNCH(twice, a, out);
    if (turn < turns - 1) cudaDeviceSynchronize();
  }
  printf("%d\n", out[21]);
}

void streams_race() {
  cudaStream_t one, other;
  cudaStreamCreate(&one), cudaStreamCreate(&other);
  LOOP {
    cudaDeviceSynchronize();
    twice<<<BLOCKS, 256, 0, one>>>(a, b);
  }
  cudaMemcpyAsync(c, b, 4 * N, cudaMemcpyDeviceToDevice, other);
}

// What it touched in the default stream did not matter, and was not kept.
void changes_stream() {
  cudaStream_t one, other;
  cudaStreamCreate(&one), cudaStreamCreate(&other);
  LOOP {
    cudaStream_t stream = turn == turns - 1 ? one : 0;
    twice<<<BLOCKS, 256, 0, stream>>>(a, b);
  }
  cudaMemcpyAsync(c, b, 4 * N, cudaMemcpyDeviceToDevice, other);
}

void overruns() { LOOP LAUNCH(overrun, a, b); }
void reads_unwritten() { LOOP LAUNCH(test_sign, c, b); }
void races() { LOOP cudaMemset(b, 0, 4), LAUNCH(increment, b); }
void races_quietly() {
  cudaMemset(c, 0, 4 * N);
  LOOP LAUNCH(peek, c, b);
}
void sums_floats() { LOOP cudaMemset(b, 0, 4), LAUNCH(add_floats, a, (float *)b); }
void draws_tickets() { LOOP cudaMemset(c, 0, 4), LAUNCH(take_tickets, c, b); }
void reads_clock() { LOOP LAUNCH(read_clock, b); }
void polls() { LOOP LAUNCH(poll, a, b); }
void prints() { LOOP LAUNCH(greet, b); }
void allocates() {
  LOOP LAUNCH(allocate, b);
  show(b, 0);
}

int main(int, char **argv) {
  turns = atoi(argv[2]);
  cudaMalloc(&a, 4 * N), cudaMalloc(&b, 4 * N), cudaMalloc(&c, 4 * N);
  LAUNCH(number, a);
#define CASE(name)                                                                                 \
  { #name, name }
  const std::map<std::string, void (*)()> cases = {CASE(plain),
                                                   CASE(pipeline),
                                                   CASE(fill_and_count),
                                                   CASE(round_trip),
                                                   CASE(graph),
                                                   CASE(counts_on),
                                                   CASE(reallocates),
                                                   CASE(frees_input),
                                                   CASE(spoils_input),
                                                   CASE(heals_input),
                                                   CASE(on_heap),
                                                   CASE(changes_output),
                                                   CASE(changes_among_many),
                                                   CASE(host_races),
                                                   CASE(streams_race),
                                                   CASE(changes_stream),
                                                   CASE(overruns),
                                                   CASE(reads_unwritten),
                                                   CASE(races),
                                                   CASE(races_quietly),
                                                   CASE(sums_floats),
                                                   CASE(draws_tickets),
                                                   CASE(reads_clock),
                                                   CASE(polls),
                                                   CASE(prints),
                                                   CASE(allocates)};
  cases.at(argv[1])();
  cudaDeviceSynchronize();
  cudaDeviceReset();
}
