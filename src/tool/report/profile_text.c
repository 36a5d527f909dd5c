// A merged report comes in, and --profile's text goes out: the lines that cost most and what to
// change, the transfers, and then each kernel with a table of its lines.
#include <math.h>
#include <string.h>

#include "base/alloc.h"
#include "base/utf8.h"
#include "channel/paths.h"
#include "channel/terminal.h"
#include "device/device.h"
#include "tool/report/profile.h"

enum {
  LEADING_LINES = 4,
  DETAILED_KERNELS = 24,
  TABLE_LINES = 12,
  LONGEST_NAME = 120,
  LONGEST_SOURCE = 88,
  TABLE_SOURCE = 44,
};

typedef struct {
  Text *out;
  Arena *arena;
  bool colour, has_errors;
  const json_t *document;
  double kernels_ms;
  json_t *advised; // the kernels and lines whose advice was printed
} Sheet;

#define PRINT(sheet, ...) text_format((sheet)->out, __VA_ARGS__)

static const char *styled(const Sheet *sheet, const char *style, const char *text) {
  return sheet->colour ? arena_format(sheet->arena, "\033[%sm%s\033[0m", style, text) : text;
}

// A user's text, safe for a terminal, and cut after about `most` bytes.
static const char *shown(const Sheet *sheet, const char *text, size_t most) {
  size_t length = text ? strlen(text) : 0;
  size_t kept = length > most ? utf8_start(text, most - 3) : length;
  Text safe = {0};
  if (text) terminal_append(&safe, text, kept);
  const char *result =
      arena_format(sheet->arena, "%s%s", text_string(&safe), kept < length ? "..." : "");
  text_free(&safe);
  return result;
}

static const char *name_of(const Sheet *sheet, const json_t *owner, const char *key) {
  return shown(sheet, json_string_at(owner, key), LONGEST_NAME);
}

static const char *source_of(const Sheet *sheet, const json_t *line, size_t most) {
  const char *file = json_string_at(line, "file");
  const char *text =
      file ? paths_read_line(sheet->arena, file, json_integer_at(line, "line")) : NULL;
  return shown(sheet, text ? text + strspn(text, " \t") : NULL, most);
}

// With commas between the thousands.
static const char *whole(const Sheet *sheet, double number) {
  if (number < 1000) return arena_format(sheet->arena, "%.0f", number);
  const char *digits = arena_format(sheet->arena, "%.0f", number);
  size_t count = strlen(digits);
  char *grouped = arena_alloc(sheet->arena, 2 * count);
  for (size_t from = 0, to = 0; from < count; from++) {
    if (from && (count - from) % 3 == 0) grouped[to++] = ',';
    grouped[to++] = digits[from];
  }
  return grouped;
}

// With three digits and a prefix, as "4.19 M".
static const char *scaled(const Sheet *sheet, double number, const char *space) {
  static const char *const prefixes[] = {"", "k", "M", "G", "T", "P"};
  size_t prefix = 0;
  for (; number >= 999.5 && prefix + 1 < COUNT_OF(prefixes); prefix++) number /= 1000;
  return arena_format(sheet->arena, "%.3g%s%s", number, space, prefixes[prefix]);
}

static const char *duration(const Sheet *sheet, double ms) {
  return arena_format(sheet->arena, ms < 999 ? "%.3g ms" : "%.0f ms", ms);
}

// Only the first time.
static void print_advice(const Sheet *sheet, const json_t *owner, const char *indent) {
  const char *identity = arena_format(sheet->arena, "%p", (const void *)owner);
  if (json_object_get(sheet->advised, identity)) return;
  json_object_set_new(sheet->advised, identity, json_true());
  const json_t *advice = NULL;
  size_t index = 0;
  json_array_foreach(json_object_get(owner, "advice"), index, advice) {
    PRINT(sheet, "%s%s: %s\n", indent, styled(sheet, SGR_YELLOW, name_of(sheet, advice, "kind")),
          shown(sheet, json_string_at(advice, "message"), SIZE_MAX));
    PRINT(sheet, "%s  %s: %s\n", indent, styled(sheet, SGR_BOLD, "help"),
          shown(sheet, json_string_at(advice, "help"), SIZE_MAX));
  }
}

