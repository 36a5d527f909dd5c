#include "gpu/api/cudart/registry.h"

#include "base/demangle.h"
#include "gpu/api/driver/modules.h"

// What the compiler passes to __cudaRegisterFatBinary.
typedef struct {
  int magic, version;
  const char *ptx;
} Wrapper;

// The device code of one source file.
typedef struct Binary {
  const char *ptx;    // NULL once its library is gone
  size_t number;      // its place among the binaries, and among each context's files
  bool is_registered; // warplab/registration.h says why it all comes twice
} Binary;

typedef struct {
  Binary *binary;
  const char *symbol;
  VEC(KernelFunction *) by_context; // NULL until it is needed
} HostFunction;

typedef struct HostVariable {
  Binary *binary;
  const char *symbol;
  Region *managed; // where the host sees it too, or NULL
} HostVariable;

typedef struct ManagedSection {
  char *begin, *end;
  uint8_t *view;
} ManagedSection;

// Of all binaries from the one numbered `first` on. All contexts share such a variable.
static void bind_managed(const ContextState *state, size_t first, bool initializes) {
  VEC_FOR_EACH (each, &runtime.registry.managed_variables) {
    const HostVariable *variable = *each;
    size_t number = variable->binary->number;
    Failure failure;
    if (number >= first && number < state->files.count && variable->binary->ptx &&
        !code_bind_variable(state->files.items[number], variable->symbol, variable->managed,
                            initializes, &failure))
      fail_for(&failure);
  }
}

// Any binary may define what another one uses, so a context gets them all at once.
static void catch_up(ContextState *state, bool initializes) {
  size_t first = state->files.count;
  for (size_t i = first; i < runtime.registry.binaries.count; i++)
    VEC_PUSH(&state->files, code_add(state->context, runtime.registry.binaries.items[i]->ptx));
  if (first < state->files.count) bind_managed(state, first, initializes);
}

static CodeFile *file_of(const Binary *binary) {
  ContextState *state = context_state(runtime.context->number);
  catch_up(state, false);
  return state->files.items[binary->number];
}

cudaError_t registry_function(const void *stub, KernelFunction **function) {
  HostFunction *known = map_get(&runtime.registry.function_by_stub, &stub, sizeof stub);
  if (!known && modules_know(stub)) return modules_function(stub, function);
  if (!known) {
    cudaError_t code = stub ? cudaErrorInvalidResourceHandle : cudaErrorInvalidDeviceFunction;
    fail(code, "the function is not a __global__ one");
    return code;
  }
  unsigned number = runtime.context->number;
  while (known->by_context.count <= number) VEC_PUSH(&known->by_context, NULL);
  CodeFile *file = file_of(known->binary);
  if (!known->by_context.items[number])
    known->by_context.items[number] = code_function(file, known->symbol);
  *function = known->by_context.items[number];
  Failure failure;
  return function_load(*function, &failure) ? cudaSuccess : fail_for(&failure);
}

bool registry_has_variable(const void *symbol) {
  return map_get(&runtime.registry.variable_by_address, &symbol, sizeof symbol) != NULL;
}

cudaError_t registry_variable(const void *symbol, Region **region) {
  const HostVariable *variable =
      map_get(&runtime.registry.variable_by_address, &symbol, sizeof symbol);
  if (!variable) {
    fail_with((FailedCall){.code = cudaErrorInvalidSymbol,
                           .help = "pass the variable itself, with no `&`, index or quotes; for "
                                   "memory from cudaMalloc, use cudaMemcpy"},
              "the symbol is not a __device__ or __constant__ variable");
    return cudaErrorInvalidSymbol;
  }
  Failure failure;
  *region = variable->managed
                ? variable->managed
                : code_variable(file_of(variable->binary), variable->symbol, &failure);
  return *region ? cudaSuccess : fail_for(&failure);
}

void registry_reset(void) {
  bind_managed(context_state(runtime.context->number), 0, runtime.platform->context_count == 1);
}

static const ManagedSection *managed_section_of(const char *address) {
  VEC_FOR_EACH (section, &runtime.registry.managed_sections)
    if (address >= section->begin && address < section->end) return section;
  return NULL;
}

void __cudaWarplabRegisterManaged(char *begin, char *end) {
  API_QUERY;
  if (begin == end || managed_section_of(begin)) return;
  uint8_t *view = mapping_add_view(&runtime.platform->mapper, begin, (size_t)(end - begin));
  VEC_PUSH(&runtime.registry.managed_sections, (ManagedSection){begin, end, view});
}

// The entry points that compilers call. Their other arguments say nothing that the PTX does not.

EXPORTED Binary *__cudaRegisterFatBinary(const Wrapper *wrapper) {
  API_QUERY;
  VEC_FOR_EACH (known, &runtime.registry.binaries)
    if ((*known)->ptx == wrapper->ptx) return *known;
  profiler_reconsider(runtime.platform->profiler); // this may be a library that was just opened
  Binary *binary = ARENA_NEW(&runtime.platform->lasting, Binary, 1);
  *binary = (Binary){wrapper->ptx, runtime.registry.binaries.count, false};
  VEC_PUSH(&runtime.registry.binaries, binary);
  return binary;
}

EXPORTED void __cudaRegisterFatBinaryEnd(Binary *binary) {
  API_QUERY;
  if (binary->is_registered) return;
  binary->is_registered = true;
  // The host may read a managed variable before it calls anything, so it gets its value at once.
  catch_up(context_state(0), true);
}

EXPORTED void __cudaUnregisterFatBinary(Binary *binary) {
  API_QUERY;
  binary->ptx = NULL;
  for (unsigned i = 0; i < runtime.platform->context_count; i++)
    if (binary->number < context_state(i)->files.count)
      code_withdraw(context_state(i)->files.items[binary->number]);
}

EXPORTED void __cudaRegisterFunction(Binary *binary, const void *stub, const char *symbol) {
  API_QUERY;
  if (binary->is_registered) return;
  // A template's stub is registered by each file that uses it, and any of them will do.
  HostFunction function = {.binary = binary, .symbol = symbol};
  *map_slot(&runtime.registry.function_by_stub, &stub, sizeof stub) =
      arena_copy(&runtime.platform->lasting, &function, sizeof function);
}

EXPORTED void __cudaRegisterVar(Binary *binary, char *address, const char *symbol, const char *name,
                                int is_extern, size_t bytes) {
  API_QUERY;
  (void)name;
  if (binary->is_registered || (is_extern && registry_has_variable(address))) return;
  HostVariable *variable = ARENA_NEW(&runtime.platform->lasting, HostVariable, 1);
  *variable = (HostVariable){.binary = binary, .symbol = symbol};
  *map_slot(&runtime.registry.variable_by_address, &address, sizeof address) = variable;
  const ManagedSection *section = managed_section_of(address);
  if (!section || is_extern) return;
  variable->managed = memory_find(runtime.platform->memory, (uintptr_t)address);
  if (!variable->managed) {
    variable->managed = memory_adopt(runtime.platform->memory, REGION_MANAGED, (uintptr_t)address,
                                     section->view + (address - section->begin), bytes,
                                     demangle_variable(&runtime.platform->lasting, symbol));
    NOTIFY(runtime.platform, allocated, variable->managed, runtime.platform->call);
  }
  VEC_PUSH(&runtime.registry.managed_variables, variable);
}
