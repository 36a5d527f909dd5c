// Registers a file's device code before any of the program's own constructors can use it, and tells
// the runtime which device it is for, and where its __managed__ variables lie.
#pragma once
#include "../cuda_runtime_api.h"

#if defined(__clang__) && defined(__CUDA__) && !defined(__CUDA_ARCH__)

// Each file's part of the section is padded to whole pages, so that the runtime can protect them
// without touching other data.
__asm__(".pushsection warplab_managed, \"aw\", %progbits\n"
        ".subsection 1\n"
        ".balign 4096\n"
        ".popsection");
extern "C" __attribute__((weak, visibility("hidden"))) char __start_warplab_managed[],
    __stop_warplab_managed[];

// Clang runs its own constructor last, and emits none for a file with nothing to register. Only the
// assembler can name it. The runtime ignores its second run.
__asm__(".weakref __warplab_clangs_constructor, __cuda_module_ctor\n"
        ".pushsection .data\n"
        ".balign 8\n"
        "__warplab_register_file: .quad __warplab_clangs_constructor\n"
        ".popsection");
extern "C" __attribute__((visibility("hidden"))) void (*__warplab_register_file)(void *);

#ifdef __WARPLAB_BUILT_FOR
extern "C" __attribute__((weak, visibility("default"))) const char __warplab_built_for[] =
    __WARPLAB_BUILT_FOR;
#endif

__attribute__((constructor(102))) static void __warplab_register_early() {
#ifdef __WARPLAB_BUILT_FOR
  if (__warplab_register_file) __cudaWarplabRequireDevice(__WARPLAB_BUILT_FOR);
#endif
  __cudaWarplabRegisterManaged(__start_warplab_managed, __stop_warplab_managed);
  if (__warplab_register_file) __warplab_register_file(0);
}

#endif
