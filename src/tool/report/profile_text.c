// A merged report comes in, and --profile's text goes out: the lines that cost most and what to
// change, the transfers, and then each kernel with a table of its lines.
#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "base/map.h"
#include "base/utf8.h"
#include "channel/paths.h"
#include "channel/terminal.h"
#include "device/cards.h"
#include "device/geometry.h"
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
  const Report *report;
  double kernels_ms;
  Map *advised; // the lists of advice that were printed
} ProfileSheet;

#define PRINT(sheet, ...) text_format((sheet)->out, __VA_ARGS__)

static const char *styled(const ProfileSheet *sheet, const char *style, const char *text) {
  return sheet->colour ? arena_format(sheet->arena, "\033[%sm%s\033[0m", style, text) : text;
}

// A user's text, safe for a terminal, and cut after about `most` bytes.
static const char *shown(const ProfileSheet *sheet, const char *text, size_t most) {
  size_t length = text ? strlen(text) : 0;
  size_t kept = length > most ? utf8_start(text, most - 3) : length;
  Text safe = {0};
  if (text) terminal_append(&safe, text, kept);
  const char *result =
      arena_format(sheet->arena, "%s%s", text_string(&safe), kept < length ? "..." : "");
  text_free(&safe);
  return result;
}

static const char *name_of(const ProfileSheet *sheet, const char *name) {
  return shown(sheet, name, LONGEST_NAME);
}

static const char *source_of(const ProfileSheet *sheet, SourceLoc where, size_t most) {
  const char *text = paths_read_line(sheet->arena, where.file, where.line);
  return shown(sheet, text ? text + strspn(text, " \t") : NULL, most);
}

// With commas between the thousands.
static const char *whole(const ProfileSheet *sheet, uint64_t number) {
  const char *digits = arena_format(sheet->arena, "%" PRIu64, number);
  size_t count = strlen(digits);
  char *grouped = arena_alloc(sheet->arena, 2 * count);
  for (size_t from = 0, to = 0; from < count; from++) {
    if (from && (count - from) % 3 == 0) grouped[to++] = ',';
    grouped[to++] = digits[from];
  }
  return grouped;
}

// With three digits and a prefix, as "4.19 M".
static const char *scaled(const ProfileSheet *sheet, double number, const char *space) {
  static const char *const prefixes[] = {"", "k", "M", "G", "T", "P"};
  size_t prefix = 0;
  for (; number >= 999.5 && prefix + 1 < COUNT_OF(prefixes); prefix++) number /= 1000;
  return arena_format(sheet->arena, "%.3g%s%s", number, space, prefixes[prefix]);
}

static const char *duration(const ProfileSheet *sheet, double ms) {
  return arena_format(sheet->arena, ms < 999 ? "%.3g ms" : "%.0f ms", ms);
}

static const char *bytes_of(const ProfileSheet *sheet, uint64_t bytes) {
  return scaled(sheet, (double)bytes, " ");
}

// Only the first time.
static void print_advice(const ProfileSheet *sheet, const AdviceList *list, const char *indent) {
  void **was_printed = map_slot(sheet->advised, &list->items, sizeof(Advice *));
  if (*was_printed) return;
  *was_printed = list->items;
  VEC_FOR_EACH (advice, list) {
    PRINT(sheet, "%s%s: %s\n", indent, styled(sheet, SGR_YELLOW, advice_names[advice->kind]),
          advice->message);
    PRINT(sheet, "%s  %s: %s\n", indent, styled(sheet, SGR_BOLD, "help"), advice->help);
  }
}

static const char *bound_words(const KernelReport *kernel) {
  return bound_phrases[parts_largest(&kernel->profile.bounds_ms)];
}

typedef struct {
  const KernelReport *kernel;
  const LineReport *line;
} KernelLine;

static double kernel_line_ms(const void *item) {
  return ((const KernelLine *)item)->line->estimated_ms;
}

static void print_leading_line(const ProfileSheet *sheet, const KernelReport *kernel,
                               const LineReport *line) {
  SourceLoc where = line->profile.where;
  PRINT(sheet, "%3.0f %%  %s:%u, in %s\n", 100 * line->estimated_ms / sheet->kernels_ms,
        name_of(sheet, where.file), where.line, name_of(sheet, kernel->name));
  PRINT(sheet, "     %s %s\n", styled(sheet, SGR_BLUE, "|"),
        source_of(sheet, where, LONGEST_SOURCE));
  print_advice(sheet, &line->advice, "       ");
  if (line != kernel->lines.items) return;
  print_advice(sheet, &kernel->advice, "       ");
  if (!line->advice.count && !kernel->advice.count)
    PRINT(sheet, "       %s; the kernel is bound by %s\n",
          sheet->has_errors ? "first fix the errors below" : "no waste found here",
          bound_words(kernel));
}

