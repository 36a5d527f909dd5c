#include "tool/toolchain/card.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

#include "base/alloc.h"
#include "base/file.h"
#include "base/process.h"

enum { MOST_CARDS = 64 };

// The numbers are those of the driver API's CUdevice_attribute.
static const struct {
  int attribute;
  size_t offset;
} nvidia_attributes[] = {
    {1, offsetof(Card, threads_per_block)},
    {2, offsetof(Card, block_size[0])},
    {3, offsetof(Card, block_size[1])},
    {4, offsetof(Card, block_size[2])},
    {5, offsetof(Card, grid_size[0])},
    {6, offsetof(Card, grid_size[1])},
    {7, offsetof(Card, grid_size[2])},
    {8, offsetof(Card, shared_bytes_per_block)},
    {9, offsetof(Card, constant_bytes)},
    {10, offsetof(Card, warp_size)},
    {12, offsetof(Card, registers_per_block)},
    {13, offsetof(Card, clock_khz)},
    {16, offsetof(Card, multiprocessors)},
    {36, offsetof(Card, memory_clock_khz)},
    {37, offsetof(Card, memory_bus_bits)},
    {38, offsetof(Card, l2_bytes)},
    {39, offsetof(Card, threads_per_multiprocessor)},
    {40, offsetof(Card, copy_engines)},
    {75, offsetof(Card, major)},
    {76, offsetof(Card, minor)},
    {81, offsetof(Card, shared_bytes_per_multiprocessor)},
    {97, offsetof(Card, shared_bytes_per_block_opt_in)},
    {106, offsetof(Card, blocks_per_multiprocessor)},
};

typedef struct {
  int (*init)(unsigned flags);
  int (*get)(int *device, int ordinal);
  int (*name)(char *name, int bytes, int device);
  int (*memory)(size_t *bytes, int device);
  int (*attribute)(int *value, int attribute, int device);
} NvidiaDriver;

// The library stays loaded: once started, it has threads of its own.
static bool load_nvidia_driver(NvidiaDriver *driver) {
  void *library = dlopen("libcuda.so.1", RTLD_LAZY);
  return library && (driver->init = dlsym(library, "cuInit")) &&
         (driver->get = dlsym(library, "cuDeviceGet")) &&
         (driver->name = dlsym(library, "cuDeviceGetName")) &&
         (driver->memory = dlsym(library, "cuDeviceTotalMem_v2")) &&
         (driver->attribute = dlsym(library, "cuDeviceGetAttribute"));
}

static Card read_nvidia_card(Arena *arena, const NvidiaDriver *driver, int device) {
  Card card = {0};
  char name[256] = "";
  size_t memory_bytes = 0;
  driver->name(name, sizeof name - 1, device);
  driver->memory(&memory_bytes, device);
  for (size_t i = 0; i < COUNT_OF(nvidia_attributes); i++) {
    int value = 0;
    if (driver->attribute(&value, nvidia_attributes[i].attribute, device) == 0 && value > 0)
      *(uint64_t *)((char *)&card + nvidia_attributes[i].offset) = (uint64_t)value;
  }
  card.name = arena_format(arena, "%s", name);
  card.memory_bytes = memory_bytes;
  card.architecture = arena_format(arena, "sm_%u%u", (unsigned)card.major, (unsigned)card.minor);
  return card;
}

static size_t find_nvidia_cards(Arena *arena, Card *cards, const char **why_none) {
  enum { NO_DEVICE = 100 };
  NvidiaDriver driver;
  *why_none = "NVIDIA's driver is not installed";
  if (!load_nvidia_driver(&driver)) return 0;
  int error = driver.init(0), count = 0, device;
  *why_none = error && error != NO_DEVICE
                  ? arena_format(arena, "NVIDIA's driver does not start (error %d)", error)
                  : "NVIDIA's driver sees no card";
  for (; !error && count < MOST_CARDS && driver.get(&device, count) == 0; count++)
    cards[count] = read_nvidia_card(arena, &driver, device);
  return (size_t)count;
}

// The vendors' installers leave their tools off the PATH.
static const char *find_tool(Arena *arena, const char *name, const char *const *variables,
                             const char *usual_root) {
  const char *path = process_find(arena, name), *root = NULL;
  for (; !root && *variables; variables++) root = getenv(*variables);
  if (path) return path;
  return process_find(arena, arena_format(arena, "%s/bin/%s", root ? root : usual_root, name));
}

static const char *find_rocm_tool(Arena *arena, const char *name) {
  return find_tool(arena, name, STRINGS("ROCM_PATH", "HIP_PATH"), "/opt/rocm");
}

// The rest of the first line of `agent` that reads "  LABEL:   value".
static const char *amd_field(Arena *arena, const char *agent, const char *label) {
  const char *line = strstr(agent, arena_format(arena, "  %s:", label));
  if (!line) return "";
  line += strlen(label) + strlen("  :");
  line += strspn(line, " ");
  size_t length = strcspn(line, "\r\n");
  while (length && line[length - 1] == ' ') length--;
  return arena_string(arena, line, length);
}

