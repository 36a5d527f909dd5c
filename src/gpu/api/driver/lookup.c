// cuGetProcAddress: a function's name and a version of CUDA come in, and its address goes out.
#include <ctype.h>
#include <dlfcn.h>

#include "gpu/api/driver/entry.h"

// The functions whose parameters changed, each with its newest form first. A NULL symbol is a form
// that the virtual GPU lacks.
static const struct {
  const char *name;
  int since;
  const char *symbol;
} forms[] = {
    {"cuGetProcAddress", 12000, "cuGetProcAddress_v2"},
    {"cuCtxCreate", 12050, "cuCtxCreate_v4"},
    {"cuCtxCreate", 11040, NULL},
    {"cuCtxGetDevice", 13000, "cuCtxGetDevice_v2"},
    {"cuCtxSynchronize", 13000, "cuCtxSynchronize_v2"},
    {"cuStreamGetCtx", 12050, NULL},
    {"cuMemAdvise", 12020, "cuMemAdvise_v2"},
    {"cuMemPrefetchAsync", 12020, "cuMemPrefetchAsync_v2"},
    {"cuGraphInstantiate", 12000, "cuGraphInstantiateWithFlags"},
    {"cuGraphInstantiate", 0, "cuGraphInstantiate_v2"},
};

static void *find(const char *name, int version) {
  size_t i = 0;
  while (i < COUNT_OF(forms) && (version < forms[i].since || strcmp(name, forms[i].name) != 0)) i++;
  const char *symbol = i < COUNT_OF(forms) ? forms[i].symbol : name;
  bool is_drivers =
      text_starts_with(name, "cu") && isupper((unsigned char)name[2]) && !strchr(name, '_');
  Dl_info own;
  if (!symbol || !is_drivers || !dladdr(forms, &own)) return NULL;
  return dlsym(dlopen(own.dli_fname, RTLD_LAZY | RTLD_NOLOAD), symbol);
}

// Wrappers ask for every function that they know, so a missing one is no finding.
CUresult cuGetProcAddress_v2(const char *name, void **function, int version, cuuint64_t flags,
                             CUdriverProcAddressQueryResult *status) {
  DRIVER_CALL(NOTHING);
  DRIVER_TRY(check_given(name, "name"));
  DRIVER_TRY(check_given(function, "result"));
  if (version > CUDA_VERSION) return CUDA_ERROR_INVALID_VALUE;
  runtime.per_thread_streams |= flags == CU_GET_PROC_ADDRESS_PER_THREAD_DEFAULT_STREAM;
  *function = find(name, version);
  if (status)
    *status = *function ? CU_GET_PROC_ADDRESS_SUCCESS : CU_GET_PROC_ADDRESS_SYMBOL_NOT_FOUND;
  return CUDA_SUCCESS;
}

CUresult cuGetProcAddress(const char *name, void **function, int version, cuuint64_t flags) {
  DRIVER_CALL(NOTHING);
  CUresult result = cuGetProcAddress_v2(name, function, version, flags, NULL);
  return result || *function ? result : CUDA_ERROR_NOT_FOUND;
}
