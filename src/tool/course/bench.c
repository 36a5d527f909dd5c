#include "tool/course/bench.h"

#include <inttypes.h>
#include <string.h>

#include "base/file.h"
#include "tool/course/needs.h"
#include "tool/course/rows.h"
#include "tool/runner/run.h"

enum { DEFAULT_SECONDS = 300, OUTPUT_LIMIT_BYTES = 16 << 20 };

// One file's turn.
typedef struct {
  Arena *arena;
  const Attempt *attempt;
  const char *who;
  bool is_vendor;
  json_t *document, *lab;
  Build program;
} BenchTurn;

json_t *bench_new_document(Gpu gpu) {
  return json_pack("{si ss sb sb s[]}", "format", 1, "gpu", gpu_name(gpu), "estimated",
                   gpu == GPU_VIRTUAL, "complete", false, "labs");
}

// No runtime call gives this. The row holds the major and minor version, then the warp's size.
static double fp32_lanes(const Row *device) {
  const char *name = device->fields[0];
  for (size_t i = 0; i < device_count; i++)
    if (!strcmp(name, device_table[i].product)) return device_table[i].fp32_lanes;
  bool is_amd = row_number(device, 6) == 64;
  double version = 10 * row_number(device, 4) + row_number(device, 5);
  return is_amd || version == 60 || (version >= 70 && version <= 80) ? 64 : 128;
}

static void read_device(json_t *document, const Row *row) {
  double flops = 2 * row_number(row, 2) * row_number(row, 3) * fp32_lanes(row);
  json_object_set_new(document, "device", json_text(row->fields[0]));
  json_object_set_new(document, "peak_gb_per_s", json_real(row_number(row, 1) / 1e9));
  json_object_set_new(document, "peak_gflops", json_real(flops / 1e9));
}

static json_t *number_or_null(double value) { return value > 0 ? json_real(value) : json_null(); }

static json_t *add_row(const BenchTurn *turn, const char *case_name, const char *failure) {
  json_t *row =
      json_pack("{so so sb so}", "file", json_text(turn->who), "case", json_text(case_name),
                "passed", !failure, "reason", json_text(failure ? failure : ""));
  json_array_append_new(json_object_get(turn->lab, "rows"), row);
  return row;
}

// Without a kernel time the rates include the transfers, and no peak applies to them.
static void read_times(const BenchTurn *turn, const Row *times) {
  double kernel_ms = row_number(times, 1), total_ms = row_number(times, 2);
  double ms = kernel_ms > 0 ? kernel_ms : total_ms;
  double gb_per_s = ms > 0 ? row_number(times, 3) / ms / 1e6 : 0;
  double gflops = ms > 0 ? row_number(times, 4) / ms / 1e6 : 0;
  double peak_bytes = json_number_at(turn->document, "peak_gb_per_s");
  double peak_flops = json_number_at(turn->document, "peak_gflops");
  double of_memory = kernel_ms > 0 && peak_bytes > 0 ? gb_per_s / peak_bytes : 0;
  double of_fp32 = kernel_ms > 0 && peak_flops > 0 ? gflops / peak_flops : 0;
  json_t *row = add_row(turn, times->fields[0], NULL);
  json_object_set_new(row, "kernel_ms", number_or_null(kernel_ms));
  json_object_set_new(row, "total_ms", number_or_null(total_ms));
  json_object_set_new(row, "gb_per_s", number_or_null(gb_per_s));
  json_object_set_new(row, "gflops", number_or_null(gflops));
  json_object_set_new(row, "share_of_peak",
                      number_or_null(of_fp32 > of_memory ? of_fp32 : of_memory));
  json_object_set_new(row, "peak", json_string(of_fp32 > of_memory ? "fp32" : "bandwidth"));
  json_object_set_new(row, "of_vendor", json_null());
}

static json_t *new_chart(const BenchTurn *turn, const Row *row) {
  const char *measure = row->fields[2];
  bool is_time = strstr(measure, "time") != NULL;
  double peak =
      strcmp(measure, "kernel_bandwidth") ? 0 : json_number_at(turn->document, "peak_gb_per_s");
  return json_pack("{so so so ss ss so s[] s[]}", "title", json_text(row->fields[0]), "file",
                   json_text(turn->who), "x_label", json_text(row->fields[1]), "measure", measure,
                   "unit", is_time ? "ms" : "GB/s", "peak", number_or_null(peak), "series",
                   "conclusions");
}

