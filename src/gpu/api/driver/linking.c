// The calls that gather several images into one. They are linked by name when that is loaded.
#include "base/file.h"
#include "gpu/api/driver/images.h"
#include "gpu/api/driver/modules.h"

typedef struct CUlinkState_st {
  Handle handle;
  Arena arena;
  Strings files;
  JitLogs logs;
} PendingLink;

static cudaError_t check_link(CUlinkState link) {
  return check_handle(&runtime.driver.links, link, cudaErrorInvalidResourceHandle);
}

CUresult cuLinkCreate(unsigned optionCount, CUjit_option *options, void **values,
                      CUlinkState *link) {
  DRIVER_CALL(CONTEXT);
  JitLogs logs = {0};
  DRIVER_TRY(check_given(link, "new link"));
  DRIVER_TRY(jit_read_options(optionCount, options, values, &logs));
  *link = handle_create(&runtime.driver.links, sizeof **link);
  **link = (PendingLink){(*link)->handle, .logs = logs};
  return CUDA_SUCCESS;
}
ALSO_V2(cuLinkCreate);

// A mistake in a file is told when it is added, as by a card's driver.
static cudaError_t add(CUlinkState link, CUjitInputType type, const char *image, const char *name) {
  if (type == CU_JIT_INPUT_OBJECT || type == CU_JIT_INPUT_LIBRARY || type == CU_JIT_INPUT_NVVM)
    return fail_unsupported("the virtual GPU does not support linking objects, archives or NVVM's "
                            "code while a program runs",
                            "add what `nvcc -rdc=true -ptx` or `-cubin` makes", NULL,
                            (SourceLoc){0});
  if ((unsigned)type > CU_JIT_INPUT_NVVM)
    return fail(cudaErrorInvalidValue, "there is no type of input %d", (int)type);
  Strings files = {0};
  CUmodule trial = NULL;
  TRY(image_unpack(&link->arena, image, name, &files));
  TRY(module_create(&files, &trial));
  module_destroy(trial);
  strings_add_all(&link->arena, &link->files, files.items);
  return cudaSuccess;
}

CUresult cuLinkAddData(CUlinkState link, CUjitInputType type, void *data, size_t bytes,
                       const char *name, unsigned optionCount, CUjit_option *options,
                       void **values) {
  DRIVER_CALL(CONTEXT);
  DRIVER_TRY(check_link(link));
  DRIVER_TRY(check_given(data, "image"));
  JitLogs logs = link->logs;
  DRIVER_TRY(jit_read_options(optionCount, options, values, &logs));
  return driver_result(
      jit_log(&logs, add(link, type, arena_string(&link->arena, data, bytes), name)));
}
ALSO_V2(cuLinkAddData);

CUresult cuLinkAddFile(CUlinkState link, CUjitInputType type, const char *path,
                       unsigned optionCount, CUjit_option *options, void **values) {
  DRIVER_CALL(CONTEXT);
  DRIVER_TRY(check_link(link));
  JitLogs logs = link->logs;
  const char *image = NULL;
  DRIVER_TRY(jit_read_options(optionCount, options, values, &logs));
  DRIVER_TRY(image_read(&link->arena, path, &image));
  // What kernels need of the runtime is built in.
  if (!strcmp(path_name(path), "libcudadevrt.a")) return CUDA_SUCCESS;
  return driver_result(jit_log(&logs, add(link, type, image, path)));
}
ALSO_V2(cuLinkAddFile);

CUresult cuLinkComplete(CUlinkState link, void **image, size_t *bytes) {
  DRIVER_CALL(CONTEXT);
  DRIVER_TRY(check_link(link));
  DRIVER_TRY(check_given(image, "result"));
  *image = (void *)image_pack(&link->arena, &link->files);
  if (bytes) *bytes = strlen(*image) + 1;
  return CUDA_SUCCESS;
}

CUresult cuLinkDestroy(CUlinkState link) {
  DRIVER_CALL(INIT);
  DRIVER_TRY(check_link(link));
  arena_free(&link->arena);
  handle_destroy(&runtime.driver.links, &link->handle);
  return CUDA_SUCCESS;
}
