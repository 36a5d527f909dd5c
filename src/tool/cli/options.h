// The options that several commands share, and what they mean.
#pragma once
#include "channel/json.h"
#include "channel/settings.h"
#include "tool/cli/command.h"
#include "tool/runner/run.h"

extern const Option option_gpu, option_device, option_json, option_html, option_solution;
extern const Option option_no_check, option_profile, option_threads, option_seed, option_clock;
extern const Option option_timeout, option_gpus;
extern const Option option_include, option_define, option_undefine, option_optimize;
extern const Option option_standard, option_warning, option_relaxed, option_library,
    option_library_folder;

Gpu options_gpu(const CommandLine *line);
// Sets `device` if --device is given. Returns the status, after saying why if it names none.
int options_device(const CommandLine *line, const Device **device);
// The default settings, changed by whichever of the options above were given. `device` may be NULL.
Settings options_settings(const CommandLine *line, const Device *device);

// Returns the status, after saying why if `path`, which the option writes, is named as code is.
int options_spare_source(const Option *option, const char *path);
// Returns the status, after saying why if --json or --html names a place that must not be written.
int options_check_outputs(Arena *arena, const CommandLine *line);
// The same, with the other mistakes that are cheaper to learn of before a long run than after it.
int options_check_run(Arena *arena, const CommandLine *line);
// Adds the options that are a compiler's, each joined to its value.
void options_compiler_flags(Arena *arena, const CommandLine *line, Strings *compile_flags,
                            Strings *link_flags);
// Whether --json has standard output, which the command's text must then leave alone.
bool options_json_takes_output(const CommandLine *line);
// Writes the document if --json was given, and takes the reference. Returns `status`, or, after
// saying why the write failed, STATUS_FAILED in place of STATUS_OK.
int options_write_json(const CommandLine *line, json_t *document, int status);
// The same for --html. It frees the page.
int options_write_html(const CommandLine *line, Text *page, int status);
// options_write_html with the page and the status of a run.
int options_write_run_page(const CommandLine *line, const RunRequest *request,
                           const ProgramRun *run);