static bool has_advice(const json_t *owner) {
  return json_array_size(json_object_get(owner, "advice")) > 0;
}

static const char *bound_words(const json_t *kernel) {
  static const char *const words[][2] = {
#define PART(name, key, title, phrase) {key, phrase},
#include "device/parts.def"
#undef PART
  };
  const char *bound = json_string_at(kernel, "bound");
  for (size_t i = 0; bound && i < COUNT_OF(words); i++)
    if (!strcmp(bound, words[i][0])) return words[i][1];
  return "an unknown part";
}

static double line_ms(const json_t *pair) { return profile_ms(json_array_get(pair, 1)); }

// Pairs of a kernel and one of its lines, the costliest first.
static json_t *leading_lines(const Sheet *sheet) {
  json_t *pairs = json_array();
  json_t *kernel = NULL;
  size_t index = 0;
  json_array_foreach(json_object_get(sheet->document, "kernels"), index, kernel) {
    for (size_t i = 0; i < LEADING_LINES; i++) {
      json_t *line = json_array_get(json_object_get(kernel, "lines"), i);
      if (line && (i == 0 || json_number_at(line, "share") >= 0.1))
        json_array_append_new(pairs, json_pack("[OO]", kernel, line));
    }
  }
  json_t *leading = profile_highest(pairs, line_ms, LEADING_LINES);
  json_decref(pairs);
  return leading;
}

static void print_leading(const Sheet *sheet) {
  json_t *leading = leading_lines(sheet);
  if (json_array_size(leading))
    PRINT(sheet, "%s\n",
          styled(sheet, SGR_BOLD, "The lines that cost most, by share of kernel time"));
  const json_t *pair = NULL;
  size_t index = 0;
  json_array_foreach(leading, index, pair) {
    const json_t *kernel = json_array_get(pair, 0);
    const json_t *line = json_array_get(pair, 1);
    if (index && profile_ms(line) < 0.02 * sheet->kernels_ms) break;
    PRINT(sheet, "%3.0f %%  %s:%lld, in %s\n", 100 * profile_ms(line) / sheet->kernels_ms,
          name_of(sheet, line, "file"), json_integer_at(line, "line"),
          name_of(sheet, kernel, "kernel"));
    PRINT(sheet, "     %s %s\n", styled(sheet, SGR_BLUE, "|"),
          source_of(sheet, line, LONGEST_SOURCE));
    print_advice(sheet, line, "       ");
    if (line != json_array_get(json_object_get(kernel, "lines"), 0)) continue;
    print_advice(sheet, kernel, "       ");
    if (!has_advice(line) && !has_advice(kernel))
      PRINT(sheet, "       %s; the kernel is bound by %s\n",
            sheet->has_errors ? "first fix the errors below" : "no waste found here",
            bound_words(kernel));
  }
  if (json_array_size(leading)) PRINT(sheet, "\n");
  json_decref(leading);
}

static void print_transfers(const Sheet *sheet) {
  PRINT(sheet, "%s\n  %-26s %11s  %s launch%s\n", styled(sheet, SGR_BOLD, "Time on the card"),
        "kernels", duration(sheet, sheet->kernels_ms),
        whole(sheet, json_number_at(sheet->document, "launch_count")),
        json_integer_at(sheet->document, "launch_count") == 1 ? "" : "es");
  double pageable_ms = 0;
  const json_t *transfer = NULL;
  size_t index = 0;
  json_array_foreach(json_object_get(sheet->document, "transfers"), index, transfer) {
    bool is_pageable = json_is_false(json_object_get(transfer, "pinned"));
    if (is_pageable) pageable_ms += profile_ms(transfer);
    PRINT(sheet, "  %-26s %11s  %sB in %s call%s\n",
          arena_format(sheet->arena, "%s%s", name_of(sheet, transfer, "name"),
                       is_pageable ? ", pageable" : ""),
          duration(sheet, profile_ms(transfer)),
          scaled(sheet, json_number_at(transfer, "bytes"), " "),
          whole(sheet, json_number_at(transfer, "count")),
          json_integer_at(transfer, "count") == 1 ? "" : "s");
  }
  if (pageable_ms > sheet->kernels_ms && pageable_ms > 0.1)
    PRINT(sheet,
          "  %s: copies take longer than kernels. Keep data on the device between kernels, or pin "
          "it with cudaMallocHost\n",
          styled(sheet, SGR_BOLD, "help"));
}

