// warplab devices: describes the virtual GPU or the real ones, as text or JSON.
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "base/alloc.h"
#include "tool/cli/options.h"
#include "tool/toolchain/card.h"

typedef enum { SHOW_COUNT, SHOW_BYTES, SHOW_KHZ, SHOW_BITS, SHOW_XYZ } Shown;

typedef struct {
  const char *label, *key;
  size_t offset;
  Shown shown;
} DeviceRow;

#define ROW(label, field, shown)                                                                   \
  { label, #field, offsetof(Card, field), shown }
static const DeviceRow rows[] = {
    ROW("Multiprocessors", multiprocessors, SHOW_COUNT),
    ROW("Warp size", warp_size, SHOW_COUNT),
    ROW("Clock", clock_khz, SHOW_KHZ),
    ROW("Global memory", memory_bytes, SHOW_BYTES),
    ROW("Memory clock", memory_clock_khz, SHOW_KHZ),
    ROW("Memory bus width", memory_bus_bits, SHOW_BITS),
    ROW("L2 cache", l2_bytes, SHOW_BYTES),
    ROW("Constant memory", constant_bytes, SHOW_BYTES),
    ROW("Shared memory per block", shared_bytes_per_block, SHOW_BYTES),
    ROW("Shared memory per block, opted in", shared_bytes_per_block_opt_in, SHOW_BYTES),
    ROW("Shared memory per multiprocessor", shared_bytes_per_multiprocessor, SHOW_BYTES),
    ROW("Registers per block", registers_per_block, SHOW_COUNT),
    ROW("Threads per block", threads_per_block, SHOW_COUNT),
    ROW("Threads per multiprocessor", threads_per_multiprocessor, SHOW_COUNT),
    ROW("Blocks per multiprocessor", blocks_per_multiprocessor, SHOW_COUNT),
    ROW("Largest block (x, y, z)", block_size, SHOW_XYZ),
    ROW("Largest grid (x, y, z)", grid_size, SHOW_XYZ),
    ROW("Copy engines", copy_engines, SHOW_COUNT),
};
#undef ROW

static const uint64_t *row_values(const DeviceRow *row, const Card *card) {
  return (const uint64_t *)((const char *)card + row->offset);
}

static const char *show_bytes(Arena *arena, uint64_t bytes) {
  static const char *const units[] = {"KiB", "MiB", "GiB"};
  double scaled = (double)bytes / 1024;
  size_t unit = 0;
  for (; scaled >= 1024 && unit + 1 < COUNT_OF(units); unit++) scaled /= 1024;
  return arena_format(arena, "%" PRIu64 " bytes (%.4g %s)", bytes, scaled, units[unit]);
}

static const char *show(Arena *arena, Shown shown, const uint64_t *values) {
  switch (shown) {
  case SHOW_BYTES: return show_bytes(arena, *values);
  case SHOW_KHZ: return arena_format(arena, "%.0f MHz", (double)*values / 1000);
  case SHOW_BITS: return arena_format(arena, "%" PRIu64 " bits", *values);
  case SHOW_XYZ:
    return arena_format(arena, "%" PRIu64 ", %" PRIu64 ", %" PRIu64, values[0], values[1],
                        values[2]);
  default: return arena_format(arena, "%" PRIu64, *values);
  }
}

static void print_row(const char *label, const char *value) {
  printf("  %-35s %s\n", label, value);
}

// Memory moves data on both edges of its clock.
static uint64_t peak_bytes_per_second(const Card *card) {
  return 2 * card->memory_clock_khz * 1000 * card->memory_bus_bits / 8;
}

static void print_card(Arena *arena, const Card *card, size_t index, const Device *device) {
  printf("%sDevice %zu: %s%s\n", index ? "\n" : "", index, card->name, device ? " (virtual)" : "");
  print_row("Architecture", card->architecture);
  if (card->major)
    print_row("Compute capability",
              arena_format(arena, "%" PRIu64 ".%" PRIu64, card->major, card->minor));
  for (const DeviceRow *row = rows; row < rows + COUNT_OF(rows); row++)
    if (*row_values(row, card))
      print_row(row->label, show(arena, row->shown, row_values(row, card)));
  if (peak_bytes_per_second(card))
    print_row("Peak memory bandwidth",
              arena_format(arena, "%.0f GB/s", (double)peak_bytes_per_second(card) / 1e9));
  if (!device) return;
  if (!device->checked_against_card)
    printf("\nThese figures come from public specifications, and were not checked on a card.");
  printf("\n--device chooses among:");
  for (size_t i = 0; i < device_count; i++) printf(" %s", device_table[i].name);
  printf("\n");
}

static json_t *card_json(const Card *card, const Device *device) {
  json_t *object = json_pack("{soso}", "name", json_text(card->name), "architecture",
                             json_text(card->architecture));
  if (device) json_object_set_new(object, "device", json_string(device->name));
  if (card->major)
    json_object_set_new(object, "compute_capability",
                        json_pack("[ii]", (int)card->major, (int)card->minor));
  for (const DeviceRow *row = rows; row < rows + COUNT_OF(rows); row++) {
    const uint64_t *values = row_values(row, card);
    if (!*values) continue;
    json_object_set_new(object, row->key,
                        row->shown == SHOW_XYZ
                            ? json_pack("[III]", (json_int_t)values[0], (json_int_t)values[1],
                                        (json_int_t)values[2])
                            : json_integer((json_int_t)*values));
  }
  if (peak_bytes_per_second(card))
    json_object_set_new(object, "peak_bytes_per_second",
                        json_integer((json_int_t)peak_bytes_per_second(card)));
  return object;
}

// `device` is NULL for real cards.
static int describe(Arena *arena, const CommandLine *line, const Card *cards, size_t count,
                    const Device *device) {
  json_t *list = json_array();
  for (size_t i = 0; i < count; i++) {
    if (!options_json_takes_output(line)) print_card(arena, &cards[i], i, device);
    json_array_append_new(list, card_json(&cards[i], device));
  }
  json_t *document =
      json_pack("{sissso}", "format", 1, "gpu", gpu_name(options_gpu(line)), "devices", list);
  return options_write_json(line, document, count ? STATUS_OK : STATUS_UNSUPPORTED);
}

static int run_devices(Arena *arena, const CommandLine *line) {
  const Device *device = device_default();
  if (options_device(line, &device)) return STATUS_USAGE;
  if (options_gpu(line) == GPU_VIRTUAL) {
    Card card = card_of_device(device);
    return describe(arena, line, &card, 1, device);
  }
  Card *cards;
  Diag diag;
  size_t count = card_find_all(arena, &cards, &diag);
  if (!count) cli_fail(STATUS_UNSUPPORTED, "%s", diag.message);
  return describe(arena, line, cards, count, NULL);
}

const Command command_devices = {.name = "devices",
                                 .summary = "Describe the virtual GPU, or this machine's cards",
                                 .options = OPTIONS(&option_gpu, &option_device, &option_json),
                                 .run = run_devices};
