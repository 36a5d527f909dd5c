// Calls of every kind, the device's heap, and initialized variables that hold addresses.
#include <new>

#include "forms.h"

struct Odd {
  char tag;
  short count;
  double weight;
  char name[5];
};

struct Big {
  int cells[19];
};

__device__ __noinline__ int narrow(signed char a, u8 b, short c, bool d) { return d ? a * b : c; }
__device__ __noinline__ signed char narrow_result(int a) { return (signed char)(a * 3); }
__device__ __noinline__ float4 rotate(float4 v) { return make_float4(v.y, v.z, v.w, v.x); }
__device__ __noinline__ uchar3 swizzle(uchar3 v) { return make_uchar3(v.z, v.x, v.y); }
__device__ __noinline__ void increase(int &total, const int *by) { total += *by; }

__device__ __noinline__ Odd change(Odd odd, int index) {
  odd.name[index] += odd.tag;
  odd.weight += odd.count;
  return odd;
}

__device__ __noinline__ Big reverse(Big big, int first) {
  Big result;
  for (int i = 0; i < 19; i++) result.cells[i] = big.cells[(first + 19 - i) % 19];
  return result;
}

__device__ __noinline__ u32 fibonacci(u32 n) {
  return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2);
}

__device__ __noinline__ u32 odd_step(u32 n);
__device__ __noinline__ u32 even_step(u32 n) { return n ? odd_step(n - 1) * 3 + 1 : 0; }
__device__ __noinline__ u32 odd_step(u32 n) { return n ? even_step(n - 1) * 5 ^ n : 1; }

// Every level has an array in local memory, and reads its caller's.
__device__ __noinline__ u32 nest(const u32 *outer, u32 depth) {
  u32 inner[4];
  for (u32 i = 0; i < 4; i++) inner[i] = outer[(i + depth) % 4] * 7 + i;
  return depth ? nest(inner, depth - 1) + inner[depth % 4] : inner[1];
}

__device__ __noinline__ u32 neighbours_value(u32 value) {
  __shared__ u32 cells[BLOCK];
  cells[threadIdx.x] = value;
  __syncthreads();
  value = cells[(threadIdx.x + 40) % BLOCK];
  __syncthreads();
  return __shfl_xor_sync(0xffffffff, value, 3);
}

using Step = u32 (*)(u32);
__device__ u32 twice(u32 n) { return 2 * n; }
__device__ Step steps[] = {twice, fibonacci, even_step, odd_step};

__device__ int primes[] = {2, 3, 5, 7, 11};
__device__ int *prime_pointers[] = {&primes[4], primes, &primes[2]};
__device__ const char *words[] = {"zero", "one", "three"};
__constant__ Odd constant_odds[] = {{'a', -2, 0.5, "abcd"}, {'b', 300, -1e100, "wx"}};

struct Shape {
  __device__ virtual u32 area() const = 0;
  __device__ virtual ~Shape() {}
};

struct Square : Shape {
  u32 side;
  __device__ explicit Square(u32 side) : side(side) {}
  __device__ u32 area() const override { return side * side; }
};

struct Label {
  u32 *destroyed;
  __device__ explicit Label(u32 *destroyed) : destroyed(destroyed) {}
  __device__ virtual ~Label() { *destroyed += 1000; }
};

struct Strip : Label, Shape {
  u32 length;
  __device__ Strip(u32 length, u32 *destroyed) : Label(destroyed), length(length) {}
  __device__ u32 area() const override { return length; }
};

__device__ u32 use_virtual(u32 n) {
  u32 total = 0;
  Shape *shape = n % 2 ? static_cast<Shape *>(new Square(n)) : new Strip(n, &total);
  total += shape->area();
  delete shape;
  return total;
}

__device__ u32 use_placement(u32 n) {
  alignas(Square) char room[sizeof(Square)];
  Shape *shape = new (room) Square(n);
  return shape->area();
}