static const char *shape(const Sheet *sheet, const json_t *kernel, const char *key) {
  const json_t *sizes = json_object_get(kernel, key);
  size_t count = 3;
  while (count > 1 && json_integer_value(json_array_get(sizes, count - 1)) == 1) count--;
  const char *text = "";
  for (size_t i = 0; i < count; i++)
    text = arena_format(sheet->arena, "%s%s%lld", text, i ? "x" : "",
                        json_integer_value(json_array_get(sizes, i)));
  return text;
}

static double count_of(const Sheet *sheet, const json_t *owner, const char *family,
                       const char *what) {
  return profile_counter(owner, arena_format(sheet->arena, "%s%s", family, what));
}

#define COUNT(what) whole(sheet, count_of(sheet, kernel, family, what))

static void print_global(const Sheet *sheet, const json_t *kernel, const char *title,
                         const char *family) {
  if (count_of(sheet, kernel, family, "_requests") == 0) return;
  PRINT(sheet, "  %-15s %s requests, %s sectors (fewest possible %s), %sB\n", title,
        COUNT("_requests"), COUNT("_sectors"), COUNT("_ideal_sectors"),
        scaled(sheet, count_of(sheet, kernel, family, "_bytes"), " "));
}

static void print_shared(const Sheet *sheet, const json_t *kernel, const char *title,
                         const char *family) {
  if (count_of(sheet, kernel, family, "_requests") == 0) return;
  PRINT(sheet, "  %-15s %s requests, %s wavefronts (%s from bank conflicts)\n", title,
        COUNT("_requests"), COUNT("_wavefronts"), COUNT("_conflicts"));
}

static void print_atomics(const Sheet *sheet, const json_t *kernel, const char *title,
                          const char *family) {
  if (count_of(sheet, kernel, family, "s") == 0) return;
  PRINT(sheet, "  %-15s %s in %s requests; %s contend with another lane for an address\n", title,
        COUNT("s"), COUNT("_requests"), COUNT("_conflicts"));
}

static double active_lanes(const json_t *owner) {
  double warps = profile_counter(owner, "warp_instructions");
  return warps > 0 ? profile_counter(owner, "thread_instructions") / warps : 0;
}

static void print_work(const Sheet *sheet, const json_t *kernel) {
  const char *family = "";
  PRINT(sheet, "  %-15s %s, with %.3g of 32 lanes active; %s of %s branches diverge; %s barriers\n",
        "instructions", COUNT("warp_instructions"), active_lanes(kernel),
        COUNT("divergent_branches"), COUNT("branches"), COUNT("barriers"));
  // After an abrupt end, the counters cover fewer launches than the time does.
  double seconds = profile_ms(kernel) / 1e3 * json_number_at(kernel, "profiled_launches") /
                   fmax(1, json_number_at(kernel, "launches"));
  double flops = profile_counter(kernel, "fp32_flops") + profile_counter(kernel, "fp64_flops");
  double bytes = profile_counter(kernel, "footprint_bytes");
  if (seconds <= 0) return;
  if (flops > 0)
    PRINT(sheet, "  %-15s %s float and %s double operations, %sFLOP/s\n", "floating point",
          COUNT("fp32_flops"), COUNT("fp64_flops"), scaled(sheet, flops / seconds, " "));
  double tensor_flops = profile_counter(kernel, "tensor_flops");
  if (tensor_flops > 0)
    PRINT(sheet, "  %-15s %s operations, %sFLOP/s\n", "tensor cores", COUNT("tensor_flops"),
          scaled(sheet, tensor_flops / seconds, " "));
  flops += tensor_flops;
  if (bytes <= 0) return;
  PRINT(sheet, "  %-15s %sB read and written, %sB/s", "data", scaled(sheet, bytes, " "),
        scaled(sheet, bytes / seconds, " "));
  if (flops > 0) PRINT(sheet, "; %.3g operations per byte", flops / bytes);
  PRINT(sheet, "\n");
}

