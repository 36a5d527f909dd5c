// The calls that fill an array: as work in the generator's stream, or at once for a generator on
// the host.
#include "gpu/api/libraries/curand/generator.h"

typedef struct {
  Sequence sequence;
  States *states;
  Distribution wanted;
  void *out;
  uint64_t count;
} Generation;

static void fill(const Generation *request, States *states, void *out) {
  Shaper shaper = shaper_for(request->sequence.engine, request->wanted);
  if (states)
    pseudo_fill(&request->sequence, states, &shaper, out, request->count);
  else
    sobol_fill(&request->sequence, &shaper, out, request->count);
  free(shaper.table);
}

static LibraryArray states_of(const Generation *request) {
  return task_vector("generator", request->states, sizeof(uint32_t),
                     request->sequence.width / BATCH * sizeof(States) / sizeof(uint32_t));
}

static void start_task(TaskRun *run, const void *arguments) {
  const Generation *request = arguments;
  States *states = task_writes(run, states_of(request));
  if (task_begin(run, (LibraryCost){0})) pseudo_start(&request->sequence, states);
}

static void fill_task(TaskRun *run, const void *arguments) {
  const Generation *request = arguments;
  LibraryArray array =
      task_vector("outputPtr", request->out, request->wanted.element_bytes, request->count);
  array.help = "the count is of numbers, not of bytes, and the array must be in device memory "
               "unless the generator is from curandCreateGeneratorHost";
  void *out = task_writes(run, array);
  States *states = request->states ? task_updates(run, states_of(request)) : NULL;
  if (task_begin(run, (LibraryCost){0})) fill(request, states, out);
}

static curandStatus_t start(Generator *generator) {
  generator->sequence.position = generator->restart;
  Generation request = {generator->sequence, .states = generator->states};
  if (generator->states && generator->is_on_host)
    pseudo_start(&generator->sequence, generator->states);
  else if (generator->states && library_submit(generator->stream, TASK(start_task, &request)))
    return CURAND_STATUS_LAUNCH_FAILURE;
  generator->is_started = true;
  return CURAND_STATUS_SUCCESS;
}

curandStatus_t curandGenerateSeeds(curandGenerator_t generator) {
  GENERATOR_CALL(generator);
  return start(generator);
}

// How many numbers move the generator's position on by one.
static uint64_t numbers_per_place(const Generator *generator, Distribution wanted) {
  if (generator_is_quasi(generator)) return generator->sequence.width;
  bool is_normal = wanted.law == LAW_NORMAL || wanted.law == LAW_LOG_NORMAL;
  return is_normal && generator->sequence.engine != ENGINE_PHILOX ? 2 : 1;
}

static curandStatus_t fill_on_host(const Generation *request) {
  uint64_t address = (uintptr_t)request->out;
  if (!address || memory_is_device_address(address))
    return library_fail(STATUS(CURAND_STATUS_LAUNCH_FAILURE),
                        "a generator from curandCreateGenerator fills device memory",
                        "the generator is on the host, but the array is %s",
                        address ? "in device memory" : "a null pointer");
  const Region *region = memory_find(runtime.platform->memory, address);
  fill(request, request->states,
       region ? region->bytes + (address - region->address) : request->out);
  return CURAND_STATUS_SUCCESS;
}

static curandStatus_t generate(Generator *generator, void *out, size_t count, Distribution wanted) {
  if (generator->is_scrambled) return refuse_scrambling();
  uint64_t step = numbers_per_place(generator, wanted);
  if (count % step && generator_is_quasi(generator))
    return library_fail(STATUS(CURAND_STATUS_LENGTH_NOT_MULTIPLE),
                        "ask for the number of points times the number of dimensions",
                        "%zu numbers are no whole points of %u dimensions", count,
                        generator->sequence.width);
  if (count % step)
    return library_fail(STATUS(CURAND_STATUS_LENGTH_NOT_MULTIPLE),
                        "allocate and ask for one more, as with `(n + 1) / 2 * 2`",
                        "normal numbers are made in pairs, and %zu is odd", count);
  if (!generator->is_started && start(generator)) return CURAND_STATUS_LAUNCH_FAILURE;
  if (!count) return CURAND_STATUS_SUCCESS;
  Generation request = {generator->sequence, generator->states, wanted, out, count};
  generator->sequence.position += count / step;
  generator->restart += sequence_turn(&generator->sequence) - sequence_turn(&request.sequence);
  if (generator->is_on_host) return fill_on_host(&request);
  return library_submit(generator->stream, TASK(fill_task, &request)) ? CURAND_STATUS_LAUNCH_FAILURE
                                                                      : CURAND_STATUS_SUCCESS;
}

static curandStatus_t generate_bits(Generator *generator, void *out, size_t count, uint32_t bytes) {
  bool is_wide = generator->sequence.engine == ENGINE_SOBOL64;
  if (is_wide == (bytes == sizeof(uint64_t)))
    return generate(generator, out, count, (Distribution){LAW_BITS, .element_bytes = bytes});
  return library_fail(STATUS(CURAND_STATUS_TYPE_ERROR),
                      is_wide ? "use curandGenerateLongLong" : "use curandGenerate",
                      "this generator's integers have %d bits", is_wide ? 64 : 32);
}

curandStatus_t curandGenerate(curandGenerator_t generator, unsigned int *outputPtr, size_t num) {
  GENERATOR_CALL(generator);
  return generate_bits(generator, outputPtr, num, sizeof *outputPtr);
}

curandStatus_t curandGenerateLongLong(curandGenerator_t generator, unsigned long long *outputPtr,
                                      size_t num) {
  GENERATOR_CALL(generator);
  return generate_bits(generator, outputPtr, num, sizeof *outputPtr);
}

// NOLINTBEGIN(bugprone-macro-parentheses): T is a type
#define DEFINE_UNIFORM(name, T)                                                                    \
  curandStatus_t name(curandGenerator_t generator, T *outputPtr, size_t num) {                     \
    GENERATOR_CALL(generator);                                                                     \
    return generate(generator, outputPtr, num, (Distribution){LAW_UNIFORM, sizeof(T), 0, 0});      \
  }
#define DEFINE_NORMAL(name, T, law)                                                                \
  curandStatus_t name(curandGenerator_t generator, T *outputPtr, size_t n, T mean, T stddev) {     \
    GENERATOR_CALL(generator);                                                                     \
    return generate(generator, outputPtr, n, (Distribution){law, sizeof(T), mean, stddev});        \
  }
// NOLINTEND(bugprone-macro-parentheses)
DEFINE_UNIFORM(curandGenerateUniform, float)
DEFINE_UNIFORM(curandGenerateUniformDouble, double)
DEFINE_NORMAL(curandGenerateNormal, float, LAW_NORMAL)
DEFINE_NORMAL(curandGenerateNormalDouble, double, LAW_NORMAL)
DEFINE_NORMAL(curandGenerateLogNormal, float, LAW_LOG_NORMAL)
DEFINE_NORMAL(curandGenerateLogNormalDouble, double, LAW_LOG_NORMAL)

curandStatus_t curandGeneratePoisson(curandGenerator_t generator, unsigned int *outputPtr, size_t n,
                                     double lambda) {
  GENERATOR_CALL(generator);
  if (!poisson_check_mean(lambda)) return CURAND_STATUS_OUT_OF_RANGE;
  if (generator_is_quasi(generator))
    return library_refuse(CURAND_STATUS_TYPE_ERROR,
                          "Poisson numbers from a quasirandom generator on the host");
  return generate(generator, outputPtr, n,
                  (Distribution){LAW_POISSON, sizeof *outputPtr, lambda, 0});
}
