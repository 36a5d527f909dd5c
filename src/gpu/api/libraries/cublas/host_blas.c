#include "gpu/api/libraries/cublas/host_blas.h"

#include <ctype.h>
#include <dlfcn.h>
#include <signal.h>

#include "base/processor.h"

static struct {
  void *library;
  int (*get_threads)(void);
  void (*set_threads)(int count);
} openblas;

// OpenBLAS reads its settings from the environment, as it is loaded. It would start a thread for
// each core, let them spin for long after each call, and take a processor that is newer than itself
// for a Pentium 4.
static void *load_with_settings(void) {
  static const char *const cores[] = {
      [PROCESSOR_BASELINE] = NULL, [PROCESSOR_AVX2] = "Haswell", [PROCESSOR_AVX512] = "SkylakeX"};
  const char *settings[][2] = {{"OPENBLAS_NUM_THREADS", "1"},
                               {"OPENBLAS_THREAD_TIMEOUT", "18"},
                               {"OPENBLAS_CORETYPE", cores[processor_find()->kind]}};
  for (size_t i = 0; i < COUNT_OF(settings); i++) {
    if (getenv(settings[i][0])) settings[i][1] = NULL;
    if (settings[i][1]) setenv(settings[i][0], settings[i][1], false);
  }
  void *library = dlopen("libopenblas.so.0", RTLD_LAZY | RTLD_LOCAL);
  for (size_t i = 0; i < COUNT_OF(settings); i++)
    if (settings[i][1]) unsetenv(settings[i][0]);
  return library;
}

static void load(void) {
  if (!(openblas.library = load_with_settings()))
    runtime_refuse("cuBLAS needs OpenBLAS, and libopenblas.so.0 could not be loaded: install "
                   "libopenblas0-pthread, or run scripts/setup again",
                   NULL, (SourceLoc){0});
  openblas.get_threads = dlsym(openblas.library, "openblas_get_num_threads");
  openblas.set_threads = dlsym(openblas.library, "openblas_set_num_threads");
}

int host_blas_enter(unsigned threads) {
  if (!openblas.library) load();
  int outer_threads = openblas.get_threads();
  if (outer_threads == (int)threads) return outer_threads;
  // This may start threads, and the program's signals must go to its own.
  sigset_t all, old;
  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, &old);
  openblas.set_threads((int)threads);
  pthread_sigmask(SIG_SETMASK, &old, NULL);
  return outer_threads;
}

void host_blas_leave(int outer_threads) { openblas.set_threads(outer_threads); }

static void *find(char letter, const char *rest) {
  char name[16] = {(char)tolower(letter)};
  stpcpy(stpcpy(name + 1, rest), "_");
  void *routine = dlsym(openblas.library, name);
  if (!routine) runtime_refuse_feature("this call with an OpenBLAS that was built without LAPACK");
  return routine;
}

void *host_blas_find(cudaDataType type, const char *stem) {
  return find(number_type(type).letter, stem);
}

// A routine ignores the arguments that it does not have. Fortran passes the length of each letter
// after the rest, and the routines do not look at it.
typedef const void *Word;
#define INVOKE(Result, routine, a)                                                                 \
  ((Result(*)(Word, Word, Word, Word, Word, Word, Word, Word, Word, Word, Word, Word, Word, Word,  \
              Word, Word))(routine))((a)[0], (a)[1], (a)[2], (a)[3], (a)[4], (a)[5], (a)[6],       \
                                     (a)[7], (a)[8], (a)[9], (a)[10], (a)[11], (a)[12], (a)[13],   \
                                     (a)[14], (a)[15])

void host_blas_call(void *routine, BlasArguments arguments) { INVOKE(void, routine, arguments.of); }

const char *host_blas_operation(cublasOperation_t operation) { return &"NTCR"[operation]; }

static BlasArguments arguments_of(const BlasCall *member) {
  BlasArguments arguments = {0};
  Word *next = arguments.of;
  for (const BlasParameter *parameter = member->entry->parameters; parameter->kind; parameter++) {
    const void *value = (const char *)member + parameter->offset;
    switch (parameter->kind) {
    case KIND_op: *next++ = host_blas_operation(*(const cublasOperation_t *)value); break;
    case KIND_uplo: *next++ = &"LU"[member->uplo]; break;
    case KIND_side: *next++ = &"LR"[member->side]; break;
    case KIND_diag: *next++ = &"NU"[member->diag]; break;
    case KIND_size:
    case KIND_step: *next++ = value; break;
    case KIND_scalar:
    case KIND_real: *next++ = ((const LibraryScalar *)value)->bytes; break;
    default:
      if (parameter->kind <= KIND_outs) *next++ = ((const BlasArray *)value)->pointer;
    }
  }
  return arguments;
}

static void *routine_of(const BlasCall *member) {
  return find(member->entry->symbol[0], member->entry->symbol + 1);
}

void host_blas_compute(BlasCall *member) {
  host_blas_call(routine_of(member), arguments_of(member));
}

AnyNumber host_blas_evaluate(const BlasCall *member) {
  void *routine = routine_of(member);
  BlasArguments arguments = arguments_of(member);
  switch (member->resulttype) {
  case CUDA_R_32F: return INVOKE(float, routine, arguments.of);
  case CUDA_R_64F: return INVOKE(double, routine, arguments.of);
  case CUDA_C_32F: return INVOKE(float _Complex, routine, arguments.of);
  case CUDA_C_64F: return INVOKE(double _Complex, routine, arguments.of);
  default: return INVOKE(int, routine, arguments.of);
  }
}