// A column of the table of lines shows the sum of two counters, and is left out if all are 0.
static const struct {
  const char *title, *first, *second;
} columns[] = {
    {"requests", "global_load_requests", "global_store_requests"},
    {"sectors", "global_load_sectors", "global_store_sectors"},
    {"fewest", "global_load_ideal_sectors", "global_store_ideal_sectors"},
    {"bytes", "global_load_bytes", "global_store_bytes"},
    {"wavefronts", "shared_load_wavefronts", "shared_store_wavefronts"},
    {"conflicts", "shared_load_conflicts", "shared_store_conflicts"},
    {"atomics", "global_atomics", "shared_atomics"},
    {"contended", "global_atomic_conflicts", "shared_atomic_conflicts"},
    {"divergent", "divergent_branches", ""},
    {"barriers", "barriers", ""},
    {"flops", "fp32_flops", "fp64_flops"},
    {"tensor", "tensor_flops", ""},
};

static double cell(const json_t *owner, size_t column) {
  return profile_counter(owner, columns[column].first) +
         profile_counter(owner, columns[column].second);
}

// With no `line`, the titles.
static void print_cells(const Sheet *sheet, const json_t *kernel, const json_t *line) {
  for (size_t i = 0; i < COUNT_OF(columns); i++) {
    if (cell(kernel, i) == 0) continue;
    const char *text = columns[i].title;
    if (line) text = cell(line, i) > 0 ? scaled(sheet, cell(line, i), "") : ".";
    PRINT(sheet, " %*s", (int)strlen(columns[i].title) + 1, text);
  }
}

static bool is_in_kernels_file(const json_t *kernel, const json_t *line) {
  return json_equal(json_object_get(line, "file"), json_object_get(kernel, "file"));
}

static void print_row(const Sheet *sheet, const json_t *kernel, const json_t *line) {
  PRINT(sheet, "  %5lld %4.0f %% %5.1f", json_integer_at(line, "line"),
        100 * json_number_at(line, "share"), active_lanes(line));
  print_cells(sheet, kernel, line);
  PRINT(sheet, " %s ", styled(sheet, SGR_BLUE, "|"));
  if (!is_in_kernels_file(kernel, line)) PRINT(sheet, "(%s) ", name_of(sheet, line, "file"));
  PRINT(sheet, "%s\n", source_of(sheet, line, TABLE_SOURCE));
  print_advice(sheet, line, "          ");
}

static double worth_showing(const json_t *line) {
  return json_number_at(line, "share") + (has_advice(line) ? 0.05 : 0);
}

static bool is_negligible(const json_t *line) {
  for (size_t i = 0; i < COUNT_OF(columns); i++)
    if (cell(line, i) > 0) return false;
  return worth_showing(line) < 0.03;
}

static double earliness(const json_t *line) { return -json_number_at(line, "line"); }

static void print_table(const Sheet *sheet, const json_t *kernel) {
  const json_t *all = json_object_get(kernel, "lines");
  json_t *chosen = profile_highest(all, worth_showing, TABLE_LINES);
  json_t *rows = profile_highest(chosen, earliness, TABLE_LINES);
  PRINT(sheet, "   line  share lanes");
  print_cells(sheet, kernel, NULL);
  PRINT(sheet, "\n");
  for (size_t i = 0; i < json_array_size(rows); i++)
    if (!is_negligible(json_array_get(rows, i))) print_row(sheet, kernel, json_array_get(rows, i));
  if (json_array_size(all) > TABLE_LINES)
    PRINT(sheet, "  and %zu cheaper lines, which --json lists\n",
          json_array_size(all) - TABLE_LINES);
  json_decref(rows);
  json_decref(chosen);
}

