// Every parameter of these functions is an integer or a pointer, in any implementation of MPI. So
// each is passed on as a word, and no header of MPI's is needed.
#include "gpu/api/mpi/mpi.h"

#include <dlfcn.h>

#include "gpu/api/mpi/staging.h"
#include "gpu/observe/imports.h"

typedef uintptr_t MpiWord;
typedef int MpiFunction(MpiWord, MpiWord, MpiWord, MpiWord, MpiWord, MpiWord, MpiWord, MpiWord,
                        MpiWord, MpiWord, MpiWord, MpiWord);

enum { MPI_BUFFERS = 2, MPI_ERR_BUFFER = 1 };

typedef struct {
  uint8_t pointer, count, type;
  enum { READS, WRITES, ROOT_READS, ROOT_WRITES, ROOT_READS_OTHERS_WRITE, REFUSED } use;
  // With DISPLACED, `count` is an array for the ranks, and one of displacements follows it.
  enum { ONCE, EACH_RANK, DISPLACED } spread;
} MpiBuffer;

typedef struct {
  const char *name;
  MpiBuffer buffers[MPI_BUFFERS];
  uint8_t communicator, root, request, ends;
} MpiCall;

typedef struct MpiRequest {
  MpiWord handle;
  StagedBuffer buffers[MPI_BUFFERS];
} MpiRequest;

static int call_real(const char *name, const MpiWord *a) {
  MpiFunction *function = (MpiFunction *)dlsym(RTLD_DEFAULT, name);
  return function(a[1], a[2], a[3], a[4], a[5], a[6], a[7], a[8], a[9], a[10], a[11], a[12]);
}

#define ASK(name, ...) call_real("PMPI_" #name, (MpiWord[13]){0, __VA_ARGS__})

static int64_t count_elements(const MpiCall *call, const MpiBuffer *buffer, const MpiWord *a) {
  int ranks = 1;
  if (buffer->spread != ONCE) ASK(Comm_size, a[call->communicator], (MpiWord)&ranks);
  if (buffer->spread != DISPLACED) return (int64_t)(int)a[buffer->count] * ranks;
  const int *counts = (const int *)a[buffer->count], *starts = (const int *)a[buffer->count + 1];
  int64_t end = 0;
  for (int i = 0; i < ranks; i++)
    if (counts[i] && (int64_t)starts[i] + counts[i] > end) end = (int64_t)starts[i] + counts[i];
  return end;
}

// Replaces the buffer's pointer among the arguments.
static StagedBuffer stage(const MpiCall *call, const MpiBuffer *buffer, MpiWord *a) {
  int rank = 0, size = 0;
  if (call->root) ASK(Comm_rank, a[call->communicator], (MpiWord)&rank);
  bool is_root = rank == (int)a[call->root];
  if (!is_root && (buffer->use == ROOT_READS || buffer->use == ROOT_WRITES))
    return (StagedBuffer){0};
  int64_t count = count_elements(call, buffer, a), start = 0, extent = 0, span = 0;
  if (count <= 0) return (StagedBuffer){0};
  ASK(Type_size, a[buffer->type], (MpiWord)&size);
  ASK(Type_get_extent, a[buffer->type], (MpiWord)&start, (MpiWord)&extent);
  ASK(Type_get_true_extent, a[buffer->type], (MpiWord)&start, (MpiWord)&span);
  span += (count - 1) * extent;
  bool is_written = buffer->use == WRITES || buffer->use == ROOT_WRITES ||
                    (buffer->use == ROOT_READS_OTHERS_WRITE && !is_root);
  StagedBuffer staged = staging_begin(a[buffer->pointer] + (uint64_t)start, (uint64_t)span,
                                      is_written, span != count * size);
  a[buffer->pointer] = (MpiWord)staged.copy - (uint64_t)start;
  return staged;
}

static bool is_on_device(const MpiBuffer *buffer, const MpiWord *a) {
  return memory_is_device_address(a[buffer->pointer]);
}

static void finish(MpiRequest *request) {
  for (size_t i = 0; i < MPI_BUFFERS; i++) staging_end(&request->buffers[i]);
}

