// All that CUDA's runtime API keeps for its process, and for each thread. Its calls name no context
// and no table, so this much cannot be passed. The platform's lock guards all but `signal`.
#pragma once
#include <cuda_runtime_api.h>
#include <pthread.h>
#include <signal.h>

#include "gpu/context/wait.h"

#define EXPORTED __attribute__((visibility("default")))

// registry.c: the host addresses by which the program names its device code.
typedef struct {
  VEC(struct Binary *) binaries;
  VEC(struct HostVariable *) managed_variables;
  VEC(struct ManagedSection) managed_sections;
  Map function_by_stub, variable_by_address;
} Registry;

typedef struct {
  HandleTable graphs, nodes, execs;
  uint64_t last_serial, launch_count, last_capture;
  VEC(Event *) marks;     // graph_exec.c
  VEC(Region *) promised; // graph_memory.c
  VEC(struct GraphCondition) conditions;
  HandleTable user_objects;
  VEC(struct Capture *) captures;
  VEC(struct CapturePoint) points; // by EventId
} GraphTables;

typedef struct {
  HandleTable all;
  cudaMemPool_t chosen[MOST_CARDS], by_default[MOST_CARDS], of_graphs; // NULL until needed
} PoolTables;

// device.c: what the program may set and read back, though it changes no result. A reset zeroes it.
typedef struct {
  unsigned flags;
  cudaFuncCache cache;
  bool has_limit[cudaLimitPersistingL2CacheSize + 1];
  size_t limits[cudaLimitPersistingL2CacheSize + 1];
} Preferences;

// A context with what the API keeps of it. It is the driver's CUcontext.
typedef struct CUctx_st {
  Handle handle; // its id is the context's number
  Context *context;
  Preferences preferences;
  unsigned holders;             // by cuDevicePrimaryCtxRetain, cuCtxCreate and cuCtxAttach
  bool is_runtimes;             // the runtime has used it, and so holds it too
  Stream *mpi_stream;           // or NULL
  VEC(struct CodeFile *) files; // registry.c: one for each binary that it has been given
} ContextState;

// cards.c. The first contexts are the cards' primary ones, in order.
typedef struct {
  unsigned installed;
  bool has_read_list; // CUDA_VISIBLE_DEVICES, which sets the next two
  unsigned visible, slots[MOST_CARDS];
  HandleTable contexts;
} Cards;

// several_gpus.c: signs that the program needs more than it has.
typedef struct {
  const void *missed_at; // the first call that named a card which --gpus could give, or NULL
  unsigned missed_card;
  bool has_counted, has_named_card, has_used_card;
} UnmetNeeds;

// What the driver API adds. Its files are in gpu/api/driver.
typedef struct {
  bool is_initialized;
  HandleTable modules, functions, libraries, kernels, links, physical_memory;
  VEC(struct Reservation) reservations;
  VEC(struct MappedPiece *) pieces; // by address
  const struct Package *unserved;   // hosts.c: one that was turned away, or NULL
} DriverTables;

typedef struct {
  pid_t owner;                  // the process whose work this is
  volatile sig_atomic_t signal; // that asked it to end, or 0
  Platform *platform;
  Context *context; // of the call in progress: its thread's current one
  Cards cards;
  bool hip_names, per_thread_streams;
  bool has_stream_key;
  pthread_key_t stream_key;             // to each thread's own streams
  VEC(struct StreamHints) stream_hints; // by StreamId
  Registry registry;
  GraphTables graphs;
  PoolTables pools;
  UnmetNeeds needs;
  DriverTables driver;
  VEC(struct MpiRequest) mpi_requests; // unfinished, and with device memory
  bool is_guest;          // a host such as Python opened the library, and must not be ended
  bool has_runtime_calls; // of the program's own
  char last_reason[512];  // why the last call that failed did
  const char *refusal;    // the last one that a guest was told of, or NULL
} Runtime;

// What a <<<...>>> says.
typedef struct {
  dim3 grid, block;
  size_t shared_bytes;
  cudaStream_t stream;
  bool is_cooperative;
  const void *caller;
} Configuration;

// A kernel's arguments are evaluated after its <<<...>>>, and may launch kernels themselves.
enum { MAX_NESTED_LAUNCHES = 16 };

typedef struct {
  cudaError_t last_error;
  bool in_callback;
  ContextState *current;         // or NULL, which to the runtime means the first card's
  VEC(ContextState *) suspended; // by cuCtxPushCurrent
  bool is_in_driver; // calls of the runtime then count as the driver's call that makes them
  bool is_in_layer;  // the same for a library's call
  Configuration pushed[MAX_NESTED_LAUNCHES];
  unsigned pushed_count;
  const void *popped_caller;
  cudaStreamCaptureMode capture_mode;
  VEC(cudaGraphEdgeData) ordinary_edges; // for cudaStreamGetCaptureInfo to point to
} RuntimeThread;

extern Runtime runtime;
extern _Thread_local RuntimeThread runtime_thread;

static inline ContextState *context_state(unsigned number) {
  return (ContextState *)runtime.cards.contexts.objects.items[number];
}
