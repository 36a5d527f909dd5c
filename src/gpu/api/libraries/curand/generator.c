// Creating, setting up and destroying generators.
#include "gpu/api/libraries/curand/generator.h"

#include "gpu/context/allocation.h"

enum { USUAL_SUBSEQUENCES = 4096, MRG_SUBSEQUENCES = 81920, PHILOX_SUBSEQUENCES = 65536 };

static HandleTable generators = {.noun = "generator"};

// A card's scrambled sequences come from tables that are the vendor's own.
curandStatus_t refuse_scrambling(void) {
  return library_refuse(CURAND_STATUS_TYPE_ERROR,
                        "cuRAND's scrambled Sobol sequences; the plain ones work");
}

bool generator_check(const Generator *generator) {
  return library_check_handle(&generators, generator, STATUS(CURAND_STATUS_NOT_INITIALIZED));
}

void *generator_allocate(size_t bytes) {
  Failure failure;
  const Allocation *allocation =
      allocation_on_device(runtime.context, (DeviceRequest){.bytes = bytes}, &failure);
  if (allocation) return (void *)(uintptr_t)allocation->region->address;
  library_fail(STATUS(CURAND_STATUS_ALLOCATION_FAILED), failure.help, "%s", failure.reason.message);
  return NULL;
}

bool generator_release(void *pointer) {
  if (pointer) runtime_wait(WAIT_FOR_DEVICE, 0);
  const Region *region = memory_find(runtime.platform->memory, (uintptr_t)pointer);
  Allocation *allocation = region ? allocation_of(runtime.platform, region) : NULL;
  if (allocation) allocation_release(allocation);
  return allocation;
}

static curandStatus_t choose_sequence(curandRngType_t type, Sequence *sequence) {
  switch (type) {
  case CURAND_RNG_PSEUDO_DEFAULT:
  case CURAND_RNG_PSEUDO_XORWOW:
    *sequence = (Sequence){ENGINE_XORWOW, .width = USUAL_SUBSEQUENCES};
    return CURAND_STATUS_SUCCESS;
  case CURAND_RNG_PSEUDO_MRG32K3A:
    *sequence = (Sequence){ENGINE_MRG, .width = MRG_SUBSEQUENCES};
    return CURAND_STATUS_SUCCESS;
  case CURAND_RNG_PSEUDO_PHILOX4_32_10:
    *sequence = (Sequence){ENGINE_PHILOX, .width = PHILOX_SUBSEQUENCES};
    return CURAND_STATUS_SUCCESS;
  case CURAND_RNG_QUASI_DEFAULT:
  case CURAND_RNG_QUASI_SOBOL32:
  case CURAND_RNG_QUASI_SCRAMBLED_SOBOL32:
    *sequence = (Sequence){ENGINE_SOBOL32, .width = 1};
    return CURAND_STATUS_SUCCESS;
  case CURAND_RNG_QUASI_SOBOL64:
  case CURAND_RNG_QUASI_SCRAMBLED_SOBOL64:
    *sequence = (Sequence){ENGINE_SOBOL64, .width = 1};
    return CURAND_STATUS_SUCCESS;
  case CURAND_RNG_TEST:
    return library_refuse(CURAND_STATUS_TYPE_ERROR, "cuRAND's generator for tests");
  case CURAND_RNG_PSEUDO_MTGP32:
  case CURAND_RNG_PSEUDO_MT19937:
    return library_refuse(CURAND_STATUS_TYPE_ERROR,
                          "cuRAND's Mersenne Twisters; XORWOW, Philox and MRG32k3a work");
  default:
    return library_fail(STATUS(CURAND_STATUS_TYPE_ERROR), "try CURAND_RNG_PSEUDO_DEFAULT",
                        "%d is no type of generator", (int)type);
  }
}

static curandStatus_t create(curandGenerator_t *result, curandRngType_t type, bool is_on_host) {
  Sequence sequence = {0};
  if (!result)
    return library_fail(STATUS(CURAND_STATUS_NOT_INITIALIZED), NULL,
                        "the pointer for the generator is null");
  curandStatus_t status = choose_sequence(type, &sequence);
  if (status) return status;
  size_t bytes = sequence.width / BATCH * sizeof(States);
  States *states = !bytes ? NULL : is_on_host ? alloc_zeroed(1, bytes) : generator_allocate(bytes);
  if (bytes && !states) return CURAND_STATUS_ALLOCATION_FAILED;
  Generator *generator = *result = handle_create(&generators, sizeof *generator);
  *generator = (Generator){generator->handle, sequence, .is_on_host = is_on_host, .states = states};
  generator->is_scrambled =
      type == CURAND_RNG_QUASI_SCRAMBLED_SOBOL32 || type == CURAND_RNG_QUASI_SCRAMBLED_SOBOL64;
  return CURAND_STATUS_SUCCESS;
}

