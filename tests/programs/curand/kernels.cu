// Every function of curand_kernel.h, for each generator, at small and huge subsequences and
// offsets.
#include <curand_kernel.h>

#include "show.h"

const int THREADS = 128, ROOM = 8;
typedef unsigned long long Count;

static double *results, seen[THREADS * ROOM];

// A thread's last number tells how many integers it took before.
template <class State, class Draw> __global__ void draw_pseudo(double *results, Draw draw) {
  Count i = threadIdx.x, wild = i * 0x9e3779b97f4a7c15;
  State state;
  curand_init(i < 64    ? 1234
              : i == 64 ? 0
                        : wild,
              i < 80 ? i : wild * 77 >> (13 + i % 51), i < 96 ? i % 4 : wild * 99 >> i % 61,
              &state);
  double *own = results + i * ROOM;
  for (int k = 0; k < ROOM; k++) own[k] = 0;
  draw(&state, own);
  own[ROOM - 1] = curand_uniform(&state);
}

template <class State, class Word, class Draw>
__global__ void draw_quasi(double *results, Word *directions, Draw draw) {
  State state;
  curand_init(directions + threadIdx.x * 8 * sizeof(Word), threadIdx.x * 1234567, &state);
  for (int k = 0; k < ROOM; k++) results[threadIdx.x * ROOM + k] = draw(&state);
}

static void show(const char *generator, const char *call, bool is_exact) {
  char name[200];
  snprintf(name, sizeof name, "%s %.60s", generator, call);
  cudaMemcpy(seen, results, sizeof seen, cudaMemcpyDeviceToHost);
  (is_exact ? show_exactly<double> : show_roughly<double>)(name, seen, THREADS * ROOM);
}

__device__ void put(double *p, double value) { p[0] = value; }
template <class Pair> __device__ void put2(double *p, Pair v) { p[0] = v.x, p[1] = v.y; }
template <class Four> __device__ void put4(double *p, Four v) {
  put2(p, v), p[2] = v.z, p[3] = v.w;
}

#define RUN(is_exact, ...)                                                                         \
  draw_pseudo<State>                                                                               \
      <<<1, THREADS>>>(results, [=] __device__(State * s, double *p) { __VA_ARGS__; });            \
  show(name, #__VA_ARGS__, is_exact)
#define EACH(is_exact, call) RUN(is_exact, for (int k = 0; k < 5; k++) p[k] = call)

template <class State> void try_pseudo(const char *name) {
  printf("%s has %zu bytes\n", name, sizeof(State));
  EACH(true, curand(s));
  EACH(true, curand_uniform(s));
  EACH(true, curand_uniform_double(s));
  RUN(true, skipahead(0x123456789abcdefULL, s), p[0] = curand(s), skipahead_sequence(70001ULL, s));
  EACH(false, k % 2 ? curand_normal(s) : curand_normal_double(s));
  EACH(false, curand_log_normal(s, 0.1f * k, 0.25f));
  EACH(false, k == 1 ? curand_normal_double(s) : curand_log_normal_double(s, 0.1 * k, 0.25));
  RUN(false, put2(p, curand_normal2(s)), put2(p + 2, curand_normal2_double(s)));
  RUN(false, put2(p, curand_log_normal2(s, 1, .5f)),
      put2(p + 2, curand_log_normal2_double(s, 1, .5)));
  RUN(false, p[0] = curand_normal(s), skipahead(3ULL, s), p[1] = curand_normal(s));
  for (double lambda : {0.5, 30.0, 64.0, 300.0, 4001.0}) {
    EACH(true, curand_poisson(s, lambda));
  }
  for (double lambda : {0.5, 30.0, 1000.0, 1999.0, 2000.0, 2001.0, 3000.0}) {
    curandDiscreteDistribution_t table;
    curandCreatePoissonDistribution(lambda, &table);
    EACH(true, curand_discrete(s, table));
    curandDestroyDistribution(table);
  }
}

void try_fours(const char *name) {
  typedef curandStatePhilox4_32_10_t State;
  RUN(true, put4(p, curand4(s)), put2(p + 4, curand_uniform2_double(s)));
  RUN(true, put4(p, curand_uniform4(s)), put4(p + 3, curand_uniform4_double(s)));
  RUN(false, put4(p, curand_normal4(s)), put4(p + 3, curand_normal4_double(s)));
  RUN(false, put4(p, curand_log_normal4(s, 1, .5f)),
      put4(p + 3, curand_log_normal4_double(s, 1, .5)));
  for (double lambda : {4.0, 100.0, 5000.0}) {
    RUN(true, put4(p, curand_poisson4(s, lambda)));
  }
  for (double lambda : {4.0, 5000.0}) {
    curandDiscreteDistribution_t table;
    curandCreatePoissonDistribution(lambda, &table);
    RUN(true, put4(p, curand_discrete4(s, table)));
    curandDestroyDistribution(table);
  }
}

#define QUASI(is_exact, ...)                                                                       \
  draw_quasi<State><<<1, THREADS>>>(results, directions,                                           \
                                    [] __device__(State * s) { return (double)(__VA_ARGS__); });   \
  show(name, #__VA_ARGS__, is_exact)

template <class State, class Word> void try_quasi(const char *name, Word *all) {
  const size_t bits = 8 * sizeof(Word), bytes = THREADS * bits * sizeof(Word);
  show_exactly("directions", all, 20000 * bits);
  Word *directions;
  cudaMalloc(&directions, bytes);
  cudaMemcpy(directions, all, bytes, cudaMemcpyHostToDevice);
  QUASI(true, skipahead((Word)5, s), curand(s));
  QUASI(true, curand_uniform(s));
  QUASI(true, curand_uniform_double(s));
  QUASI(false, curand_normal(s));
  QUASI(false, curand_normal_double(s));
  QUASI(false, curand_log_normal(s, 1, .5f));
  QUASI(false, curand_log_normal_double(s, 1, .5));
  QUASI(true, curand_poisson(s, 20.0));
  cudaFree(directions);
}

int main() {
  cudaMalloc(&results, sizeof seen);
  try_pseudo<curandState>("XORWOW");
  try_pseudo<curandStateMRG32k3a>("MRG32k3a");
  try_pseudo<curandStatePhilox4_32_10_t>("Philox");
  try_fours("Philox");
  curandDirectionVectors32_t *narrow;
  curandDirectionVectors64_t *wide;
  curandGetDirectionVectors32(&narrow, CURAND_DIRECTION_VECTORS_32_JOEKUO6);
  curandGetDirectionVectors64(&wide, CURAND_DIRECTION_VECTORS_64_JOEKUO6);
  try_quasi<curandStateSobol32>("Sobol32", *narrow);
  try_quasi<curandStateSobol64>("Sobol64", *wide);
  return cudaFree(results);
}
