// Batches of a generator's integers to batches of a distribution's numbers, with the kernels' own
// mathematics.
#include <math.h>

#include "gpu/api/libraries/curand/batch.h"
#include "gpu/engine/screen.h"

#define FOR_BATCH(i) for (unsigned i = 0; (i) < BATCH; (i)++)

static bool is_quasi(EngineKind engine) { return engine >= ENGINE_SOBOL32; }

static bool computes_doubles(const Shaper *shaper) {
  return shaper->wanted.element_bytes == sizeof(double) || shaper->wanted.law == LAW_POISSON;
}

// How many integers make a uniform number.
static unsigned uniform_draws(const Shaper *shaper) {
  bool is_fine = shaper->wanted.element_bytes == sizeof(double);
  return is_fine && (shaper->engine == ENGINE_XORWOW || shaper->engine == ENGINE_PHILOX) ? 2 : 1;
}

Shaper shaper_for(EngineKind engine, Distribution wanted) {
  Shaper shaper = {wanted, engine, .results = 1};
  size_t bytes;
  if (wanted.law == LAW_POISSON) shaper.table = poisson_table(wanted.mean, &bytes);
  if (shaper.table && !shaper.table->columns)
    shaper.wanted = (Distribution){LAW_NORMAL, sizeof(float), 0, 1};
  bool has_normals = shaper.wanted.law == LAW_NORMAL || shaper.wanted.law == LAW_LOG_NORMAL;
  if (has_normals && !is_quasi(engine)) shaper.results = 2;
  shaper.draws = shaper.results * uniform_draws(&shaper);
#define FIND(name)                                                                                 \
  shaper.name =                                                                                    \
      math_library_find(computes_doubles(&shaper) ? "__warplab_" #name : "__warplab_" #name "f")
  if (has_normals) FIND(log), FIND(exp), FIND(sinpi), FIND(cospi), FIND(normcdfinv);
  return shaper;
}

static void call(const MathFunction *function, DrawBatch *out, const DrawBatch *in) {
  function->call(out, (const void *[]){in, in}, BATCH);
}

static inline uint32_t high_word(const Shaper *shaper, const DrawBatch *draws, unsigned i) {
  return shaper->engine == ENGINE_SOBOL64 ? (uint32_t)(draws->u64[i] >> 32) : draws->u32[i];
}

WIDE_LOOPS static void make_uniform(const Shaper *shaper, const DrawBatch *restrict draws,
                                    DrawBatch *restrict out) {
  EngineKind engine = shaper->engine;
  if (engine == ENGINE_MRG && computes_doubles(shaper))
    FOR_BATCH (i) out->f64[i] = __warplab_mrg_uniform(draws->u32[i]);
  else if (engine == ENGINE_MRG)
    FOR_BATCH (i) out->f32[i] = (float)__warplab_mrg_uniform(draws->u32[i]);
  else if (!computes_doubles(shaper))
    FOR_BATCH (i) out->f32[i] = __warplab_uniform(high_word(shaper, draws, i));
  else if (engine == ENGINE_SOBOL64)
    FOR_BATCH (i) out->f64[i] = __warplab_uniform53(draws->u64[i] >> 11);
  else if (uniform_draws(shaper) == 1)
    FOR_BATCH (i) out->f64[i] = __warplab_uniform32(draws->u32[i]);
  else
    FOR_BATCH (i) out->f64[i] = __warplab_uniform_of_two(draws[0].u32[i], draws[1].u32[i]);
}

// Pseudorandom numbers go through the transform of Box and Muller, and quasirandom ones through the
// inverse of the distribution function.
#define DEFINE_NORMALS(T, member, sqrt)                                                            \
  WIDE_LOOPS static void normals_##member(const Shaper *shaper, const DrawBatch *draws,            \
                                          DrawBatch *out) {                                        \
    DrawBatch first, second;                                                                       \
    if (is_quasi(shaper->engine)) {                                                                \
      bool is_wide = shaper->engine == ENGINE_SOBOL64 && sizeof(T) == sizeof(double);              \
      FOR_BATCH (i) {                                                                              \
        second.member[i] = (T)(is_wide ? __warplab_signed_tail(draws->u64[i], 64)                  \
                                       : __warplab_signed_tail(high_word(shaper, draws, i), 32));  \
        first.member[i] = second.member[i] < 0 ? -second.member[i] : second.member[i];             \
      }                                                                                            \
      call(shaper->normcdfinv, out, &first);                                                       \
      FOR_BATCH (i) out->member[i] *= second.member[i] < 0 ? 1 : -1;                               \
    } else {                                                                                       \
      make_uniform(shaper, draws, &first);                                                         \
      make_uniform(shaper, draws + uniform_draws(shaper), &second);                                \
      FOR_BATCH (i) second.member[i] *= 2;                                                         \
      call(shaper->log, &first, &first);                                                           \
      call(shaper->sinpi, &out[0], &second);                                                       \
      call(shaper->cospi, &out[1], &second);                                                       \
      FOR_BATCH (i) {                                                                              \
        T radius = sqrt(-2 * first.member[i]);                                                     \
        out[0].member[i] *= radius;                                                                \
        out[1].member[i] *= radius;                                                                \
      }                                                                                            \
    }                                                                                              \
    T mean = (T)shaper->wanted.mean, deviation = (T)shaper->wanted.deviation;                      \
    for (DrawBatch *own = out; own < out + shaper->results; own++) {                               \
      FOR_BATCH (i) own->member[i] = mean + deviation * own->member[i];                            \
      if (shaper->wanted.law == LAW_LOG_NORMAL) call(shaper->exp, own, own);                       \
    }                                                                                              \
  }
DEFINE_NORMALS(float, f32, sqrtf)
DEFINE_NORMALS(double, f64, sqrt)

static void make_poisson(const Shaper *shaper, const DrawBatch *draws, DrawBatch *out) {
  DrawBatch uniform;
  make_uniform(shaper, draws, &uniform);
  FOR_BATCH (i) out->u32[i] = __warplab_look_up(shaper->table, uniform.f64[i]);
}

void shaper_apply(const Shaper *shaper, const DrawBatch *draws, DrawBatch *results) {
  switch (shaper->wanted.law) {
  case LAW_BITS:
    *results = *draws;
    if (shaper->engine == ENGINE_MRG)
      FOR_BATCH (i) results->u32[i] = __warplab_mrg_bits(draws->u32[i]);
    break;
  case LAW_UNIFORM: make_uniform(shaper, draws, results); break;
  case LAW_POISSON: make_poisson(shaper, draws, results); break;
  default: (computes_doubles(shaper) ? normals_f64 : normals_f32)(shaper, draws, results); break;
  }
}

void shaper_finish(const Shaper *shaper, void *numbers, uint64_t count) {
  if (!shaper->table || shaper->table->columns) return;
  double mean = shaper->table->lambda, deviation = sqrt(mean);
  for (uint64_t i = 0; i < count; i++)
    ((uint32_t *)numbers)[i] = (uint32_t)(mean + deviation * ((float *)numbers)[i] + 0.5);
}