static void print_leading(const ProfileSheet *sheet) {
  LIST(KernelLine) leading = {0};
  VEC_FOR_EACH (kernel, &sheet->report->kernels)
    for (size_t i = 0; i < kernel->lines.count && i < LEADING_LINES; i++)
      if (i == 0 || kernel->lines.items[i].share >= 0.1)
        LIST_PUSH(sheet->arena, &leading, (KernelLine){kernel, &kernel->lines.items[i]});
  if (!leading.count) return;
  LIST_RANK(&leading, kernel_line_ms, LEADING_LINES);
  PRINT(sheet, "%s\n",
        styled(sheet, SGR_BOLD, "The lines that cost most, by share of kernel time"));
  VEC_FOR_EACH (each, &leading)
    if (each == leading.items || each->line->estimated_ms >= 0.02 * sheet->kernels_ms)
      print_leading_line(sheet, each->kernel, each->line);
  PRINT(sheet, "\n");
}

// Each card's share of the times above, if the timeline has all the work of several.
static void print_cards(const ProfileSheet *sheet) {
  double busy_ms[MOST_CARDS] = {0};
  unsigned used = 0;
  VEC_FOR_EACH (work, &sheet->report->timeline) {
    if (work->card >= MOST_CARDS) return;
    used |= 1u << work->card;
    busy_ms[work->card] += work->end_ms - work->start_ms;
  }
  if (!(used & (used - 1)) || sheet->report->timeline.count < sheet->report->profile.work_count)
    return;
  for (unsigned card = 0; card < MOST_CARDS; card++)
    if (used >> card & 1)
      PRINT(sheet, "  of these, on device %-6u %11s\n", card, duration(sheet, busy_ms[card]));
}

static void print_transfers(const ProfileSheet *sheet) {
  uint64_t launches = sheet->report->launch_count;
  PRINT(sheet, "%s\n  %-26s %11s  %s launch%s\n", styled(sheet, SGR_BOLD, "Time on the card"),
        "kernels", duration(sheet, sheet->kernels_ms), whole(sheet, launches),
        launches == 1 ? "" : "es");
  double pageable_ms = 0, computing_ms = sheet->kernels_ms;
  VEC_FOR_EACH (each, &sheet->report->libraries) {
    computing_ms += each->estimated_ms;
    PRINT(sheet, "  %-26s %11s  %s call%s\n", each->name, duration(sheet, each->estimated_ms),
          whole(sheet, each->count), each->count == 1 ? "" : "s");
  }
  VEC_FOR_EACH (each, &sheet->report->profile.transfers) {
    if (each->is_pageable) pageable_ms += each->estimated_ms;
    PRINT(sheet, "  %-26s %11s  %sB in %s call%s\n",
          arena_format(sheet->arena, "%s%s", transfer_names[each->kind],
                       each->is_pageable ? ", pageable" : ""),
          duration(sheet, each->estimated_ms), bytes_of(sheet, each->bytes),
          whole(sheet, each->count), each->count == 1 ? "" : "s");
  }
  print_cards(sheet);
  if (pageable_ms > computing_ms && pageable_ms > 0.1)
    PRINT(sheet,
          "  %s: copies take longer than kernels. Keep data on the device between kernels, or pin "
          "it with cudaMallocHost\n",
          styled(sheet, SGR_BOLD, "help"));
}

static const char *shape(const ProfileSheet *sheet, const uint32_t sizes[3]) {
  size_t count = 3;
  while (count > 1 && sizes[count - 1] == 1) count--;
  const char *text = "";
  for (size_t i = 0; i < count; i++)
    text = arena_format(sheet->arena, "%s%s%u", text, i ? "x" : "", sizes[i]);
  return text;
}

static void print_global(const ProfileSheet *sheet, const char *title, uint64_t requests,
                         uint64_t sectors, uint64_t ideal, uint64_t bytes) {
  if (requests)
    PRINT(sheet, "  %-15s %s requests, %s %ss (fewest possible %s), %sB\n", title,
          whole(sheet, requests), whole(sheet, sectors),
          sm_geometry(sheet->report->profile.device->sm).fetch_name, whole(sheet, ideal),
          bytes_of(sheet, bytes));
}

static void print_shared(const ProfileSheet *sheet, const char *title, uint64_t requests,
                         uint64_t passes, uint64_t conflicts) {
  if (requests)
    PRINT(sheet, "  %-15s %s requests, %s passes (%s from bank conflicts)\n", title,
          whole(sheet, requests), whole(sheet, passes), whole(sheet, conflicts));
}

