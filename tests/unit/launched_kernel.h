// A test's kernel (ptx_kernel.h), loaded with two buffers and ready to launch on one worker.
#pragma once
#include <string.h>

#include "gpu/engine/launch.h"
#include "ptx_kernel.h"
#include "unit.h"

typedef struct {
  Arena lasting;
  Image *image;
  Region *out, *in;
  KernelArguments arguments;
  Launch launch;
} LaunchedKernel;

static inline const Kernel *load_kernel(Image *image, Arena *arena, const char *body, Diag *diag) {
  const char *ptx = ptx_kernel(arena, body);
  Module *module = image_add_module(image, ptx, strlen(ptx), diag);
  assert_string_equal(diag->message, "");
  return image_kernel(module, "k", diag);
}

static inline void set_up_kernel(LaunchedKernel *k, const char *body, uint64_t buffer_bytes) {
  Diag diag = {0};
  AddressSpace *memory = memory_create(false);
  *k = (LaunchedKernel){.out = memory_allocate(memory, REGION_DEVICE, buffer_bytes, "out"),
                        .in = memory_allocate(memory, REGION_DEVICE, buffer_bytes, "in")};
  k->image = image_create(memory, &k->lasting, WARP_SIZE);
  k->arguments = (KernelArguments){k->out->address, k->in->address, 0};
  k->launch = (Launch){.engine = engine_create(),
                       .kernel = load_kernel(k->image, &k->lasting, body, &diag),
                       .memory = memory,
                       .grid = {1, 1, 1},
                       .block = {WARP_SIZE, 1, 1},
                       .parameters = &k->arguments,
                       .multiprocessors = 1,
                       .resident_blocks = 1,
                       .threads = 1};
  assert_string_equal(diag.message, "");
}

static inline void tear_down_kernel(LaunchedKernel *k) {
  image_destroy(k->image);
  engine_destroy(k->launch.engine);
  memory_destroy(k->launch.memory);
  arena_free(&k->lasting);
}
