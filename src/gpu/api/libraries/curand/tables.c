// The calls that need no generator: the version, and the tables that kernels draw from.
#include "gpu/api/libraries/curand/generator.h"

curandStatus_t curandGetVersion(int *version) {
  if (version) *version = CURAND_VERSION;
  return CURAND_STATUS_SUCCESS;
}

curandStatus_t curandGetProperty(libraryPropertyType type, int *value) {
  API_QUERY;
  const int parts[] = {CURAND_VER_MAJOR, CURAND_VER_MINOR, CURAND_VER_PATCH};
  if (!value || (unsigned)type >= COUNT_OF(parts))
    return library_fail(STATUS(CURAND_STATUS_OUT_OF_RANGE), NULL,
                        "there is no such property, or the pointer for it is null");
  *value = parts[type];
  return CURAND_STATUS_SUCCESS;
}

bool poisson_check_mean(double lambda) {
  enum { LARGEST_MEAN = 400000 };
  if (lambda > 0 && lambda <= LARGEST_MEAN) return true;
  library_fail(STATUS(CURAND_STATUS_OUT_OF_RANGE), NULL,
               "`lambda` is %g; it must be above 0, and at most %d", lambda, LARGEST_MEAN);
  return false;
}

curandStatus_t
curandCreatePoissonDistribution(double lambda,
                                curandDiscreteDistribution_t *discrete_distribution) {
  API_QUERY;
  if (!discrete_distribution)
    return library_fail(STATUS(CURAND_STATUS_NOT_INITIALIZED), NULL,
                        "the pointer for the distribution is null");
  if (!poisson_check_mean(lambda)) return CURAND_STATUS_OUT_OF_RANGE;
  size_t bytes;
  PoissonTable *table = poisson_table(lambda, &bytes);
  void *copy = *discrete_distribution = generator_allocate(bytes);
  if (copy) memory_write(memory_find(runtime.platform->memory, (uintptr_t)copy), 0, table, bytes);
  free(table);
  return copy ? CURAND_STATUS_SUCCESS : CURAND_STATUS_ALLOCATION_FAILED;
}

curandStatus_t curandDestroyDistribution(curandDiscreteDistribution_t discrete_distribution) {
  API_QUERY;
  if (generator_release(discrete_distribution)) return CURAND_STATUS_SUCCESS;
  return library_fail(STATUS(CURAND_STATUS_NOT_INITIALIZED), NULL,
                      "the distribution was never created, or already destroyed");
}

curandStatus_t curandGetScrambleConstants32(unsigned int **constants) {
  API_QUERY;
  (void)constants;
  return refuse_scrambling();
}

curandStatus_t curandGetScrambleConstants64(unsigned long long **constants) {
  API_QUERY;
  (void)constants;
  return refuse_scrambling();
}

static curandStatus_t get_directions(void **vectors, curandDirectionVectorSet_t set,
                                     curandDirectionVectorSet_t plain, unsigned bits) {
  if (set == plain + 1) return refuse_scrambling();
  if (set != plain || !vectors)
    return library_fail(STATUS(CURAND_STATUS_OUT_OF_RANGE), NULL,
                        "%d is no set of vectors of %u bits, or the pointer for them is null",
                        (int)set, bits);
  *vectors = sobol_directions(bits);
  return CURAND_STATUS_SUCCESS;
}

curandStatus_t curandGetDirectionVectors32(curandDirectionVectors32_t *vectors[],
                                           curandDirectionVectorSet_t set) {
  API_QUERY;
  return get_directions((void **)vectors, set, CURAND_DIRECTION_VECTORS_32_JOEKUO6, 32);
}

curandStatus_t curandGetDirectionVectors64(curandDirectionVectors64_t *vectors[],
                                           curandDirectionVectorSet_t set) {
  API_QUERY;
  return get_directions((void **)vectors, set, CURAND_DIRECTION_VECTORS_64_JOEKUO6, 64);
}
