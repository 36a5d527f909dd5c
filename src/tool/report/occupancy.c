// An SM and a block's needs come in; the calculation goes out as JSON or as text.
#include "tool/report/occupancy.h"

#include <inttypes.h>

#include "channel/coders.h"

// Changes that raise occupancy, the smallest step first.
typedef struct {
  BlockNeeds items[3];
  size_t count;
} Suggestions;

static Suggestions suggest(const SmLimits *sm, BlockNeeds needs) {
  Suggestions all = {0};
  Occupancy now = occupancy_compute(sm, needs);
  if (occupancy_fit_blocks(sm, needs, now.blocks_per_sm + 1, &all.items[all.count])) all.count++;
  BlockNeeds resized = needs;
  resized.threads = occupancy_better_threads(sm, needs);
  if (resized.threads) all.items[all.count++] = resized;

  uint32_t most = now.allowed[LIMIT_THREADS];
  if (now.allowed[LIMIT_BLOCKS] < most) most = now.allowed[LIMIT_BLOCKS];
  uint32_t reached = all.count ? occupancy_compute(sm, all.items[0]).blocks_per_sm : 0;
  if (most > reached && most > now.blocks_per_sm + 1 &&
      occupancy_fit_blocks(sm, needs, most, &all.items[all.count]))
    all.count++;
  return all;
}

static json_t *needs_json(const SmLimits *sm, BlockNeeds needs) {
  Occupancy occupancy = occupancy_compute(sm, needs);
  json_t *object = json_pack("{sI sI sI}", "threads", (json_int_t)needs.threads, "registers",
                             (json_int_t)needs.registers, "shared", (json_int_t)needs.shared_bytes);
  if (needs.scalar_registers)
    json_object_set_new(object, "scalar_registers", json_integer(needs.scalar_registers));
  OccupancyRecord record = occupancy_record(&occupancy);
  json_object_update_new(object, codec_write(code_occupancy, &record));
  return object;
}

json_t *occupancy_document(const SmLimits *sm, BlockNeeds needs) {
  Occupancy occupancy = occupancy_compute(sm, needs);
  json_t *limits = json_object();
  for (Limit limit = 0; limit < LIMIT_COUNT; limit++) {
    uint32_t allowed = occupancy.allowed[limit];
    json_object_set_new(limits, occupancy_limit_name(limit),
                        allowed == OCCUPANCY_UNLIMITED ? json_null() : json_integer(allowed));
  }
  json_t *changes = json_array();
  Suggestions suggestions = suggest(sm, needs);
  for (size_t i = 0; i < suggestions.count; i++)
    json_array_append_new(changes, needs_json(sm, suggestions.items[i]));

  json_t *document = json_pack("{si ss}", "format", 1, "architecture", sm->name);
  json_object_update_new(document, needs_json(sm, needs));
  json_object_update_new(document, json_pack("{so so}", "limits", limits, "suggestions", changes));
  return document;
}

// One calculation, with the vendor's words for its parts.
typedef struct {
  Text *out;
  const SmLimits *sm;
  BlockNeeds needs;
  Occupancy result;
  const char *warp, *unit, *partition;
} Sheet;

#define NEXT_LINE "\n                         "

static const char *plural(uint64_t count) { return count == 1 ? "" : "s"; }

static void explain_threads(const Sheet *sheet) {
  const SmLimits *sm = sheet->sm;
  if (sheet->needs.threads > sm->max_block_threads) {
    text_format(sheet->out, "a block may have at most %u threads", sm->max_block_threads);
    return;
  }
  text_format(sheet->out, "%u threads = %u %ss per %s, / %u per block", sm->max_threads,
              sm->max_threads / sm->warp_size, sheet->warp, sheet->unit,
              sheet->result.warps_per_block);
}

