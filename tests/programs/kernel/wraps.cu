// BUG: a square is negative once it has wrapped, though clang would take it not to be.
#include <cstdio>

// clang-format off
extern "C"__global__ void square(int side) {
  // clang-format on
  long long area = side * side; // WARN: int-overflow
  printf("%lld %d\n", area, side * side / 1000000);
}

int main() { square<<<1, 1>>>(62000), cudaDeviceSynchronize(); }
