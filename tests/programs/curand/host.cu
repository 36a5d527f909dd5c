// Series of calls of cuRAND's host API, right and wrong. A script has a letter and a number for
// each call: see `call`.
#include <curand.h>
#include <math.h>
#include <stdlib.h>

#include "show.h"

static double *device, host[700000];

static curandStatus_t call(curandGenerator_t generator, char what, unsigned long long n,
                           void *out) {
  switch (what) {
  case 's': return curandSetPseudoRandomGeneratorSeed(generator, n);
  case 'o': return curandSetGeneratorOffset(generator, n);
  case 'O': return curandSetGeneratorOrdering(generator, (curandOrdering_t)n);
  case 'd': return curandSetQuasiRandomGeneratorDimensions(generator, n);
  case 'S': return curandGenerateSeeds(generator);
  case 'i': return curandGenerate(generator, (unsigned *)out, n);
  case 'I': return curandGenerateLongLong(generator, (unsigned long long *)out, n);
  case 'u': return curandGenerateUniform(generator, (float *)out, n);
  case 'U': return curandGenerateUniformDouble(generator, (double *)out, n);
  case 'n': return curandGenerateNormal(generator, (float *)out, n, 1, 2);
  case 'N': return curandGenerateNormalDouble(generator, (double *)out, n, 1, 2);
  case 'l': return curandGenerateLogNormal(generator, (float *)out, n, 0.5f, 0.25f);
  case 'L': return curandGenerateLogNormalDouble(generator, (double *)out, n, 0.5, 0.25);
  default: {
    double lambda = what == 'p' ? 4 : what == 'q' ? 1500 : what == 'r' ? 30000 : 1e6;
    return curandGeneratePoisson(generator, (unsigned *)out, n, lambda);
  }
  }
}

static void run(curandRngType_t type, const char *script, bool is_on_host = false) {
  curandGenerator_t generator;
  (is_on_host ? curandCreateGeneratorHost : curandCreateGenerator)(&generator, type);
  printf("-- %d%s %s\n", type, is_on_host ? " on the host" : "", script);
  for (char *rest = (char *)script; *rest; rest += *rest == ' ') {
    char what[] = {*rest++, 0};
    unsigned long long n = strtoull(rest, &rest, 10);
    curandStatus_t status = call(generator, *what, n, is_on_host ? host : device);
    if (status) printf("%s%llu: status %d\n", what, n, status);
    if (status || !n || strchr("soOdS", *what)) continue;
    if (!is_on_host) cudaMemcpy(host, device, n * (*what < 'a' ? 8 : 4), cudaMemcpyDeviceToHost);
    const unsigned *integers = (unsigned *)host;
    if (strchr("ipq", *what)) show_exactly(what, integers, n);
    // These are rounded normal numbers, so among very many a few differ by one.
    if (*what == 'r') printf("r: %u %u %u\n", integers[0], integers[1], integers[2]);
    if (*what == 'I') show_exactly(what, (unsigned long long *)host, n);
    if (*what == 'u') show_exactly(what, (float *)host, n);
    if (*what == 'U') show_exactly(what, host, n);
    if (strchr("nl", *what)) show_roughly(what, (float *)host, n);
    if (strchr("NL", *what)) show_roughly(what, host, n);
  }
  curandDestroyGenerator(generator);
}

int main() {
  cudaMalloc(&device, sizeof host);
  for (curandRngType_t type :
       {CURAND_RNG_PSEUDO_DEFAULT, CURAND_RNG_PSEUDO_MRG32K3A, CURAND_RNG_PSEUDO_PHILOX4_32_10}) {
    run(type, "s1234 i3 U10 n10 u300001 N8200 U700000 l10 L10 p8200 i0 q100 n5 i700000");
    run(type, "s1234 u5 n10 U7 N10 p9 i300000", true);
    run(type, "s1234 o12345678901234567 i8200 o5 n10 U300000 o0 i4");
    run(type, "s1234 i10 s1234 i10 s7 i10 i300000 s1234 i10 n10 s7 i10");
    run(type, "s1234 o300010 i10 s7 i10 S0 i10");
    run(type, "s1234 O103 i700000 O100 i10");
    run(type, "s1234 r10 i4 r5 i4 r200000 i300000");
    run(type, "O201 d2 I4 x4 u4");
  }
  for (curandRngType_t type : {CURAND_RNG_QUASI_DEFAULT, CURAND_RNG_QUASI_SOBOL64}) {
    run(type, "i100 I100 d3 u300 U300 u10 n3 N300 o1000000 l300 L300 d20000 u60000");
    run(type, "s1 O100 d0 d20001 d2 u200000", true);
  }
  curandGenerator_t none;
  printf("%d %d %d\n", curandCreateGenerator(&none, (curandRngType_t)7),
         curandGenerate(NULL, (unsigned *)device, 4), curandDestroyGenerator(NULL));
  cudaFree(device);
}
