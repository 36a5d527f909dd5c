#include "gpu/api/cudart/registry.h"

#include "base/demangle.h"

// What the compiler passes to __cudaRegisterFatBinary.
typedef struct {
  int magic, version;
  const char *ptx;
} Wrapper;

// The device code of one source file.
typedef struct Binary {
  CodeFile *file;
  bool is_registered; // warplab/registration.h says why it all comes twice
} Binary;

typedef struct HostVariable {
  Binary *binary;
  const char *symbol;
  Region *managed; // where the host sees it too, or NULL
} HostVariable;

typedef struct ManagedSection {
  char *begin, *end;
  uint8_t *view;
} ManagedSection;

// The host may read a managed variable before it calls anything, so it gets its value at once.
static void bind_managed(const HostVariable *variable) {
  Failure failure;
  CodeFile *file = variable->binary->file;
  if (file->ptx && !code_bind_variable(file, variable->symbol, variable->managed, &failure))
    fail_for(&failure);
}

cudaError_t registry_function(const void *stub, KernelFunction **function) {
  *function = map_get(&runtime.registry.function_by_stub, &stub, sizeof stub);
  if (!*function) {
    cudaError_t code = stub ? cudaErrorInvalidResourceHandle : cudaErrorInvalidDeviceFunction;
    fail(code, "the function is not a __global__ one");
    return code;
  }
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
  *region = variable->managed ? variable->managed
                              : code_variable(variable->binary->file, variable->symbol, &failure);
  return *region ? cudaSuccess : fail_for(&failure);
}

void registry_reset(void) {
  VEC_FOR_EACH (variable, &runtime.registry.managed_variables) bind_managed(*variable);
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
    if ((*known)->file->ptx == wrapper->ptx) return *known;
  profiler_reconsider(runtime.platform->profiler); // this may be a library that was just opened
  Binary *binary = ARENA_NEW(&runtime.platform->lasting, Binary, 1);
  binary->file = code_add(runtime.context, wrapper->ptx);
  VEC_PUSH(&runtime.registry.binaries, binary);
  return binary;
}

EXPORTED void __cudaRegisterFatBinaryEnd(Binary *binary) {
  API_QUERY;
  if (binary->is_registered) return;
  binary->is_registered = true;
  VEC_FOR_EACH (variable, &runtime.registry.managed_variables)
    if ((*variable)->binary == binary) bind_managed(*variable);
}

EXPORTED void __cudaUnregisterFatBinary(Binary *binary) {
  API_QUERY;
  code_withdraw(binary->file);
}

EXPORTED void __cudaRegisterFunction(Binary *binary, const void *stub, const char *symbol) {
  API_QUERY;
  if (binary->is_registered) return;
  // A template's stub is registered by each file that uses it, and any of them will do.
  *map_slot(&runtime.registry.function_by_stub, &stub, sizeof stub) =
      code_function(binary->file, symbol);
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
