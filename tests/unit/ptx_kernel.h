// The body of a kernel to a whole PTX module. The kernel is `k(out, in, n)`. It starts with those
// in %out, %in and %n, threadIdx.x in %t, and blockIdx.x * blockDim.x + threadIdx.x in %i.
#pragma once
#include <stdint.h>

#include "base/arena.h"

typedef struct {
  uint64_t out, in;
  uint32_t n;
} KernelArguments;

static inline const char *ptx_kernel(Arena *arena, const char *body) {
  return arena_format(
      arena,
      ".version 7.0\n.target sm_80\n.address_size 64\n"
      ".global .u32 counter;\n"
      ".visible .entry k(.param .u64 out, .param .u64 in, .param .u32 n) {\n"
      ".shared .align 4 .b8 tile[1024];\n"
      ".reg .b32 %%r<10>, %%n, %%t, %%i; .reg .b64 %%d<10>, %%out, %%in; .reg .pred %%p<4>;\n"
      "ld.param.u64 %%out, [out]; ld.param.u64 %%in, [in]; ld.param.u32 %%n, [n];\n"
      "mov.u32 %%t, %%tid.x; mad.lo.u32 %%i, %%ctaid.x, %%ntid.x, %%t;\n"
      "%s\nret;\n}\n",
      body);
}
