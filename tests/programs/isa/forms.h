// Runs a group of instruction forms on every case of operands.h, and prints a row for each form:
// its name, a checksum of all its results, and two of them. To find which case differs from a card,
// set ISA_CASES to a form's name, or to "all", on both: each case is then printed too.
#pragma once

#include <cstdio>
#include <cstdlib>

#include "operands.h"

const int BLOCK = 128;

// A group's body runs twice: on the host, where a row only records its name, and on the device,
// where it records its value.
struct Rows {
  const char **names;
  u64 *values;
};

#define GROUP(name)                                                                                \
  struct name {                                                                                    \
    static __host__ __device__ void run(const Operands &o, Rows &rows);                            \
  };                                                                                               \
  __host__ __device__ void name::run(const Operands &o, Rows &rows)

#ifdef __CUDA_ARCH__
#define ROW(name, ...) *rows.values = bits_of(__VA_ARGS__), rows.values += CASES;
#define ON_DEVICE(...) __VA_ARGS__
#else
#define ROW(name, ...) *rows.names++ = name;
#define ON_DEVICE(...)
#endif

// A row for a C++ expression.
#define VALUE(...) ROW(#__VA_ARGS__, __VA_ARGS__)

#define REGISTER_16 "h"
#define REGISTER_32 "r"
#define REGISTER_64 "l"

// A row for some PTX, whose result has D bits and whose operands have W. In the text %0 is the
// result, and %1 to %6 are a, b, c, n, m and wide. It may use the predicates p and q, and the
// registers x and y of W bits.
#define PTX(D, W, name, text)                                                                      \
  {                                                                                                \
    ON_DEVICE(u##D d; asm volatile("{ .reg .pred p, q; .reg .b" #W " x, y; " text " }"             \
                                   : "=" REGISTER_##D(d)                                           \
                                   : REGISTER_##W(u##W(o.a)), REGISTER_##W(u##W(o.b)),             \
                                     REGISTER_##W(u##W(o.c)), "r"(o.n), "r"(o.m), "l"(o.wide));)   \
    ROW(name, d)                                                                                   \
  }

#define UNARY(D, W, form) PTX(D, W, form, form " %0, %1;")
#define BINARY(D, W, form) PTX(D, W, form, form " %0, %1, %2;")
#define TERNARY(D, W, form) PTX(D, W, form, form " %0, %1, %2, %3;")

template <class Group> __global__ void run_group(const Operands *cases, u64 *values) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  Operands o = cases[i];
  Rows rows = {nullptr, values + i};
  Group::run(o, rows);
}

inline void print_row(const char *name, const std::vector<Operands> &cases, const u64 *values) {
  u64 sum = 0;
  for (int i = 0; i < CASES; i++) sum = scramble(sum + values[i] + 1);
  printf("%s: %08x (%llx %llx)\n", name, u32(sum), values[CASES / 3], values[CASES - 2]);

  const char *wanted = getenv("ISA_CASES");
  if (!wanted || (strcmp(wanted, "all") != 0 && strcmp(wanted, name) != 0)) return;
  for (int i = 0; i < CASES; i++) {
    const Operands &o = cases[i];
    printf("  %llx from a=%llx b=%llx c=%llx n=%x m=%x\n", values[i], o.a, o.b, o.c, o.n, o.m);
  }
}

inline void print_group(void (*name_rows)(const Operands &, Rows &),
                        void (*kernel)(const Operands *, u64 *), Kind kind) {
  std::vector<Operands> cases = make_cases(kind);
  const char *names[1000];
  Rows rows = {names, nullptr};
  name_rows(cases[0], rows);
  std::vector<u64> values((rows.names - names) * CASES);

  Operands *device_cases;
  u64 *device_values;
  cudaMalloc(&device_cases, CASES * sizeof(Operands));
  cudaMalloc(&device_values, values.size() * sizeof(u64));
  cudaMemcpy(device_cases, cases.data(), CASES * sizeof(Operands), cudaMemcpyHostToDevice);
  kernel<<<CASES / BLOCK, BLOCK>>>(device_cases, device_values);
  cudaError_t status =
      cudaMemcpy(values.data(), device_values, values.size() * sizeof(u64), cudaMemcpyDeviceToHost);
  cudaFree(device_cases);
  cudaFree(device_values);

  if (status != cudaSuccess) printf("%s and after: %s\n", names[0], cudaGetErrorName(status));
  for (int row = 0; names + row < rows.names; row++)
    print_row(names[row], cases, &values[row * CASES]);
}

#define PRINT(Group, kind) print_group(Group::run, run_group<Group>, kind)
