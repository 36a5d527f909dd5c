// Prints what the tensor cores and the conversion to TF32 give for seeded operands of several
// kinds: a few results in full, and a hash of all. The expected output comes from an H100.
#include <cuda_runtime.h>
#include <stdio.h>

enum { WARPS = 64, THREADS = WARPS * 32, INPUTS = 10, OUTPUTS = 9 };

__global__ void multiply(const unsigned *inputs, unsigned *outputs) {
  int thread = blockIdx.x * blockDim.x + threadIdx.x;
  const unsigned *in = inputs + thread * INPUTS;
  float c[4], d[8];
  for (int i = 0; i < 4; i++) c[i] = __uint_as_float(in[6 + i]);
  asm("mma.sync.aligned.m16n8k8.row.col.f32.tf32.tf32.f32 {%0, %1, %2, %3}, {%4, %5, %6, %7}, "
      "{%8, %9}, {%10, %11, %12, %13};"
      : "=f"(d[0]), "=f"(d[1]), "=f"(d[2]), "=f"(d[3])
      : "r"(in[0]), "r"(in[1]), "r"(in[2]), "r"(in[3]), "r"(in[4]), "r"(in[5]), "f"(c[0]),
        "f"(c[1]), "f"(c[2]), "f"(c[3]));
  asm("mma.sync.aligned.m16n8k4.row.col.f32.tf32.tf32.f32 {%0, %1, %2, %3}, {%4, %5}, {%6}, "
      "{%7, %8, %9, %10};"
      : "=f"(d[4]), "=f"(d[5]), "=f"(d[6]), "=f"(d[7])
      : "r"(in[0]), "r"(in[1]), "r"(in[4]), "f"(c[0]), "f"(c[1]), "f"(c[2]), "f"(c[3]));
  unsigned *out = outputs + thread * OUTPUTS;
  for (int i = 0; i < 8; i++) out[i] = __float_as_uint(d[i]);
  asm("cvt.rna.tf32.f32 %0, %1;" : "=r"(out[8]) : "f"(c[0]));
}

static unsigned draw() {
  static unsigned long long state = 1;
  state = state * 6364136223846793005ULL + 1442695040888963407ULL;
  return (unsigned)(state >> 32);
}

// The biased exponents of the factors, and of the addends, lie in [lowest, lowest + spread).
struct Kind {
  const char *name;
  unsigned factor_lowest, factor_spread, addend_lowest, addend_spread;
  unsigned zeros, specials; // out of 64
};

static unsigned operand(const Kind &kind, bool is_addend) {
  static const unsigned specials[] = {0x7f800000, 0x7fc00000, 0x7f800001, 0x7fffffff,
                                      0x7f7fffff, 0x00000001, 0x3f801000, 0x3f803000};
  unsigned sign = draw() & 0x80000000, choice = draw() % 64;
  if (choice < kind.zeros) return sign;
  if (choice < kind.zeros + kind.specials) return sign | specials[draw() % 8];
  unsigned exponent = is_addend ? kind.addend_lowest + draw() % kind.addend_spread
                                : kind.factor_lowest + draw() % kind.factor_spread;
  return sign | exponent << 23 | draw() >> 9;
}

int main() {
  static const Kind kinds[] = {
      {"alike", 126, 2, 126, 2, 0, 0},       {"spread", 112, 30, 100, 60, 0, 0},
      {"large sums", 120, 8, 130, 20, 0, 0}, {"sparse", 90, 30, 60, 60, 40, 0},
      {"underflow", 50, 14, 0, 2, 24, 0},    {"subnormal", 0, 180, 0, 20, 40, 0},
      {"overflow", 188, 4, 250, 5, 8, 0},    {"special", 120, 14, 120, 14, 8, 4},
      {"zeros", 126, 2, 126, 2, 60, 0},      {"anything", 0, 256, 0, 256, 16, 0}};
  static unsigned inputs[THREADS * INPUTS], outputs[THREADS * OUTPUTS];
  unsigned *in, *out;
  cudaMalloc(&in, sizeof inputs);
  cudaMalloc(&out, sizeof outputs);
  for (const Kind &kind : kinds) {
    for (int i = 0; i < THREADS * INPUTS; i++) inputs[i] = operand(kind, i % INPUTS >= 6);
    cudaMemcpy(in, inputs, sizeof inputs, cudaMemcpyHostToDevice);
    multiply<<<WARPS / 2, 64>>>(in, out);
    cudaMemcpy(outputs, out, sizeof outputs, cudaMemcpyDeviceToHost);
    unsigned hashes[3] = {};
    for (int i = 0; i < THREADS * OUTPUTS; i++) {
      unsigned &hash = hashes[i % OUTPUTS / 4];
      hash = ((hash << 5 | hash >> 27) ^ outputs[i]) * 16777619;
    }
    printf("%-10s k8 %08x hash %08x, k4 %08x hash %08x, cvt %08x hash %08x\n", kind.name,
           outputs[0], hashes[0], outputs[4], hashes[1], outputs[8], hashes[2]);
  }
  cudaFree(in);
  cudaFree(out);
}