__device__ u32 use_heap(u32 bytes, u32 seed) {
  u8 *first = (u8 *)malloc(bytes), *second = new u8[bytes + 3]();
  memset(first, seed, bytes);
  first[seed % bytes] = 1;
  memcpy(second + 1, first, bytes);
  u32 hash = size_t(first) % 16;
  for (u32 i = 0; i < bytes + 3; i++) hash = hash * 31 + second[i];
  free(first);
  free(nullptr);
  delete[] second;
  return hash;
}

__device__ bool heap_runs_out(size_t bytes) {
  void *volatile memory = malloc(bytes);
  return memory == nullptr;
}

__device__ u32 use_switch(u32 n, u32 x) {
  switch (n) {
  case 0: return x * x;
  case 1: x += 9; [[fallthrough]];
  case 2: return x ^ 0x55;
  case 3: return fibonacci(x % 5);
  case 4: return __popc(x);
  case 5: return x / 3;
  case 6: return __brev(x);
  case 9: return x << 7;
  default: return ~x;
  }
}

// clang-format off
GROUP(Together) { VALUE(neighbours_value(o.wide)) }

GROUP(Calls) {
  ON_DEVICE(Odd odd = change({char(o.a), short(o.b), double(o.n), "abcd"}, o.m % 5);
            Big big; for (int i = 0; i < 19; i++) big.cells[i] = int(o.wide >> i);
            u32 seeds[] = {o.n, o.m, 3, 4}; int total = o.n % 100;)
  VALUE(narrow(o.a, o.b, o.c, o.n % 2)) VALUE(int(narrow_result(o.m % 1000)))
  VALUE(rotate(make_float4(1, 2, o.n, o.m)).z) VALUE(swizzle(make_uchar3(o.a, o.b, o.c)))
  VALUE((increase(total, &primes[o.m % 5]), total))
  VALUE(odd.weight) VALUE(odd.name[o.n % 5]) VALUE(odd.count) VALUE(reverse(big, o.n % 19).cells[o.m % 19])
  VALUE(fibonacci(o.n % 9)) VALUE(even_step(o.n % 12)) VALUE(nest(seeds, o.m % 6))
  VALUE(steps[o.n % 4](o.m % 8)) VALUE(steps[o.n % 4] == twice)
  VALUE(*prime_pointers[o.n % 3]) VALUE(words[o.n % 3][o.m % 4])
  VALUE(change(constant_odds[o.n % 2], 1).weight) VALUE(constant_odds[o.n % 2].name[o.m % 5])
  VALUE(use_virtual(o.n)) VALUE(use_placement(o.n)) VALUE(use_heap(1 + o.n % 70, o.m))
  VALUE(heap_runs_out(1ull << 40)) VALUE(use_switch(o.n % 11, o.b))
}
// clang-format on

__global__ void take_parameters(char a, Odd odd, short b, Big big, double c, bool d, float4 e,
                                int index) {
  big.cells[index + 1] += a;
  printf("parameters: %d %c %d %g %s %d %d %d %g %d %g\n", a, odd.tag, odd.count, odd.weight,
         odd.name, b, big.cells[index], big.cells[index + 1], c, d, e.w);
}

__device__ __noinline__ int read_cell(const Big &big, int index) { return big.cells[index]; }

__global__ void take_grid_constant(const __grid_constant__ Big big, int index) {
  printf("grid constant: %d\n", read_cell(big, index));
}

__device__ __noinline__ void leave_if(bool leaving) {
  if (leaving) asm volatile("exit;");
}

__global__ void exit_from_a_call() {
  leave_if(threadIdx.x != 37);
  printf("still here: %d\n", threadIdx.x);
}

int main() {
  cudaDeviceSetLimit(cudaLimitStackSize, 8192);
  PRINT(Together, INT32);
  PRINT(Calls, INT32);

  Big big = {{1, 2, 3, 4, 5, 6, 7}};
  take_parameters<<<1, 1>>>(-3, {'t', -9, 2.5, "name"}, -300, big, 1e-5, true, {1, 2, 3, 4}, 4);
  take_grid_constant<<<1, 1>>>(big, 6);
  exit_from_a_call<<<1, 64>>>();
  printf("%s\n", cudaGetErrorName(cudaDeviceSynchronize()));
}
