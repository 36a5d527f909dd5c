// Loops of random work, now and then disturbed, on every kind of memory. The host does the same on
// arrays of its own, and the two must agree after each loop. Usage: shuffle SEED LOOPS
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <random>
#include <vector>

const int N = 1 << 14, BINS = 64, ARRAYS = 7, ON_DEVICE = 4;
typedef unsigned Word;

__device__ Word bias;
__constant__ Word factor;
__device__ Word *table[ARRAYS];

#define FOR_OWN(i) int i = blockIdx.x * blockDim.x + threadIdx.x
__global__ void mix(const Word *from, Word *to, Word k) {
  FOR_OWN(i);
  to[i] = from[i] * factor + bias + k;
}
__global__ void accumulate(const Word *from, Word *to) {
  FOR_OWN(i);
  to[i] += from[i] & 1;
}
// It changes one element each time, which few samples would find.
__global__ void creep(Word *to, int at) {
  FOR_OWN(i);
  to[i] = to[i] + (i == at && to[i] % 16 != 0);
}
__global__ void clamp(const Word *from, Word *to) {
  FOR_OWN(i);
  if (from[i] < to[i]) to[i] = from[i];
}
__global__ void histogram(const Word *from, Word *to) {
  FOR_OWN(i);
  atomicAdd(&to[from[i] % BINS], 1);
}
// No argument points to what these two write.
__global__ void through_table(int from, int to) {
  FOR_OWN(i);
  table[to][i] = table[from][i] ^ 5;
}
__global__ void by_distance(Word *from, long distance) {
  FOR_OWN(i);
  from[i + distance] = from[i] / 2;
}

enum Kind {
  MIX,
  ACCUMULATE,
  CREEP,
  CLAMP,
  HISTOGRAM,
  THROUGH_TABLE,
  BY_DISTANCE,
  FILL,
  FILL_BINS,
  COPY,
  SHIFT,
  UPLOAD,
  DOWNLOAD,
  POKE,
  POKE_SOURCE,
  SET_BIAS,
  SET_FACTOR,
  KINDS
};

struct Step {
  int kind, from, to, at;
  Word value;
};

Word *arrays[ARRAYS], host_bias, host_factor;
std::vector<Word> mirrors[ARRAYS], source(N), fetched(N);
std::mt19937 dice;

Step roll() {
  int from = dice() % ARRAYS, to = (from + 1 + dice() % (ARRAYS - 1)) % ARRAYS;
  int kind = dice() % 3 ? dice() % FILL_BINS : dice() % KINDS;
  return {kind, from, to, int(dice() % N), Word(dice() % 4)};
}

void compare(int array) {
  cudaMemcpy(fetched.data(), arrays[array], 4 * N, cudaMemcpyDefault);
  if (fetched != mirrors[array]) printf("array %d differs\n", array), exit(1);
}

void launch(Step s) {
  Word *from = arrays[s.from], *to = arrays[s.to];
  std::vector<Word> &a = mirrors[s.from], &b = mirrors[s.to];
  int blocks = N / 256;
  if (s.kind == MIX) mix<<<blocks, 256>>>(from, to, s.value);
  if (s.kind == ACCUMULATE) accumulate<<<blocks, 256>>>(from, to);
  if (s.kind == CREEP) creep<<<blocks, 256>>>(to, s.at);
  if (s.kind == CLAMP) clamp<<<blocks, 256>>>(from, to);
  if (s.kind == HISTOGRAM) histogram<<<blocks, 256>>>(from, to);
  if (s.kind == THROUGH_TABLE) through_table<<<blocks, 256>>>(s.from, s.to);
  if (s.kind == BY_DISTANCE) by_distance<<<blocks, 256>>>(from, ((long)to - (long)from) / 4);
  for (int i = 0; i < N; i++) {
    if (s.kind == MIX) b[i] = a[i] * host_factor + host_bias + s.value;
    if (s.kind == ACCUMULATE) b[i] += a[i] & 1;
    if (s.kind == CREEP) b[i] += i == s.at && b[i] % 16 != 0;
    if (s.kind == CLAMP && a[i] < b[i]) b[i] = a[i];
    if (s.kind == HISTOGRAM) b[a[i] % BINS]++;
    if (s.kind == THROUGH_TABLE) b[i] = a[i] ^ 5;
    if (s.kind == BY_DISTANCE) b[i] = a[i] / 2;
  }
}