static void print_atomics(const ProfileSheet *sheet, const char *title, uint64_t atomics,
                          uint64_t requests, uint64_t conflicts) {
  if (atomics)
    PRINT(sheet, "  %-15s %s in %s requests; %s contend with another lane for an address\n", title,
          whole(sheet, atomics), whole(sheet, requests), whole(sheet, conflicts));
}

static void print_accesses(const ProfileSheet *sheet, const Counters *n) {
  print_global(sheet, "global loads", n->global_load_requests, n->global_load_sectors,
               n->global_load_ideal_sectors, n->global_load_bytes);
  print_global(sheet, "global stores", n->global_store_requests, n->global_store_sectors,
               n->global_store_ideal_sectors, n->global_store_bytes);
  print_atomics(sheet, "global atomics", n->global_atomics, n->global_atomic_requests,
                n->global_atomic_conflicts);
  print_shared(sheet, "shared loads", n->shared_load_requests, n->shared_load_wavefronts,
               n->shared_load_conflicts);
  print_shared(sheet, "shared stores", n->shared_store_requests, n->shared_store_wavefronts,
               n->shared_store_conflicts);
  print_atomics(sheet, "shared atomics", n->shared_atomics, n->shared_atomic_requests,
                n->shared_atomic_conflicts);
}

static double active_lanes(const Counters *n) {
  return n->warp_instructions ? (double)n->thread_instructions / (double)n->warp_instructions : 0;
}

static void print_work(const ProfileSheet *sheet, const KernelReport *kernel) {
  const Counters *n = &kernel->profile.counters;
  PRINT(sheet, "  %-15s %s, with %.3g of %u lanes active; %s of %s branches diverge; %s barriers\n",
        "instructions", whole(sheet, n->warp_instructions), active_lanes(n),
        sheet->report->profile.device->sm->warp_size, whole(sheet, n->divergent_branches),
        whole(sheet, n->branches), whole(sheet, n->barriers));
  // After an abrupt end, the counters cover fewer launches than the time does.
  double seconds = kernel->estimated_ms / 1e3 * (double)kernel->profile.launches /
                   fmax(1, (double)kernel->launches);
  double flops = (double)(n->fp32_flops + n->fp64_flops), bytes = (double)n->footprint_bytes;
  if (seconds <= 0) return;
  if (flops > 0)
    PRINT(sheet, "  %-15s %s float and %s double operations, %sFLOP/s\n", "floating point",
          whole(sheet, n->fp32_flops), whole(sheet, n->fp64_flops),
          scaled(sheet, flops / seconds, " "));
  if (n->tensor_flops)
    PRINT(sheet, "  %-15s %s operations, %sFLOP/s\n", "tensor cores", whole(sheet, n->tensor_flops),
          scaled(sheet, (double)n->tensor_flops / seconds, " "));
  flops += (double)n->tensor_flops;
  if (bytes <= 0) return;
  PRINT(sheet, "  %-15s %sB read and written, %sB/s", "data", scaled(sheet, bytes, " "),
        scaled(sheet, bytes / seconds, " "));
  if (flops > 0) PRINT(sheet, "; %.3g operations per byte", flops / bytes);
  PRINT(sheet, "\n");
}

enum { COLUMNS = 12 };

// A row of the table of lines. A column is left out if it is 0 for the whole kernel.
typedef struct {
  struct {
    const char *title;
    uint64_t count;
  } at[COLUMNS];
} LineCells;

static LineCells cells_of(const Counters *n) {
  return (LineCells){{
      {"requests", n->global_load_requests + n->global_store_requests},
      {"sectors", n->global_load_sectors + n->global_store_sectors},
      {"fewest", n->global_load_ideal_sectors + n->global_store_ideal_sectors},
      {"bytes", n->global_load_bytes + n->global_store_bytes},
      {"passes", n->shared_load_wavefronts + n->shared_store_wavefronts},
      {"conflicts", n->shared_load_conflicts + n->shared_store_conflicts},
      {"atomics", n->global_atomics + n->shared_atomics},
      {"contended", n->global_atomic_conflicts + n->shared_atomic_conflicts},
      {"divergent", n->divergent_branches},
      {"barriers", n->barriers},
      {"flops", n->fp32_flops + n->fp64_flops},
      {"tensor", n->tensor_flops},
  }};
}

// With no `line`, the titles.
static void print_cells(const ProfileSheet *sheet, const KernelReport *kernel,
                        const LineReport *line) {
  LineCells all = cells_of(&kernel->profile.counters),
            own = line ? cells_of(&line->profile.counters) : all;
  for (size_t i = 0; i < COLUMNS; i++) {
    if (!all.at[i].count) continue;
    if (sheet->report->profile.device->sm->is_amd && strcmp(all.at[i].title, "sectors") == 0)
      all.at[i].title = "lines";
    const char *text = all.at[i].title;
    if (line) text = own.at[i].count ? scaled(sheet, (double)own.at[i].count, "") : ".";
    PRINT(sheet, " %*s", (int)strlen(all.at[i].title) + 1, text);
  }
}

