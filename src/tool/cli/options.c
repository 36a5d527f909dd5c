#include "tool/cli/options.h"

#include <string.h>

#include "base/alloc.h"
#include "base/file.h"
#include "device/cards.h"
#include "tool/course/files.h"
#include "tool/page/page.h"
#include "tool/report/report.h"

enum { MOST_THREADS = 1024 };

const Option option_include = {
    .name = "-I", .kind = OPTION_TEXT, .value = "DIR", .help = "look for headers there too"};
const Option option_define = {
    .name = "-D", .kind = OPTION_TEXT, .value = "NAME[=VALUE]", .help = "define a macro"};
const Option option_undefine = {
    .name = "-U", .kind = OPTION_TEXT, .value = "NAME", .help = "remove a macro"};
const Option option_optimize = {.name = "-O",
                                .kind = OPTION_CHOICE,
                                .value = "0|1|2|3",
                                .help =
                                    "optimize host code this much; kernels are always optimized"};
const Option option_standard = {.name = "-std",
                                .kind = OPTION_TEXT,
                                .value = "STANDARD",
                                .help = "the language, as in -std=c++20 (default c++17)"};
const Option option_warning = {
    .name = "-W", .kind = OPTION_TEXT, .value = "WARNING", .help = "turn on warnings, as in -Wall"};
const Option option_relaxed = {.name = "--expt-relaxed-constexpr",
                               .help = "let kernels call constexpr host functions, as with nvcc"};
const Option option_library = {
    .name = "-l", .kind = OPTION_TEXT, .value = "NAME", .help = "link with a library"};
const Option option_library_folder = {
    .name = "-L", .kind = OPTION_TEXT, .value = "DIR", .help = "look for libraries there too"};
const Option option_gpu = {.name = "--gpu",
                           .kind = OPTION_CHOICE,
                           .value = "virtual|real",
                           .help = "the virtual GPU (default), or this machine's card"};
const Option option_device = {.name = "--device",
                              .kind = OPTION_TEXT,
                              .value = "NAME",
                              .help = "the virtual card (default h100, or for HIP mi300x)"};
const Option option_gpus = {.name = "--gpus",
                            .kind = OPTION_NUMBER,
                            .value = "N",
                            .help = "how many such cards there are (default 1)",
                            .least = 1,
                            .most = MOST_CARDS};
const Option option_json = {
    .name = "--json", .kind = OPTION_TEXT, .value = "FILE", .help = "write the result as JSON"};
const Option option_html = {
    .name = "--html", .kind = OPTION_TEXT, .value = "FILE", .help = "write a visual report"};
const Option option_solution = {.name = "--solution",
                                .help = "use the lab's reference in place of your file"};
const Option option_no_check = {.name = "--no-check", .help = "run faster, and look for no bugs"};
const Option option_profile = {.name = "--profile",
                               .help = "show what each kernel and source line costs"};
const Option option_threads = {.name = "--threads",
                               .kind = OPTION_NUMBER,
                               .value = "N",
                               .help = "host threads for the virtual GPU (default: one per core)",
                               .least = 1,
                               .most = MOST_THREADS};
const Option option_seed = {.name = "--seed",
                            .kind = OPTION_NUMBER,
                            .value = "N",
                            .help = "fix the random choices: the schedule, and a lab's inputs",
                            .most = INT64_MAX};
const Option option_clock = {.name = "--clock",
                             .kind = OPTION_CHOICE,
                             .value = "model|host",
                             .help =
                                 "clocks show the card's estimated time (default), or real time"};
const Option option_timeout = {.name = "--timeout",
                               .kind = OPTION_SECONDS,
                               .value = "SECONDS",
                               .help = "stop the program after this long"};

Gpu options_gpu(const CommandLine *line) {
  return option_is(line, &option_gpu, "real") ? GPU_REAL : GPU_VIRTUAL;
}

int options_device(const CommandLine *line, const Device **device) {
  const char *name = option_value(line, &option_device);
  if (name && options_gpu(line) == GPU_REAL)
    return cli_fail(STATUS_USAGE,
                    "--device is for the virtual GPU, and does not go with --gpu real");
  if (!name || (*device = device_find(name))) return STATUS_OK;
  Text names = {0};
  for (size_t i = 0; i < device_count; i++)
    text_format(&names, "%s%s", i ? ", " : "", device_table[i].name);
  cli_fail(STATUS_USAGE, "unknown device '%s'; the devices are %s", name, text_string(&names));
  text_free(&names);
  return STATUS_USAGE;
}