curandStatus_t curandCreateGenerator(curandGenerator_t *generator, curandRngType_t rng_type) {
  API_QUERY;
  return create(generator, rng_type, false);
}

curandStatus_t curandCreateGeneratorHost(curandGenerator_t *generator, curandRngType_t rng_type) {
  API_QUERY;
  return create(generator, rng_type, true);
}

curandStatus_t curandDestroyGenerator(curandGenerator_t generator) {
  GENERATOR_CALL(generator);
  if (generator->is_on_host)
    free(generator->states);
  else
    generator_release(generator->states);
  handle_destroy(&generators, &generator->handle);
  return CURAND_STATUS_SUCCESS;
}

curandStatus_t curandSetStream(curandGenerator_t generator, cudaStream_t stream) {
  GENERATOR_CALL(generator);
  generator->stream = stream;
  return CURAND_STATUS_SUCCESS;
}

curandStatus_t curandSetPseudoRandomGeneratorSeed(curandGenerator_t generator,
                                                  unsigned long long seed) {
  GENERATOR_CALL(generator);
  if (generator_is_quasi(generator))
    return library_fail(STATUS(CURAND_STATUS_TYPE_ERROR),
                        "start elsewhere in its sequence with curandSetGeneratorOffset",
                        "a quasirandom generator has no seed");
  generator->is_started &= seed == generator->sequence.seed;
  generator->sequence.seed = seed;
  return CURAND_STATUS_SUCCESS;
}

curandStatus_t curandSetGeneratorOffset(curandGenerator_t generator, unsigned long long offset) {
  GENERATOR_CALL(generator);
  generator->sequence.position = generator->restart = offset;
  generator->is_started = false;
  return CURAND_STATUS_SUCCESS;
}

curandStatus_t curandSetGeneratorOrdering(curandGenerator_t generator, curandOrdering_t order) {
  GENERATOR_CALL(generator);
  EngineKind engine = generator->sequence.engine;
  bool is_pseudo = order >= CURAND_ORDERING_PSEUDO_BEST && order <= CURAND_ORDERING_PSEUDO_DYNAMIC;
  bool is_seeded = order == CURAND_ORDERING_PSEUDO_SEEDED;
  if (generator_is_quasi(generator) ? order != CURAND_ORDERING_QUASI_DEFAULT
                                    : !is_pseudo || (is_seeded && engine != ENGINE_XORWOW))
    return library_fail(STATUS(CURAND_STATUS_OUT_OF_RANGE), NULL,
                        "%d is no ordering of this type of generator", (int)order);
  if (is_seeded)
    return library_refuse(CURAND_STATUS_TYPE_ERROR,
                          "CURAND_ORDERING_PSEUDO_SEEDED; the other orderings work");
  if (engine == ENGINE_MRG)
    generator->sequence.width =
        order == CURAND_ORDERING_PSEUDO_LEGACY ? USUAL_SUBSEQUENCES : MRG_SUBSEQUENCES;
  generator->is_started = false;
  return CURAND_STATUS_SUCCESS;
}

curandStatus_t curandSetQuasiRandomGeneratorDimensions(curandGenerator_t generator,
                                                       unsigned int num_dimensions) {
  GENERATOR_CALL(generator);
  if (!generator_is_quasi(generator))
    return library_fail(STATUS(CURAND_STATUS_TYPE_ERROR), "create it as CURAND_RNG_QUASI_DEFAULT",
                        "a pseudorandom generator has no dimensions");
  if (!num_dimensions || num_dimensions > SOBOL_DIMENSIONS)
    return library_fail(STATUS(CURAND_STATUS_OUT_OF_RANGE), NULL,
                        "%u dimensions; there can be 1 to %d", num_dimensions, SOBOL_DIMENSIONS);
  generator->sequence.width = num_dimensions;
  return CURAND_STATUS_SUCCESS;
}