static void explain_register_file(const Sheet *sheet) {
  const SmLimits *sm = sheet->sm;
  const Occupancy *result = &sheet->result;
  uint64_t rounded = result->registers_per_warp / sm->warp_size;
  if (rounded != sheet->needs.registers)
    text_format(sheet->out, "%u registers round up to ", sheet->needs.registers);
  text_format(sheet->out, "%" PRIu64 " per thread x %u lanes = %" PRIu64 " per %s" NEXT_LINE,
              rounded, sm->warp_size, result->registers_per_warp, sheet->warp);
  if (sm->partitions == 1) {
    text_format(sheet->out, "%u per %s / (%" PRIu64 " x %u = %" PRIu64 " per block)", sm->registers,
                sheet->unit, result->registers_per_warp, result->warps_per_block,
                result->registers_per_warp * result->warps_per_block);
    return;
  }
  uint32_t each = sm->registers / sm->partitions;
  uint64_t warps = each / result->registers_per_warp;
  text_format(sheet->out, "%u per %s / %" PRIu64 " = %" PRIu64 " %s%s", each, sheet->partition,
              result->registers_per_warp, warps, sheet->warp, plural(warps));
  if (result->warps_per_partition < warps)
    text_format(sheet->out, ", but over %d scalar registers allow %u", AMD_FREE_SCALAR_REGISTERS,
                result->warps_per_partition);
  text_format(sheet->out, NEXT_LINE "%u x %u %ss = %u %ss per %s, / %u per block",
              result->warps_per_partition, sm->partitions, sheet->partition,
              result->warps_per_partition * sm->partitions, sheet->warp, sheet->unit,
              result->warps_per_block);
}

static void explain_registers(const Sheet *sheet) {
  if (!sheet->needs.registers)
    text_format(sheet->out, "not counted");
  else if (sheet->needs.registers > sheet->sm->max_thread_registers)
    text_format(sheet->out, "a thread may have at most %u", sheet->sm->max_thread_registers);
  else
    explain_register_file(sheet);
}

static void explain_shared(const Sheet *sheet) {
  const SmLimits *sm = sheet->sm;
  uint64_t taken = sheet->result.shared_bytes_per_block;
  if (!taken) {
    text_format(sheet->out, "none used");
    return;
  }
  if (taken != sheet->needs.shared_bytes) {
    text_format(sheet->out, "%u bytes", sheet->needs.shared_bytes);
    if (sm->reserved_shared_bytes)
      text_format(sheet->out, " + %u reserved", sm->reserved_shared_bytes);
    text_format(sheet->out, ", rounded up to a multiple of %u = %" PRIu64 NEXT_LINE,
                sm->shared_granule, taken);
  }
  text_format(sheet->out, "%u bytes per %s / %" PRIu64 " per block", sm->shared_bytes, sheet->unit,
              taken);
}

static void explain_blocks(const Sheet *sheet) {
  uint32_t allowed = sheet->result.allowed[LIMIT_BLOCKS];
  if (allowed == OCCUPANCY_UNLIMITED)
    text_format(sheet->out, "not counted");
  else
    text_format(sheet->out, "at most %u per %s", allowed, sheet->unit);
}

static void explain_limits(const Sheet *sheet) {
  static void (*const explain[LIMIT_COUNT])(const Sheet *) = {explain_threads, explain_registers,
                                                              explain_shared, explain_blocks};
  text_format(sheet->out, "  limit      blocks      arithmetic (quotients round down)\n");
  for (Limit limit = 0; limit < LIMIT_COUNT; limit++) {
    text_format(sheet->out, "  %-10s ", occupancy_limit_name(limit));
    if (sheet->result.allowed[limit] == OCCUPANCY_UNLIMITED)
      text_format(sheet->out, "%6s", "any");
    else
      text_format(sheet->out, "%6u", sheet->result.allowed[limit]);
    text_format(sheet->out, " %-4s ", occupancy_limited_by(&sheet->result, limit) ? "<--" : "");
    explain[limit](sheet);
    text_format(sheet->out, "\n");
  }
}

