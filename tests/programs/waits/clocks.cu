// Prints what a kernel's clocks, the events and the host's polls say of the same stretches of time.
#include <unistd.h>

#include <cstdio>

__device__ unsigned long long timer() {
  unsigned long long ns;
  asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(ns));
  return ns;
}

__global__ void by_clock64(long long cycles) {
  for (long long start = clock64(); clock64() - start < cycles;) continue;
}
__global__ void by_clock(long long cycles) {
  for (unsigned start = clock(); (unsigned)clock() - start < cycles;) continue;
}
__global__ void by_timer(long long ns) {
  for (unsigned long long end = timer() + ns; timer() < end;) continue;
}
__global__ void by_sleeping(long long ns) {
  for (long long slept = 0; slept < ns; slept += 500000) __nanosleep(500000);
}
__global__ void chain(long long *cycles, float *x, int steps) {
  float v = *x;
  long long start = clock64();
  for (int k = 0; k < steps; k++) v = v * 0.999f + 1;
  *x = v;
  *cycles = clock64() - start;
}

template <typename Work> static void time(const char *name, Work work) {
  cudaEvent_t start, stop;
  float ms;
  long polls = 0;
  cudaEventCreate(&start), cudaEventCreate(&stop);
  cudaEventRecord(start), work(), cudaEventRecord(stop);
  while (cudaEventQuery(stop) == cudaErrorNotReady) polls++;
  cudaEventElapsedTime(&ms, start, stop);
  printf("%s %f\n%s_polls %ld\n", name, ms, name, polls);
}

int main() {
  int khz;
  long long *cycles;
  cudaDeviceGetAttribute(&khz, cudaDevAttrClockRate, 0);
  cudaMallocManaged(&cycles, 2 * sizeof *cycles);
  cycles[1] = 0;
  time("clock64", [&] { by_clock64<<<8, 64>>>(1000LL * khz); });
  time("clock", [&] { by_clock<<<1, 1>>>(1000LL * khz); });
  time("timer", [] { by_timer<<<1, 1>>>(1000000000); });
  time("sleep", [] { by_sleeping<<<1, 1>>>(1000000000); });
  time("chain", [&] { chain<<<1, 1>>>(cycles, (float *)(cycles + 1), 100000); });
  printf("chain_by_itself %f\n", (double)*cycles / khz);
  by_timer<<<1, 1>>>(20000000);
  printf("at_once %d\n", cudaStreamQuery(0));
  usleep(40000);
  printf("later %d\nlast_error %d\n", cudaStreamQuery(0), cudaGetLastError());
  cudaFree(cycles);
}