static void print_kernel(const Sheet *sheet, const json_t *kernel) {
  json_int_t launches = json_integer_at(kernel, "launches");
  const json_t *occupancy = json_object_get(kernel, "occupancy");
  PRINT(sheet, "\n%s, %s:%lld: %s in %s launch%s, bound by %s\n",
        styled(sheet, SGR_BOLD, name_of(sheet, kernel, "kernel")), name_of(sheet, kernel, "file"),
        json_integer_at(kernel, "line"), duration(sheet, profile_ms(kernel)),
        whole(sheet, (double)launches), launches == 1 ? "" : "es", bound_words(kernel));
  PRINT(sheet, "  %-15s grid %s, block %s; occupancy %.3g %% if a thread has %lld registers\n",
        launches == 1 ? "launch" : "slowest launch", shape(sheet, kernel, "grid"),
        shape(sheet, kernel, "block"), 100 * json_number_at(occupancy, "occupancy"),
        json_integer_at(occupancy, "registers"));
  if (json_integer_at(kernel, "profiled_launches") < launches)
    PRINT(sheet, "  the program ended abruptly, so the counts cover only %lld of the launches\n",
          json_integer_at(kernel, "profiled_launches"));
  print_global(sheet, kernel, "global loads", "global_load");
  print_global(sheet, kernel, "global stores", "global_store");
  print_atomics(sheet, kernel, "global atomics", "global_atomic");
  print_shared(sheet, kernel, "shared loads", "shared_load");
  print_shared(sheet, kernel, "shared stores", "shared_store");
  print_atomics(sheet, kernel, "shared atomics", "shared_atomic");
  print_work(sheet, kernel);
  print_advice(sheet, kernel, "  ");
  print_table(sheet, kernel);
}

static void print_kernels(const Sheet *sheet) {
  const json_t *all = json_object_get(sheet->document, "kernels");
  json_t *kernels = profile_highest(all, profile_ms, DETAILED_KERNELS);
  const json_t *kernel = NULL;
  size_t index = 0;
  json_array_foreach(kernels, index, kernel) {
    if (json_object_get(kernel, "lines")) print_kernel(sheet, kernel);
  }
  if (json_array_size(all) > DETAILED_KERNELS)
    PRINT(sheet, "\nand %zu quicker kernels, which --json lists\n",
          json_array_size(all) - DETAILED_KERNELS);
  json_decref(kernels);
}

void profile_render_note(Text *out, const char *device_name) {
  const Device *device = device_name ? device_find(device_name) : NULL;
  if (!device) return;
  text_format(out, "warplab: GPU times are estimates for the %s, from a model", device->name);
  if (!device->checked_against_card)
    text_format(out, " that was checked only against the %s", device_default()->name);
  text_format(out, "\n");
}

void profile_render(Text *out, const Report *report, bool colour) {
  Arena arena = {0};
  Sheet sheet = {.out = out,
                 .arena = &arena,
                 .colour = colour,
                 .has_errors = report_count(report, SEVERITY_ERROR) > 0,
                 .document = report->document,
                 .advised = json_object()};
  const json_t *kernel = NULL;
  size_t index = 0;
  json_array_foreach(json_object_get(report->document, "kernels"), index, kernel) {
    sheet.kernels_ms += profile_ms(kernel);
  }
  if (json_object_get(report->document, "peaks")) {
    print_leading(&sheet);
    print_transfers(&sheet);
    print_kernels(&sheet);
    PRINT(&sheet, "\n");
  }
  const json_t *note = json_array_get(report_records(report, RECORD_ESTIMATES_SHOWN), 0);
  profile_render_note(out, json_string_at(note, "device"));
  json_decref(sheet.advised);
  arena_free(&arena);
}
