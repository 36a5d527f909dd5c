// cuRAND's calls on the host, which fill an array with random numbers. Valid C.
#ifndef CURAND_H_ // sample helpers test for this spelling
#define CURAND_H_

#include "cuda_runtime.h"
#include "library_types.h"

#define CURAND_VER_MAJOR 10
#define CURAND_VER_MINOR 4
#define CURAND_VER_PATCH 0
#define CURAND_VERSION 10400
#define CURANDAPI

typedef enum curandStatus {
  CURAND_STATUS_SUCCESS = 0,
  CURAND_STATUS_VERSION_MISMATCH = 100,
  CURAND_STATUS_NOT_INITIALIZED = 101,
  CURAND_STATUS_ALLOCATION_FAILED = 102,
  CURAND_STATUS_TYPE_ERROR = 103,
  CURAND_STATUS_OUT_OF_RANGE = 104,
  CURAND_STATUS_LENGTH_NOT_MULTIPLE = 105,
  CURAND_STATUS_DOUBLE_PRECISION_REQUIRED = 106,
  CURAND_STATUS_LAUNCH_FAILURE = 201,
  CURAND_STATUS_PREEXISTING_FAILURE = 202,
  CURAND_STATUS_INITIALIZATION_FAILED = 203,
  CURAND_STATUS_ARCH_MISMATCH = 204,
  CURAND_STATUS_INTERNAL_ERROR = 999
} curandStatus_t;

typedef enum curandRngType {
  CURAND_RNG_TEST = 0,
  CURAND_RNG_PSEUDO_DEFAULT = 100,
  CURAND_RNG_PSEUDO_XORWOW = 101,
  CURAND_RNG_PSEUDO_MRG32K3A = 121,
  CURAND_RNG_PSEUDO_MTGP32 = 141,
  CURAND_RNG_PSEUDO_MT19937 = 142,
  CURAND_RNG_PSEUDO_PHILOX4_32_10 = 161,
  CURAND_RNG_QUASI_DEFAULT = 200,
  CURAND_RNG_QUASI_SOBOL32 = 201,
  CURAND_RNG_QUASI_SCRAMBLED_SOBOL32 = 202,
  CURAND_RNG_QUASI_SOBOL64 = 203,
  CURAND_RNG_QUASI_SCRAMBLED_SOBOL64 = 204
} curandRngType_t;

typedef enum curandOrdering {
  CURAND_ORDERING_PSEUDO_BEST = 100,
  CURAND_ORDERING_PSEUDO_DEFAULT = 101,
  CURAND_ORDERING_PSEUDO_SEEDED = 102,
  CURAND_ORDERING_PSEUDO_LEGACY = 103,
  CURAND_ORDERING_PSEUDO_DYNAMIC = 104,
  CURAND_ORDERING_QUASI_DEFAULT = 201
} curandOrdering_t;

typedef enum curandDirectionVectorSet {
  CURAND_DIRECTION_VECTORS_32_JOEKUO6 = 101,
  CURAND_SCRAMBLED_DIRECTION_VECTORS_32_JOEKUO6 = 102,
  CURAND_DIRECTION_VECTORS_64_JOEKUO6 = 103,
  CURAND_SCRAMBLED_DIRECTION_VECTORS_64_JOEKUO6 = 104
} curandDirectionVectorSet_t;

typedef unsigned int curandDirectionVectors32_t[32];
typedef unsigned long long curandDirectionVectors64_t[64];
typedef struct curandGenerator_st *curandGenerator_t;
typedef struct curandDiscreteDistribution_st *curandDiscreteDistribution_t;

#ifdef __cplusplus
extern "C" {
#endif
#define WARPLAB_CALL WARPLAB_API curandStatus_t

WARPLAB_CALL curandGetVersion(int *version);
WARPLAB_CALL curandGetProperty(libraryPropertyType type, int *value);

WARPLAB_CALL curandCreateGenerator(curandGenerator_t *generator, curandRngType_t rng_type);
WARPLAB_CALL curandCreateGeneratorHost(curandGenerator_t *generator, curandRngType_t rng_type);
WARPLAB_CALL curandDestroyGenerator(curandGenerator_t generator);
WARPLAB_CALL curandSetStream(curandGenerator_t generator, cudaStream_t stream);
WARPLAB_CALL curandSetPseudoRandomGeneratorSeed(curandGenerator_t generator,
                                                unsigned long long seed);
WARPLAB_CALL curandSetGeneratorOffset(curandGenerator_t generator, unsigned long long offset);
WARPLAB_CALL curandSetGeneratorOrdering(curandGenerator_t generator, curandOrdering_t order);
WARPLAB_CALL curandSetQuasiRandomGeneratorDimensions(curandGenerator_t generator,
                                                     unsigned int num_dimensions);
WARPLAB_CALL curandGenerateSeeds(curandGenerator_t generator);

WARPLAB_CALL curandGenerate(curandGenerator_t generator, unsigned int *outputPtr, size_t num);
WARPLAB_CALL curandGenerateLongLong(curandGenerator_t generator, unsigned long long *outputPtr,
                                    size_t num);
WARPLAB_CALL curandGenerateUniform(curandGenerator_t generator, float *outputPtr, size_t num);
WARPLAB_CALL curandGenerateUniformDouble(curandGenerator_t generator, double *outputPtr,
                                         size_t num);
WARPLAB_CALL curandGenerateNormal(curandGenerator_t generator, float *outputPtr, size_t n,
                                  float mean, float stddev);
WARPLAB_CALL curandGenerateNormalDouble(curandGenerator_t generator, double *outputPtr, size_t n,
                                        double mean, double stddev);
WARPLAB_CALL curandGenerateLogNormal(curandGenerator_t generator, float *outputPtr, size_t n,
                                     float mean, float stddev);
WARPLAB_CALL curandGenerateLogNormalDouble(curandGenerator_t generator, double *outputPtr, size_t n,
                                           double mean, double stddev);
WARPLAB_CALL curandGeneratePoisson(curandGenerator_t generator, unsigned int *outputPtr, size_t n,
                                   double lambda);

// Tables for the functions of curand_kernel.h.
WARPLAB_CALL curandCreatePoissonDistribution(double lambda,
                                             curandDiscreteDistribution_t *discrete_distribution);
WARPLAB_CALL curandDestroyDistribution(curandDiscreteDistribution_t discrete_distribution);
WARPLAB_CALL curandGetDirectionVectors32(curandDirectionVectors32_t *vectors[],
                                         curandDirectionVectorSet_t set);
WARPLAB_CALL curandGetDirectionVectors64(curandDirectionVectors64_t *vectors[],
                                         curandDirectionVectorSet_t set);
WARPLAB_CALL curandGetScrambleConstants32(unsigned int **constants);
WARPLAB_CALL curandGetScrambleConstants64(unsigned long long **constants);

#undef WARPLAB_CALL
#ifdef __cplusplus
}
#endif

#endif