static void explain_result(const Sheet *sheet) {
  const Occupancy *result = &sheet->result;
  if (result->blocks_per_sm)
    text_format(sheet->out, "%u block%s per %s = %u of %u %ss = %.3g %% occupancy",
                result->blocks_per_sm, plural(result->blocks_per_sm), sheet->unit,
                result->warps_per_sm, sheet->sm->max_threads / sheet->sm->warp_size, sheet->warp,
                100 * result->fraction);
  else
    text_format(sheet->out, "0 blocks per %s: the kernel cannot launch", sheet->unit);
  const char *lead = result->fraction == 1 ? ", the limit of " : ", limited by ";
  for (Limit limit = 0; limit < LIMIT_COUNT; limit++) {
    if (!occupancy_limited_by(result, limit)) continue;
    text_format(sheet->out, "%s%s", lead, occupancy_limit_name(limit));
    lead = " and ";
  }
  text_format(sheet->out, ".\n");
}

static void explain_change(const Sheet *sheet, BlockNeeds to) {
  BlockNeeds from = sheet->needs;
  const struct {
    uint32_t from, to;
    const char *what;
  } parts[] = {{from.threads, to.threads, "threads per block"},
               {from.registers, to.registers, "registers per thread"},
               {from.scalar_registers, to.scalar_registers, "scalar registers"},
               {from.shared_bytes, to.shared_bytes, "bytes of shared memory"}};
  const char *lead = "  ";
  for (size_t i = 0; i < COUNT_OF(parts); i++) {
    if (parts[i].from == parts[i].to) continue;
    text_format(sheet->out, "%s%u %s (now %u)", lead, parts[i].to, parts[i].what, parts[i].from);
    lead = " and ";
  }
  Occupancy after = occupancy_compute(sheet->sm, to);
  text_format(sheet->out, ": %u block%s, %.3g %%\n", after.blocks_per_sm,
              plural(after.blocks_per_sm), 100 * after.fraction);
}

static void explain_notes(const Sheet *sheet) {
  uint32_t idle = sheet->result.warps_per_block * sheet->sm->warp_size - sheet->needs.threads;
  if (idle && sheet->result.blocks_per_sm)
    text_format(sheet->out, "note: each block's last %s has %u idle lane%s, counted as occupied.\n",
                sheet->warp, idle, plural(idle));
  bool is_nvidia = !sheet->sm->is_amd && sheet->sm->partitions > 1;
  if (is_nvidia && sheet->needs.shared_bytes > DEFAULT_BLOCK_SHARED_BYTES &&
      sheet->result.blocks_per_sm)
    text_format(sheet->out, "note: over 48 KiB must be dynamic shared memory, allowed with "
                            "cudaFuncAttributeMaxDynamicSharedMemorySize.\n");
}

void occupancy_explain(Text *out, const SmLimits *sm, BlockNeeds needs) {
  Sheet sheet = {.out = out,
                 .sm = sm,
                 .needs = needs,
                 .result = occupancy_compute(sm, needs),
                 .warp = sm->is_amd ? "wave" : "warp",
                 .unit = sm->is_amd ? "CU" : "SM",
                 .partition = sm->is_amd ? "SIMD" : "partition"};
  text_format(out, "%s: a block of %u thread%s is %u %s%s of %u lanes.\n\n", sm->name,
              needs.threads, plural(needs.threads), sheet.result.warps_per_block, sheet.warp,
              plural(sheet.result.warps_per_block), sm->warp_size);
  explain_limits(&sheet);
  text_format(out, "\n");
  explain_result(&sheet);
  Suggestions suggestions = suggest(sm, needs);
  if (suggestions.count) text_format(out, "To raise it, use:\n");
  for (size_t i = 0; i < suggestions.count; i++) explain_change(&sheet, suggestions.items[i]);
  explain_notes(&sheet);
}
