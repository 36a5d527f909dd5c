#include "gpu/api/cudart/registry.h"

#include "base/demangle.h"
#include "base/map.h"
#include "base/text.h"
#include "base/vec.h"
#include "gpu/api/cudart/mapping.h"
#include "gpu/observe/profile/profile.h"

// What the compiler passes to __cudaRegisterFatBinary.
typedef struct {
  int magic, version;
  const char *ptx;
} Wrapper;

// How the image that nvcc puts in place of the PTX text begins.
#define NVCC_IMAGE_MAGIC "\x50\xed\x55\xba"

// The device code of one source file.
struct Binary {
  const char *ptx; // NULL once its library is unloaded
  Module *module;
  bool is_registered; // warplab/registration.h says why it all comes twice
};

typedef struct {
  Binary *binary;
  const char *symbol;
  Region *managed; // where the host sees it too, or NULL
} Variable;

typedef struct {
  char *begin, *end;
  uint8_t *view;
} ManagedSection;

static Arena arena;
static Image *image;
static VEC(Binary *) binaries;
static VEC(Function *) functions;
static VEC(Variable *) managed_variables;
static VEC(ManagedSection) managed_sections;
static Map function_by_stub, variable_by_address;

_Noreturn static void refuse(const Diag *diag, const char *kernel_symbol) {
  runtime_refuse(diag->message, kernel_symbol ? demangle_function(&arena, kernel_symbol) : NULL,
                 diag->where);
}

// Any file may define what another one uses, so all are parsed together.
static void parse_binaries(void) {
  if (!image) image = image_create(runtime.memory);
  VEC_FOR_EACH (each, &binaries) {
    Binary *binary = *each;
    if (binary->module || !binary->ptx) continue;
    Diag diag = {0};
    if (text_starts_with(binary->ptx, NVCC_IMAGE_MAGIC))
      diag_error(&diag, "part of this program was built by NVIDIA's nvcc, whose code the virtual "
                        "GPU does not run; rebuild it from source with warplab");
    else
      binary->module = image_add_module(image, binary->ptx, strlen(binary->ptx), &diag);
    if (!binary->module) refuse(&diag, NULL);
  }
}

static cudaError_t load(const Binary *binary) {
  parse_binaries(); // a library may have been opened since the last time
  if (binary->module) return cudaSuccess;
  return fail(cudaErrorCudartUnloading, "the device code is already unloaded");
}

// The host may read a managed variable before it calls anything, so it gets its value at once.
static void bind_managed(const Variable *variable) {
  Diag diag = {0};
  if (!variable->binary->ptx || load(variable->binary) != cudaSuccess) return;
  if (!image_bind_variable(variable->binary->module, variable->symbol, variable->managed, &diag))
    refuse(&diag, NULL);
}

cudaError_t registry_function(const void *stub, Function **function) {
  Function *found = *function = map_get(&function_by_stub, &stub, sizeof stub);
  if (!found) {
    cudaError_t code = stub ? cudaErrorInvalidResourceHandle : cudaErrorInvalidDeviceFunction;
    fail(code, "the function is not a __global__ one");
    return code;
  }
  if (found->kernel) return cudaSuccess;
  TRY(load(found->binary));
  Diag diag = {0};
  found->kernel = image_kernel(found->binary->module, found->symbol, &diag);
  if (!found->kernel) refuse(&diag, found->symbol);
  uint32_t static_bytes = kernel_info(found->kernel)->static_shared_bytes;
  found->max_dynamic_shared_bytes =
      static_bytes < DEFAULT_BLOCK_SHARED_BYTES ? DEFAULT_BLOCK_SHARED_BYTES - static_bytes : 0;
  found->carveout = cudaSharedmemCarveoutDefault;
  return cudaSuccess;
}

int registry_architecture(const Function *function) {
  return (int)image_module_target(function->binary->module);
}

bool registry_has_variable(const void *symbol) {
  return map_get(&variable_by_address, &symbol, sizeof symbol) != NULL;
}