// A request is a pointer in Open MPI, and an int in MPICH.
static MpiWord request_at(MpiWord array, int index) {
  return dlsym(RTLD_DEFAULT, "ompi_request_null") ? ((const MpiWord *)array)[index]
                                                  : ((const unsigned *)array)[index];
}

// The lock is not held while MPI waits.
static int transfer(const MpiCall *call, Call caller, MpiWord *a) {
  MpiRequest request = {0};
  Call outer = runtime_enter(caller);
  cudaError_t refusal = cudaSuccess;
  if (call->buffers->use == REFUSED)
    refusal = fail_unsupported(
        arena_format(&runtime.platform->lasting,
                     "the virtual GPU does not support device memory in %s", call->name),
        "copy it to the host with `cudaMemcpy`, and give MPI that copy", NULL, (SourceLoc){0});
  for (size_t i = 0; i < MPI_BUFFERS && !refusal; i++)
    if (is_on_device(&call->buffers[i], a)) request.buffers[i] = stage(call, &call->buffers[i], a);
  runtime_leave(&outer);
  if (refusal) return MPI_ERR_BUFFER;
  int status = call_real(call->name, a);
  outer = runtime_enter(caller);
  if (call->request && !status) {
    request.handle = request_at(a[call->request], 0);
    VEC_PUSH(&runtime.mpi_requests, request);
  } else {
    finish(&request);
  }
  runtime_leave(&outer);
  return status;
}

static void finish_request(MpiWord handle) {
  VEC_FOR_EACH (request, &runtime.mpi_requests) {
    if (request->handle != handle) continue;
    MpiRequest done = *request;
    *request = runtime.mpi_requests.items[--runtime.mpi_requests.count];
    finish(&done);
    return;
  }
}

// MPI overwrites the handle of each request that has ended.
static int end_requests(const MpiCall *call, Call caller, const MpiWord *a) {
  int count = call->ends == 1 ? 1 : (int)a[1];
  VEC(MpiWord) before = {0};
  for (int i = 0; i < count; i++) VEC_PUSH(&before, request_at(a[call->ends], i));
  int status = call_real(call->name, a);
  Call outer = runtime_enter(caller);
  for (int i = 0; i < count; i++)
    if (request_at(a[call->ends], i) != before.items[i]) finish_request(before.items[i]);
  runtime_leave(&outer);
  VEC_FREE(&before);
  return status;
}

static int intercept(const MpiCall *call, const void *caller, MpiWord *a) {
  if (call->ends && runtime.mpi_requests.count)
    return end_requests(call, (Call){call->name, caller}, a);
  if (!is_on_device(&call->buffers[0], a) && !is_on_device(&call->buffers[1], a))
    return call_real(call->name, a);
  return transfer(call, (Call){call->name, caller}, a);
}

#pragma GCC diagnostic ignored "-Wmissing-field-initializers"
#define CALL(name, ...)                                                                            \
  static int mpi_##name(MpiWord a, MpiWord b, MpiWord c, MpiWord d, MpiWord e, MpiWord f,          \
                        MpiWord g, MpiWord h, MpiWord i, MpiWord j, MpiWord k, MpiWord l) {        \
    static const MpiCall call = {"MPI_" #name, __VA_ARGS__};                                       \
    return intercept(&call, __builtin_return_address(0),                                           \
                     (MpiWord[]){0, a, b, c, d, e, f, g, h, i, j, k, l});                          \
  }
#include "gpu/api/mpi/calls.def"
#undef CALL

static AnyFunction stand_in(const char *name, void *unused) {
  (void)unused;
  static const struct {
    const char *name;
    MpiFunction *function;
  } all[] = {
#define CALL(name, ...) {"MPI_" #name, mpi_##name},
#include "gpu/api/mpi/calls.def"
#undef CALL
  };
  for (size_t i = 0; i < COUNT_OF(all); i++)
    if (!strcmp(name, all[i].name)) return (AnyFunction)all[i].function;
  return NULL;
}

void mpi_install(void) {
  if (dlsym(RTLD_DEFAULT, "PMPI_Init")) imports_visit(stand_in, NULL, false);
}