Settings options_settings(const CommandLine *line, const Device *device) {
  Settings settings = settings_default();
  settings.device = device ? device->name : NULL;
  settings.check = !option_given(line, &option_no_check);
  settings.profile = option_given(line, &option_profile);
  settings.page = option_given(line, &option_html);
  settings.host_clock = option_is(line, &option_clock, "host");
  settings.threads = (unsigned)option_number(line, &option_threads, settings.threads);
  settings.gpus = (unsigned)option_number(line, &option_gpus, settings.gpus);
  settings.seed = option_number(line, &option_seed, settings.seed);
  return settings;
}

int options_spare_source(const Option *option, const char *path) {
  if (!build_accepts(path) && !pack_is_header(path) && !files_is_makefile(path)) return STATUS_OK;
  return cli_fail(STATUS_USAGE, "%s would overwrite %s; give it a file of its own", option->name,
                  path);
}

int options_check_outputs(Arena *arena, const CommandLine *line) {
  const char *page = option_value(line, &option_html);
  if (page && option_is(line, &option_json, page))
    return cli_fail(STATUS_USAGE, "--json and --html both name %s; give each its own file", page);
  const Option *const outputs[] = {&option_json, &option_html};
  for (size_t i = 0; i < COUNT_OF(outputs); i++) {
    const char *name = outputs[i]->name, *path = option_value(line, outputs[i]);
    if (!path || (outputs[i] == &option_json && options_json_takes_output(line))) continue;
    if (!strcmp(path, "-")) return cli_fail(STATUS_USAGE, "%s needs a file", name);
    if (options_spare_source(outputs[i], path)) return STATUS_USAGE;
    if (file_is_folder(path)) return cli_fail(STATUS_USAGE, "%s: %s is a folder", name, path);
    if (!file_is_folder(path_folder(arena, path)))
      return cli_fail(STATUS_USAGE, "%s: there is no folder %s", name, path_folder(arena, path));
  }
  return STATUS_OK;
}

int options_check_run(Arena *arena, const CommandLine *line) {
  const Option *const virtual_only[] = {&option_gpus, &option_profile, &option_threads};
  for (size_t i = 0; i < COUNT_OF(virtual_only); i++)
    if (options_gpu(line) == GPU_REAL && option_given(line, virtual_only[i]))
      return cli_fail(STATUS_USAGE, "%s is for the virtual GPU, and does not go with --gpu real",
                      virtual_only[i]->name);
  if (options_json_takes_output(line))
    return cli_fail(STATUS_USAGE, "--json needs a file: standard output is the program's");
  return options_check_outputs(arena, line);
}

void options_compiler_flags(Arena *arena, const CommandLine *line, Strings *compile_flags,
                            Strings *link_flags) {
  for (const GivenOption *given = line->given; given < line->given + line->given_count; given++) {
    const Option *option = given->option;
    if (option == &option_relaxed) strings_add(arena, compile_flags, RELAXED_CONSTEXPR_FLAG);
    if (option->name[1] == '-') continue;
    bool is_linkers = option == &option_library || option == &option_library_folder;
    strings_add(arena, is_linkers ? link_flags : compile_flags,
                arena_format(arena, "%s%s%s", option->name, option == &option_standard ? "=" : "",
                             given->value));
  }
}

bool options_json_takes_output(const CommandLine *line) {
  return option_is(line, &option_json, "-");
}

int options_write_json(const CommandLine *line, json_t *document, int status) {
  const char *path = option_value(line, &option_json);
  Diag diag;
  if (path && !report_write_json(document, path, &diag))
    status = cli_fail(status ? status : STATUS_FAILED, "%s", diag.message);
  json_decref(document);
  return status;
}

int options_write_html(const CommandLine *line, Text *page, int status) {
  const char *path = option_value(line, &option_html);
  Diag diag;
  if (path && !file_write(path, page->bytes, page->length, &diag))
    status = cli_fail(status ? status : STATUS_FAILED, "%s", diag.message);
  text_free(page);
  return status;
}

int options_write_run_page(const CommandLine *line, const RunRequest *request,
                           const ProgramRun *run) {
  if (!option_given(line, &option_html)) return run->status;
  Text title = {0}, ending = {0}, page = {0};
  for (size_t i = 0; i < line->operands.count; i++)
    text_format(&title, "%s%s", i ? ", " : "", path_name(line->operands.items[i]));
  run_describe_ending(&ending, request, run);
  page_render(&page, &(PageRequest){.report = &run->report,
                                    .exit_status = run->status,
                                    .title = text_string(&title),
                                    .sources = request->sources,
                                    .ending = text_string(&ending),
                                    .started = run->started,
                                    .checked = request->settings.check});
  text_free(&title);
  text_free(&ending);
  return options_write_html(line, &page, run->status);
}