void copy(Word *to, Word *mirror, const Word *from, const Word *mirrored, int count) {
  cudaMemcpy(to, from, 4 * count, cudaMemcpyDefault);
  memmove(mirror, mirrored, 4 * count);
}

void perform(Step s) {
  Word *to = arrays[s.to], *mirror = mirrors[s.to].data();
  int filled = 4 * (s.kind == FILL ? N - s.at / 2 : BINS);
  switch (s.kind) {
  case FILL:
  case FILL_BINS: cudaMemset(to, s.value, filled), memset(mirror, s.value, filled); break;
  case COPY: copy(to, mirror, arrays[s.from], mirrors[s.from].data(), N); break;
  case SHIFT: copy(to, mirror, to + N / 2, mirror + N / 2, N / 2); break;
  case UPLOAD: copy(to, mirror, source.data(), source.data(), N); break;
  case DOWNLOAD: compare(s.to); break;
  case POKE:
    cudaDeviceSynchronize();
    if (s.to < ON_DEVICE)
      copy(to + s.at, mirror + s.at, &s.value, &s.value, 1);
    else
      to[s.at] = mirror[s.at] = s.value;
    break;
  case POKE_SOURCE: source[s.at] += s.value; break;
  case SET_BIAS: cudaMemcpyToSymbol(bias, &(host_bias = s.value), 4); break;
  case SET_FACTOR: cudaMemcpyToSymbol(factor, &(host_factor = s.value), 4); break;
  default: launch(s);
  }
}

// One that touches what the loop works on.
Step disturbance(const std::vector<Step> &body) {
  Step step = roll(), target = body[dice() % body.size()];
  step.kind = dice() % 2 ? POKE + dice() % (KINDS - POKE) : dice() % KINDS;
  step.to = dice() % 2 ? target.from : target.to;
  if (step.from == step.to) step.from = (step.to + 1) % ARRAYS;
  return step;
}

int main(int, char **argv) {
  dice.seed(atoi(argv[1]));
  for (int i = 0; i < ON_DEVICE; i++) cudaMalloc(&arrays[i], 4 * N);
  cudaMallocManaged(&arrays[ON_DEVICE], 4 * N);
  cudaMallocHost(&arrays[ON_DEVICE + 1], 4 * N);
  arrays[ON_DEVICE + 2] = (Word *)malloc(4 * N);
  cudaHostRegister(arrays[ON_DEVICE + 2], 4 * N, cudaHostRegisterMapped);
  cudaMemcpyToSymbol(table, arrays, sizeof arrays);
  for (int loop = atoi(argv[2]); loop > 0; loop--) {
    for (int i = 0; i < ARRAYS; i++) {
      for (Word &word : source) word = dice();
      mirrors[i].resize(N);
      perform({UPLOAD, 0, i});
    }
    std::vector<Step> body(1 + dice() % 3);
    for (Step &step : body) step = roll();
    // As a timing loop does, put back what the work consumes.
    if (dice() % 2) body.insert(body.begin(), {int(FILL + dice() % 5), body[0].from, body[0].to});
    for (int turn = 0; turn < 24; turn++)
      for (Step step : body) {
        if (turn > 6 && dice() % (6 * body.size()) == 0) perform(disturbance(body));
        perform(step);
        if (turn > 6) compare(step.to);
      }
    for (int i = 0; i < ARRAYS; i++) compare(i);
  }
  cudaError_t error = cudaGetLastError();
  cudaDeviceReset();
  return error;
}