static void add_point(json_t *chart, const Row *row) {
  json_t *all = json_object_get(chart, "series"), *name = json_text(row->fields[0]), *series = NULL;
  for (size_t i = 0; i < json_array_size(all); i++)
    if (json_equal(json_object_get(json_array_get(all, i), "name"), name))
      series = json_array_get(all, i);
  if (!series) json_array_append_new(all, series = json_pack("{sO s[]}", "name", name, "points"));
  json_array_append_new(json_object_get(series, "points"),
                        json_pack("{sf sf}", "x", row_number(row, 1), "y", row_number(row, 2)));
  json_decref(name);
}

// Returns whether every case passed.
static bool read_results(const BenchTurn *turn, const char *results, json_t *charts) {
  bool passed = false, is_explained = false;
  json_t *chart = NULL;
  for (Row row; row_next(turn->arena, &results, &row);) {
    if (row_is(&row, "device")) read_device(turn->document, &row);
    if (row_is(&row, "bench")) read_times(turn, &row);
    if (row_is(&row, "chart")) json_array_append_new(charts, chart = new_chart(turn, &row));
    if (row_is(&row, "point") && chart) add_point(chart, &row);
    if (row_is(&row, "conclusion") && chart)
      json_array_append_new(json_object_get(chart, "conclusions"), json_text(row.fields[0]));
    if (row_is(&row, "failed")) is_explained = add_row(turn, row.fields[0], row.fields[1]);
    passed |= row_is(&row, "passed");
  }
  if (!passed && !is_explained) add_row(turn, "", "the program ended early, or ran out of time");
  return passed;
}

// `mode` is the harness's --bench or --sweep. Returns the rows that it wrote, or NULL.
static const char *run_harness(const BenchTurn *turn, const char *mode, Diag *diag) {
  Arena *arena = turn->arena;
  const Attempt *attempt = turn->attempt;
  const char *scratch = folder_make_temporary(arena, NULL, "warplab-bench-", diag);
  if (!scratch) return NULL;
  const char *path = path_join(arena, scratch, "results"),
             *seed = arena_format(arena, "%" PRIu64, attempt->seed);
  Text printed = {0};
  RunRequest request = {
      .process = {.arguments = STRINGS(turn->program.executable, mode, path, "--seed", seed),
                  .input_path = "/dev/null",
                  .output = &printed,
                  .errors = &printed,
                  .output_limit_bytes = OUTPUT_LIMIT_BYTES,
                  .timeout_seconds =
                      attempt->timeout_seconds > 0 ? attempt->timeout_seconds : DEFAULT_SECONDS},
      .settings = settings_default(),
      .gpu = attempt->build.gpu,
      .card = turn->program.card};
  request.settings.check = false;
  ProgramRun run;
  const char *results = NULL;
  if (run_program(&request, &run, diag)) {
    results = file_exists(path) ? file_read(arena, path, NULL, diag) : "";
    const char *cause = harness_gave_up(arena, text_string(&printed));
    if (cause) {
      diag_error(diag, "%s", cause);
      results = NULL;
    }
    report_free(&run.report);
  }
  text_free(&printed);
  folder_remove(scratch);
  return results;
}

static int measure(const BenchTurn *turn, const char *mode, const char **problem) {
  Diag diag;
  const char *results = run_harness(turn, mode, &diag);
  if (process_interrupt()) return STATUS_SIGNAL + process_interrupt();
  if (!results) {
    *problem = arena_format(turn->arena, "%s", diag.message);
    return STATUS_UNSUPPORTED;
  }
  json_t *charts = json_array();
  bool passed = read_results(turn, results, charts);
  if (passed) json_array_extend(json_object_get(turn->lab, "charts"), charts);
  json_decref(charts);
  return passed ? STATUS_OK : STATUS_FAILED;
}

static int skip(const BenchTurn *turn, const char *reason) {
  json_array_append_new(
      json_object_get(turn->lab, "skipped"),
      json_pack("{so so}", "file", json_text(turn->who), "reason", json_text(reason)));
  return STATUS_OK;
}

// The sweeps are run once, with the first file that passes.
static int take_turn(BenchTurn *turn, bool *is_swept, const char **problem) {
  turn->program = attempt_build_program(turn->arena, turn->attempt);
  int status = turn->program.status;
  if ((status == STATUS_NO_BUILD || status == STATUS_UNSUPPORTED) && turn->is_vendor) {
    const char *said = turn->program.messages;
    while (text_starts_with(said, "In file included") && strchr(said, '\n'))
      said = strchr(said, '\n') + 1;
    status = skip(turn, arena_format(turn->arena, "it does not build with this toolkit: %.*s",
                                     (int)strcspn(said, "\n"), said));
  } else if (status == STATUS_NO_BUILD || status == STATUS_USAGE) {
    add_row(turn, "", status == STATUS_USAGE ? "the file is missing" : "the file does not compile");
    status = STATUS_FAILED;
  } else if (status) {
    *problem = turn->program.messages;
    if (status < STATUS_SIGNAL) status = STATUS_UNSUPPORTED;
  } else {
    status = measure(turn, "--bench", problem);
    if (!status && !*is_swept) *is_swept = !(status = measure(turn, "--sweep", problem));
  }
  build_release(&turn->program);
  return status;
}