cudaError_t registry_variable(const void *symbol, Region **region) {
  const Variable *variable = map_get(&variable_by_address, &symbol, sizeof symbol);
  if (!variable) {
    fail_with((FailedCall){.code = cudaErrorInvalidSymbol,
                           .help = "pass the variable itself, with no `&`, index or quotes; for "
                                   "memory from cudaMalloc, use cudaMemcpy"},
              "the symbol is not a __device__ or __constant__ variable");
    return cudaErrorInvalidSymbol;
  }
  TRY(load(variable->binary));
  Diag diag = {0};
  *region = variable->managed ? variable->managed
                              : image_variable(variable->binary->module, variable->symbol, &diag);
  if (!*region) refuse(&diag, NULL);
  return cudaSuccess;
}

void registry_reset(void) {
  if (image) image_destroy(image);
  image = NULL;
  VEC_FOR_EACH (binary, &binaries) (*binary)->module = NULL;
  VEC_FOR_EACH (function, &functions) (*function)->kernel = NULL;
  VEC_FOR_EACH (variable, &managed_variables) bind_managed(*variable);
}

static const ManagedSection *managed_section_of(const char *address) {
  VEC_FOR_EACH (section, &managed_sections)
    if (address >= section->begin && address < section->end) return section;
  return NULL;
}

void __cudaWarplabRegisterManaged(char *begin, char *end) {
  API_QUERY;
  if (begin == end || managed_section_of(begin)) return;
  uint8_t *view = mapping_add_view(begin, (size_t)(end - begin));
  VEC_PUSH(&managed_sections, (ManagedSection){begin, end, view});
}

// The entry points that compilers call. Their other arguments say nothing that the PTX does not.

EXPORTED Binary *__cudaRegisterFatBinary(const Wrapper *wrapper) {
  API_QUERY;
  VEC_FOR_EACH (known, &binaries)
    if ((*known)->ptx == wrapper->ptx) return *known;
  profile_prepare(runtime.device); // this may be a library that was just opened
  Binary *binary = ARENA_NEW(&arena, Binary, 1);
  binary->ptx = wrapper->ptx;
  VEC_PUSH(&binaries, binary);
  return binary;
}

EXPORTED void __cudaRegisterFatBinaryEnd(Binary *binary) {
  API_QUERY;
  if (binary->is_registered) return;
  binary->is_registered = true;
  VEC_FOR_EACH (variable, &managed_variables)
    if ((*variable)->binary == binary) bind_managed(*variable);
}

EXPORTED void __cudaUnregisterFatBinary(Binary *binary) {
  API_QUERY;
  binary->ptx = NULL;
}

EXPORTED void __cudaRegisterFunction(Binary *binary, const void *stub, const char *symbol) {
  API_QUERY;
  if (binary->is_registered) return;
  // A template's stub is registered by each file that uses it, and any of them will do.
  Function *function = ARENA_NEW(&arena, Function, 1);
  *function = (Function){.binary = binary, .symbol = symbol};
  VEC_PUSH(&functions, function);
  *map_slot(&function_by_stub, &stub, sizeof stub) = function;
}

EXPORTED void __cudaRegisterVar(Binary *binary, char *address, const char *symbol, const char *name,
                                int is_extern, size_t bytes) {
  API_QUERY;
  (void)name;
  if (binary->is_registered || (is_extern && registry_has_variable(address))) return;
  Variable *variable = ARENA_NEW(&arena, Variable, 1);
  *variable = (Variable){.binary = binary, .symbol = symbol};
  *map_slot(&variable_by_address, &address, sizeof address) = variable;
  const ManagedSection *section = managed_section_of(address);
  if (!section || is_extern) return;
  variable->managed = memory_find(runtime.memory, (uintptr_t)address);
  if (!variable->managed) {
    variable->managed = memory_adopt(runtime.memory, REGION_MANAGED, (uintptr_t)address,
                                     section->view + (address - section->begin), bytes,
                                     demangle_variable(&arena, symbol));
    NOTIFY(allocated, variable->managed, runtime.call);
  }
  VEC_PUSH(&managed_variables, variable);
}