static uint64_t amd_number(Arena *arena, const char *agent, const char *label) {
  return strtoull(amd_field(arena, agent, label), NULL, 10);
}

static uint64_t amd_pool_bytes(Arena *arena, const char *agent, const char *segment) {
  const char *pool = strstr(agent, segment);
  return pool ? 1024 * amd_number(arena, pool, "Size") : 0;
}

static Card read_amd_card(Arena *arena, const char *agent) {
  Card card = {.name = amd_field(arena, agent, "Marketing Name"),
               .architecture = amd_field(arena, agent, "Name"),
               .is_amd = true,
               .multiprocessors = amd_number(arena, agent, "Compute Unit"),
               .warp_size = amd_number(arena, agent, "Wavefront Size"),
               .clock_khz = 1000 * amd_number(arena, agent, "Max Clock Freq. (MHz)"),
               .memory_bytes = amd_pool_bytes(arena, agent, " GLOBAL"),
               .l2_bytes = 1024 * amd_number(arena, agent, "L2"),
               .shared_bytes_per_block = amd_pool_bytes(arena, agent, " GROUP"),
               .threads_per_block = amd_number(arena, agent, "Workgroup Max Size"),
               .threads_per_multiprocessor = amd_number(arena, agent, "Max Work-item Per CU")};
  if (!*card.name) card.name = card.architecture;
  return card;
}

static size_t find_amd_cards(Arena *arena, Card *cards, const char **why_none) {
  static const char HEADING[] = "\nAgent ";
  const char *tool = find_rocm_tool(arena, "rocminfo");
  const char *listing = tool ? process_output(arena, STRINGS(tool)) : NULL;
  *why_none = tool ? "AMD's rocminfo sees no card" : "AMD's rocminfo is not installed";
  size_t count = 0;
  for (const char *next = listing ? strstr(listing, HEADING) : NULL; next && count < MOST_CARDS;) {
    const char *start = next;
    next = strstr(start + 1, HEADING);
    const char *agent = next ? arena_string(arena, start, (size_t)(next - start)) : start;
    if (!strcmp(amd_field(arena, agent, "Device Type"), "GPU"))
      cards[count++] = read_amd_card(arena, agent);
  }
  return count;
}

size_t card_find_all(Arena *arena, Card **cards, Diag *diag) {
  const char *no_nvidia, *no_amd = NULL;
  *cards = ARENA_NEW(arena, Card, MOST_CARDS);
  size_t count = find_nvidia_cards(arena, *cards, &no_nvidia);
  if (!count) count = find_amd_cards(arena, *cards, &no_amd);
  if (!count) diag_error(diag, "no GPU was found: %s, and %s", no_nvidia, no_amd);
  return count;
}

Card card_of_device(const Device *device) {
  const SmLimits *sm = device->sm;
  return (Card){.name = device->product,
                .architecture = sm->name,
                .is_amd = sm->is_amd,
                .major = (uint64_t)device->major,
                .minor = (uint64_t)device->minor,
                .multiprocessors = device->multiprocessors,
                .warp_size = sm->warp_size,
                .clock_khz = device->clock_khz,
                .memory_clock_khz = device->memory_clock_khz,
                .memory_bus_bits = device->memory_bus_bits,
                .memory_bytes = device->memory_bytes,
                .l2_bytes = device->l2_bytes,
                .constant_bytes = device_constant_bytes(device),
                .shared_bytes_per_block = sm->block_shared_bytes,
                .shared_bytes_per_block_opt_in = sm_max_block_shared_bytes(sm),
                .shared_bytes_per_multiprocessor = sm->shared_bytes,
                .registers_per_block = sm_block_registers(sm),
                .threads_per_block = sm->max_block_threads,
                .threads_per_multiprocessor = sm->max_threads,
                .blocks_per_multiprocessor = sm->max_blocks,
                .copy_engines = device->copy_engines,
                .block_size = {DEVICE_MAX_BLOCK_XY, DEVICE_MAX_BLOCK_XY, sm_max_block_z(sm)},
                .grid_size = {DEVICE_MAX_GRID_X, sm_max_grid_yz(sm), sm_max_grid_yz(sm)}};
}

const char *card_target(const Card *card) {
  const char *chosen = getenv("WARPLAB_GPU_ARCH");
  return chosen && *chosen ? chosen : card->architecture;
}

const char *card_find_compiler(Arena *arena, bool is_amd, Diag *diag) {
  const char *path =
      is_amd ? find_rocm_tool(arena, "hipcc")
             : find_tool(arena, "nvcc", STRINGS("CUDA_HOME", "CUDA_PATH"), "/usr/local/cuda");
  if (!path && is_amd)
    diag_error(diag, "hipcc was not found; install ROCm, or set ROCM_PATH to where it is");
  else if (!path)
    diag_error(diag, "nvcc was not found; install NVIDIA's CUDA toolkit, or set CUDA_HOME to "
                     "where it is");
  return path;
}
