// One warp per launch, for each width of access and arrangement of lanes, and then kernels whose
// neighbouring loads the card's assembler may merge. Prints the name of each launch.
#include <cstdio>

#include <functional>

constexpr int SLOTS = 1056, IDLE = -1;
__constant__ int slot_of_lane[32];

template <class T> __global__ void touch(const T *in, T *out) {
  __shared__ T tile[SLOTS];
  int slot = slot_of_lane[threadIdx.x];
  if (slot != IDLE) tile[slot] = in[slot];
  __syncthreads();
  if (slot != IDLE) out[slot] = tile[slot];
}

// Thread t sums COUNT neighbours, from STEP * t + FIRST on.
template <int COUNT, int STEP, int FIRST> __global__ void neighbours(const float *in, float *out) {
  __shared__ float tile[160];
  for (int i = 0; i < 5; i++) tile[threadIdx.x + 32 * i] = in[threadIdx.x + 32 * i];
  __syncthreads();
  float sum = 0;
  for (int i = 0; i < COUNT; i++) sum += tile[STEP * threadIdx.x + FIRST + i];
  out[threadIdx.x] = sum;
}

static unsigned scramble(unsigned x) {
  x = (x ^ x >> 16) * 0x45d9f3bu;
  x = (x ^ x >> 16) * 0x45d9f3bu;
  return x ^ x >> 16;
}

static const struct {
  const char *name;
  std::function<int(int)> slot;
} patterns[] = {
    {"unit", [](int l) { return l; }},
    {"offset_1", [](int l) { return l + 1; }},
    {"reversed", [](int l) { return 31 - l; }},
    {"stride_2", [](int l) { return 2 * l; }},
    {"stride_3", [](int l) { return 3 * l; }},
    {"stride_4", [](int l) { return 4 * l; }},
    {"stride_16", [](int l) { return 16 * l; }},
    {"stride_32", [](int l) { return 32 * l; }},
    {"stride_33", [](int l) { return 33 * l; }},
    {"broadcast", [](int) { return 5; }},
    {"pairs", [](int l) { return l / 2; }},
    {"pairs_two_apart", [](int l) { return l / 4 * 2 + l % 2; }},
    {"pairs_mixed", [](int l) { return l < 16 ? l / 2 : l / 4 * 2 + l % 2; }},
    {"pairs_strided", [](int l) { return l / 2 * 2; }},
    {"quads", [](int l) { return l / 4; }},
    {"eights", [](int l) { return l / 8; }},
    {"halves", [](int l) { return l / 16; }},
    {"halves_one_bank", [](int l) { return l / 16 * 128; }},
    {"modulo_2", [](int l) { return l % 2; }},
    {"modulo_4", [](int l) { return l % 4; }},
    {"modulo_8", [](int l) { return l % 8; }},
    {"modulo_16", [](int l) { return l % 16; }},
    {"two_rows", [](int l) { return l / 16 * 128 + l % 16; }},
    {"two_padded_rows", [](int l) { return l / 16 * 17 + l % 16; }},
    {"two_columns", [](int l) { return l % 16 * 16 + l / 16; }},
    {"one_lane", [](int l) { return l == 3 ? l : IDLE; }},
    {"first_2", [](int l) { return l < 2 ? l : IDLE; }},
    {"first_4", [](int l) { return l < 4 ? l : IDLE; }},
    {"first_8", [](int l) { return l < 8 ? l : IDLE; }},
    {"first_16", [](int l) { return l < 16 ? l : IDLE; }},
    {"first_20", [](int l) { return l < 20 ? l : IDLE; }},
    {"last_16", [](int l) { return l >= 16 ? l : IDLE; }},
    {"first_8_one_bank", [](int l) { return l < 8 ? 128 * l : IDLE; }},
    {"even_lanes", [](int l) { return l % 2 ? IDLE : l; }},
    {"even_lanes_packed", [](int l) { return l % 2 ? IDLE : l / 2; }},
    {"every_8th", [](int l) { return l % 8 ? IDLE : l / 8; }},
    {"random_in_16", [](int l) { return int(scramble(l) % 16); }},
    {"random_in_64", [](int l) { return int(scramble(l + 32) % 64); }},
    {"random_in_1024", [](int l) { return int(scramble(l + 64) % 1024); }},
    {"random_some_idle",
     [](int l) { return scramble(l) % 3 ? int(scramble(l + 96) % 256) : IDLE; }},
};

template <class T> void run_patterns(const void *in, void *out) {
  for (const auto &pattern : patterns) {
    int slots[32];
    for (int lane = 0; lane < 32; lane++) slots[lane] = pattern.slot(lane);
    cudaMemcpyToSymbol(slot_of_lane, slots, sizeof slots);
    touch<<<1, 32>>>((const T *)in, (T *)out);
    printf("%s_%zu\n", pattern.name, sizeof(T));
  }
}

template <int COUNT, int STEP, int FIRST> void run_neighbours(const float *in, float *out) {
  neighbours<COUNT, STEP, FIRST><<<1, 32>>>(in, out);
  printf("neighbours_%d_step_%d_from_%d\n", COUNT, STEP, FIRST);
}

int main() {
  float *in, *out;
  cudaMalloc(&in, SLOTS * sizeof(float4));
  cudaMalloc(&out, SLOTS * sizeof(float4));
  cudaMemset(in, 0, SLOTS * sizeof(float4));
  run_patterns<char>(in, out);
  run_patterns<short>(in, out);
  run_patterns<float>(in, out);
  run_patterns<double>(in, out);
  run_patterns<float4>(in, out);
  run_neighbours<2, 2, 0>(in, out);
  run_neighbours<2, 2, 1>(in, out);
  run_neighbours<2, 4, 0>(in, out);
  run_neighbours<3, 1, 0>(in, out);
  run_neighbours<3, 3, 0>(in, out);
  run_neighbours<3, 4, 0>(in, out);
  run_neighbours<4, 4, 0>(in, out);
  run_neighbours<4, 1, 0>(in, out);
  run_neighbours<8, 0, 0>(in, out);
  run_neighbours<8, 0, 1>(in, out);
  cudaFree(in);
  cudaFree(out);
  return cudaDeviceSynchronize() != cudaSuccess;
}
