// Tells the runtime where the section of __managed__ variables lies. Each file's part of it is
// padded to whole pages, so that the runtime can protect them without touching other data.
#pragma once
#include "../cuda_runtime_api.h"

#if defined(__clang__) && defined(__CUDA__) && !defined(__CUDA_ARCH__)
__asm__(".pushsection warplab_managed, \"aw\", %progbits\n"
        ".subsection 1\n"
        ".balign 4096\n"
        ".popsection");

extern "C" __attribute__((weak, visibility("hidden"))) char __start_warplab_managed[],
    __stop_warplab_managed[];

// Runs before the constructor that registers the variables.
__attribute__((constructor(101))) static void __warplab_managed_section() {
  __cudaWarplabRegisterManaged(__start_warplab_managed, __stop_warplab_managed);
}
#endif