static const char *stem(Arena *arena, const char *path) {
  const char *name = path_name(path);
  return arena_string(arena, name, strlen(name) - strlen(path_extension(name)));
}

// Without a card there is no reason, since the build then explains what is missing.
static const char *reason_to_skip(const BenchTurn *turn, const Needs *needs) {
  const BuildRequest *build = &turn->attempt->build;
  if (build->gpu == GPU_VIRTUAL && needs->card_purpose)
    return arena_format(turn->arena, "it needs a card and --gpu real %s", needs->card_purpose);
  if (build->gpu == GPU_VIRTUAL) {
    Card card = card_of_device(attempt_device(turn->arena, turn->attempt));
    return needs_unmet(turn->arena, needs, &card);
  }
  Card *cards = NULL;
  Diag diag;
  if (!needs->capability || !card_find_all(turn->arena, &cards, &diag)) return NULL;
  return needs_unmet(turn->arena, needs, cards);
}

// One of the lab's solutions, or after the last of them its vendor file.
static int take_packs_turn(BenchTurn turn, size_t step, bool *is_swept, const char **problem) {
  Arena *arena = turn.arena;
  Attempt attempt = *turn.attempt;
  const Lab *lab = attempt.lab;
  turn.attempt = &attempt;
  turn.is_vendor = step == lab->solutions.count;
  const char *name = turn.is_vendor ? lab->vendor : lab->solutions.items[step];
  turn.who = !turn.is_vendor && lab->solutions.count == 1 ? "reference" : stem(arena, name);
  attempt.file = path_join(arena, lab->folder, name);
  if (turn.is_vendor) attempt.dialect = DIALECT_CUDA;
  Needs needs;
  Diag diag;
  if (!needs_read(arena, attempt.file, &needs, &diag) ||
      (!turn.is_vendor && !attempt_use_solution(arena, &attempt, step, &diag))) {
    *problem = arena_format(arena, "%s", diag.message);
    return STATUS_UNSUPPORTED;
  }
  attempt.build.link_flags = needs.link_flags.items;
  const char *reason = reason_to_skip(&turn, &needs);
  return reason ? skip(&turn, reason) : take_turn(&turn, is_swept, problem);
}

// Gives each row its speed over that of the vendor's row for the same case.
static void compare_with_vendor(json_t *lab) {
  const json_t *rows = json_object_get(lab, "rows");
  size_t vendor_index = 0, index = 0;
  json_t *vendor = NULL, *row = NULL;
  json_array_foreach(rows, vendor_index, vendor) {
    double vendor_ms = json_number_at(vendor, "kernel_ms");
    if (!json_equal(json_object_get(vendor, "file"), json_object_get(lab, "vendor"))) continue;
    json_array_foreach(rows, index, row) {
      double ms = json_number_at(row, "kernel_ms");
      if (ms > 0 && json_equal(json_object_get(row, "case"), json_object_get(vendor, "case")))
        json_object_set_new(row, "of_vendor", number_or_null(vendor_ms / ms));
    }
  }
}

int bench_lab(Arena *arena, const Attempt *given, bool is_own, json_t *document,
              const char **problem) {
  const Lab *lab = given->lab;
  Attempt attempt = *given;
  attempt.build.check = false;
  BenchTurn turn = {.arena = arena, .attempt = &attempt, .who = "yours", .document = document};
  json_t *vendor = lab->vendor ? json_text(stem(arena, lab->vendor)) : json_null();
  turn.lab = json_pack("{ss so so s[] s[] s[]}", "name", lab->name, "title", json_text(lab->title),
                       "vendor", vendor, "rows", "skipped", "charts");
  json_array_append_new(json_object_get(document, "labs"), turn.lab);
  bool is_swept = false;
  int worst = is_own ? take_turn(&turn, &is_swept, problem) : STATUS_OK;
  size_t files = lab->solutions.count + (lab->vendor != NULL);
  for (size_t step = 0; step < files && worst <= STATUS_FAILED; step++) {
    int status = take_packs_turn(turn, step, &is_swept, problem);
    if (status > worst) worst = status;
  }
  compare_with_vendor(turn.lab);
  return worst;
}