static void print_row(const ProfileSheet *sheet, const KernelReport *kernel,
                      const LineReport *line) {
  SourceLoc where = line->profile.where;
  PRINT(sheet, "  %5u %4.0f %% %5.1f", where.line, 100 * line->share,
        active_lanes(&line->profile.counters));
  print_cells(sheet, kernel, line);
  PRINT(sheet, " %s ", styled(sheet, SGR_BLUE, "|"));
  if (strcmp(where.file, kernel->profile.where.file) != 0)
    PRINT(sheet, "(%s) ", name_of(sheet, where.file));
  PRINT(sheet, "%s\n", source_of(sheet, where, TABLE_SOURCE));
  print_advice(sheet, &line->advice, "          ");
}

static double worth_showing(const void *item) {
  const LineReport *line = item;
  return line->share + (line->advice.count ? 0.05 : 0);
}

static bool is_negligible(const LineReport *line) {
  LineCells cells = cells_of(&line->profile.counters);
  for (size_t i = 0; i < COLUMNS; i++)
    if (cells.at[i].count) return false;
  return worth_showing(line) < 0.03;
}

static double earliness(const void *item) {
  return -(double)((const LineReport *)item)->profile.where.line;
}

static void print_table(const ProfileSheet *sheet, const KernelReport *kernel) {
  LineReports rows = kernel->lines;
  LIST_UNSHARE(sheet->arena, &rows);
  LIST_RANK(&rows, worth_showing, TABLE_LINES);
  LIST_RANK(&rows, earliness, TABLE_LINES);
  PRINT(sheet, "   line  share lanes");
  print_cells(sheet, kernel, NULL);
  PRINT(sheet, "\n");
  VEC_FOR_EACH (line, &rows)
    if (!is_negligible(line)) print_row(sheet, kernel, line);
  if (kernel->lines.count > rows.count)
    PRINT(sheet, "  and %zu cheaper lines, which --json lists\n", kernel->lines.count - rows.count);
}

static void print_kernel(const ProfileSheet *sheet, const KernelReport *kernel) {
  const KernelProfile *profile = &kernel->profile;
  PRINT(sheet, "\n%s, %s:%u: %s in %s launch%s, bound by %s\n",
        styled(sheet, SGR_BOLD, name_of(sheet, kernel->name)), name_of(sheet, profile->where.file),
        profile->where.line, duration(sheet, kernel->estimated_ms), whole(sheet, kernel->launches),
        kernel->launches == 1 ? "" : "es", bound_words(kernel));
  PRINT(sheet, "  %-15s grid %s, block %s; occupancy %.3g %% with about %u registers a thread\n",
        kernel->launches == 1 ? "launch" : "slowest launch", shape(sheet, profile->grid),
        shape(sheet, profile->block), 100 * profile->occupancy.fraction,
        profile->occupancy.registers);
  if (profile->launches < kernel->launches)
    PRINT(sheet,
          "  the program ended abruptly, so the counts cover only %" PRIu64 " of the launches\n",
          profile->launches);
  print_accesses(sheet, &profile->counters);
  print_work(sheet, kernel);
  print_advice(sheet, &kernel->advice, "  ");
  print_table(sheet, kernel);
}

static void print_kernels(const ProfileSheet *sheet) {
  KernelReports kernels = sheet->report->kernels;
  LIST_UNSHARE(sheet->arena, &kernels);
  LIST_RANK(&kernels, kernel_report_ms, DETAILED_KERNELS);
  VEC_FOR_EACH (kernel, &kernels)
    if (kernel->is_profiled) print_kernel(sheet, kernel);
  if (sheet->report->kernels.count > kernels.count)
    PRINT(sheet, "\nand %zu quicker kernels, which --json lists\n",
          sheet->report->kernels.count - kernels.count);
}

void profile_render(Text *out, const Report *report, bool colour) {
  Arena arena = {0};
  Map advised = {0};
  ProfileSheet sheet = {.out = out,
                        .arena = &arena,
                        .colour = colour,
                        .has_errors = report_count(report, SEVERITY_ERROR) > 0,
                        .report = report,
                        .kernels_ms = report_kernels_ms(report),
                        .advised = &advised};
  print_leading(&sheet);
  print_transfers(&sheet);
  print_kernels(&sheet);
  PRINT(&sheet, "\n");
  map_free(&advised);
  arena_free(&arena);
}
