// A report comes in, and goes out as format-1 JSON. These coders only write.
#include "tool/report/report_json.h"

#include <errno.h>

#include "base/file.h"

static void code_advice(Codec *codec, void *value) {
  Advice *advice = value;
  CODEC_NAME(codec, "kind", &advice->kind, advice_names);
  codec_text(codec, "message", &advice->message);
  codec_text(codec, "help", &advice->help);
}

void code_line_report(Codec *codec, void *value) {
  LineReport *line = value;
  code_line_profile(codec, &line->profile);
  codec_real(codec, "estimated_ms", &line->estimated_ms);
  codec_real(codec, "share", &line->share);
  CODEC_LIST(codec, "advice", code_advice, &line->advice);
}

void code_kernel_report(Codec *codec, void *value) {
  KernelReport *kernel = value;
  codec_text(codec, "kernel", &kernel->name);
  codec_u64(codec, "launches", &kernel->launches);
  codec_real(codec, "estimated_ms", &kernel->estimated_ms);
  if (!kernel->is_profiled) return;
  code_kernel_profile(codec, &kernel->profile);
  CODEC_NAME(codec, "bound", &(Bound){parts_largest(&kernel->profile.bounds_ms)}, bound_names);
  CODEC_LIST(codec, "advice", code_advice, &kernel->advice);
}

static void code_kernel_with_lines(Codec *codec, void *value) {
  KernelReport *kernel = value;
  code_kernel_report(codec, kernel);
  if (kernel->is_profiled) CODEC_LIST(codec, "lines", code_line_report, &kernel->lines);
}

static void code_peaks(Codec *codec, void *value) {
  Device *device = value;
  codec_text(codec, "product", &device->product);
  codec_u32(codec, "multiprocessors", &device->multiprocessors);
  codec_flag(codec, "checked_against_card", &device->checked_against_card);
  codec_real(codec, "dram_gb_per_s", &(double){device_peak_bytes_per_second(device) / 1e9});
  codec_real(codec, "fp32_gflops", &(double){device_peak_flops(device, false) / 1e9});
  codec_real(codec, "fp64_gflops", &(double){device_peak_flops(device, true) / 1e9});
}

static void code_library_calls(Codec *codec, void *value) {
  LibraryCalls *calls = value;
  codec_text(codec, "name", &calls->name);
  codec_u64(codec, "count", &calls->count);
  codec_real(codec, "estimated_ms", &calls->estimated_ms);
}

void code_work_totals(Codec *codec, void *value) {
  Report *report = value;
  ProcessProfile *profile = &report->profile;
  if (report->libraries.count)
    CODEC_LIST(codec, "libraries", code_library_calls, &report->libraries);
  if (!profile->device) return;
  codec_object(codec, "peaks", code_peaks, (void *)profile->device);
  codec_u64(codec, "timeline_count", &profile->work_count);
  CODEC_LIST(codec, "transfers", code_transfers, &profile->transfers);
}

void code_run_facts(Codec *codec, void *value) {
  static const char *const stops[] = {[STOP_TIMEOUT] = "timeout",
                                      [STOP_INTERRUPT] = "interrupt",
                                      [STOP_OUTPUT_LIMIT] = "output-limit",
                                      [STOP_MEMORY_LIMIT] = "memory-limit",
                                      [STOP_PROCESS_LIMIT] = "process-limit",
                                      [STOP_FILE_LIMIT] = "file-limit"};
  RunFacts *run = value;
  codec_text(codec, "gpu", &run->gpu);
  codec_text_or_null(codec, "device", &run->device);
  if (run->has_seed) codec_u64(codec, "seed", &run->seed);
  if (run->signal) codec_u32(codec, "signal", &run->signal);
  if (run->stopped) CODEC_NAME(codec, "stopped", &run->stopped, stops);
  if (run->build_messages) codec_text(codec, "build_messages", &run->build_messages);
}

static void code_report(Codec *codec, void *value) {
  Report *report = value;
  codec_u32(codec, "format", &(uint32_t){1});
  CODEC_LIST(codec, "findings", code_finding, &report->findings);
  codec_u64(codec, "omitted_errors", &report->omitted[SEVERITY_ERROR]);
  codec_u64(codec, "omitted_warnings", &report->omitted[SEVERITY_WARNING]);
  CODEC_LIST(codec, "unsupported", code_finding, &report->unsupported);
  CODEC_LIST(codec, "interrupted", code_finding, &report->interrupted);
  CODEC_LIST(codec, "launches", code_launch, &report->launches);
  codec_u64(codec, "launch_count", &report->launch_count);
  CODEC_LIST(codec, "kernels", code_kernel_with_lines, &report->kernels);
  code_work_totals(codec, report);
  if (report->profile.device) CODEC_LIST(codec, "timeline", code_work, &report->timeline);
  code_run_facts(codec, &report->run);
}

json_t *report_json(const Report *report, int exit_status) {
  json_t *document = codec_write(code_report, report);
  json_object_set_new(document, "exit_status", json_integer(exit_status));
  return document;
}

bool report_write_json(const json_t *document, const char *path, Diag *diag) {
  char *json = json_dumps(document, JSON_INDENT(1) | JSON_REAL_PRECISION(12));
  if (!json) return diag_error(diag, "cannot encode the report for %s", path);
  size_t length = strlen(json) + 1;
  json[length - 1] = '\n';
  bool written = strcmp(path, "-") != 0
                     ? file_write(path, json, length, diag)
                     : (fwrite(json, 1, length, stdout) == length && fflush(stdout) == 0) ||
                           diag_error(diag, "cannot write standard output: %s", strerror(errno));
  free(json);
  return written;
}
