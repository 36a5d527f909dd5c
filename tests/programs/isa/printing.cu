// The corners of device printf, and then a failed assertion or, given an argument, a trap.
#include <cassert>
#include <cmath>
#include <cstdio>

__constant__ char constant_text[] = "constant";
__device__ char global_text[] = "global";

__global__ void print_formats(int one, double zero, const char *null) {
  printf("no arguments, 100%%\n");
  printf("[%d] [%i] [%u] [%x] [%X] [%o] [%c]\n", -one, 42, -one, 255, 255, 8, 'a' + one);
  printf("[%5d] [%-5d] [%05d] [%+d] [% d] [%.3d] [%8.3d] [%#x] [%#o]\n", one, one, -one, one, one,
         one, -one, 255, 8);
  // NOLINTNEXTLINE(clang-diagnostic-format): the arguments are too wide on purpose
  printf("[%hd] [%hu] [%hx]\n", 70000 * one, -one, -one);
  printf("[%ld] [%lu] [%lld] [%llx] [%d] [%lld]\n", -5000000000L, -1UL, -one * (1LL << 62), -1ULL,
         one, 7LL);
  printf("[%f] [%.2f] [%10.3f] [%-10.1f] [%+.0f] [%#.0f] [%lf]\n", 1.5f, 2.675, 3.14159, 0.25, 2.5,
         3.0, 1e15);
  printf("[%e] [%.2E] [%g] [%G] [%g] [%a] [%.1A]\n", 12345.678, 1e-300, 1e-5, 1e20, 100000.0, 1.0,
         0.3);
  printf("[%f] [%f] [%g] [%5f] [%E]\n", one / zero, -one / zero, -zero, float(zero) / float(zero),
         one / zero);
  printf("[%f] [%f]\n", zero / zero, sqrt(zero - one));
  printf("[%s] [%8s] [%-8s] [%.2s] [%s]\n", "text", "text", "text", "text", "");
  printf("[%s] [%s] [%s]\n", global_text, constant_text, null);
  printf("[%*d] [%-*d] [%*.2f]\n", 6, one, 4, one, -7, 1.5);
  printf("[%p] [%p]\n", (void *)0x1234, null);
  printf("[%d] [%d] [%d] [%f]\n", char(-one), short(-one), one == 1, float(one) / 3);
  printf("[%300d]\n", one);

  char local_text[] = "local";
  local_text[one] = 'O';
  __shared__ char shared_text[4];
  for (int i = 0; i < 4; i++) shared_text[i] = i < 3 ? 'a' + i : 0;
  printf("[%s] [%s]\n", local_text, shared_text);
  printf(one ? "a chosen format %d\n" : "another %d\n", 5);

  int none = printf("half a line, ");
  int three = printf("%d %s %f\n", 1, "two", 3.0);
  printf("returned %d and %d\n", none, three);
}

__global__ void print_from_lanes() {
  if (threadIdx.x % 8 == 1) printf("lane %d\n", threadIdx.x);
}

__global__ void fail(int limit, bool trap) {
  printf("before the end\n");
  if (trap) __trap();
  assert(threadIdx.x < limit);
}

int main(int argc, char **) {
  print_formats<<<1, 1>>>(1, 0, nullptr);
  print_from_lanes<<<1, 32>>>();
  fail<<<1, 1>>>(1, false);
  printf("%s\n", cudaGetErrorName(cudaDeviceSynchronize()));
  fail<<<1, 1>>>(0, argc > 1);
  printf("%s\n", cudaGetErrorName(cudaDeviceSynchronize()));
  printf("%s\n", cudaGetErrorName(cudaDeviceSynchronize()));
}
