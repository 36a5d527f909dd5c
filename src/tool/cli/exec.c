// warplab exec and warplab shell: run a command or a shell that sees the stand-ins for nvcc and
// hipcc, and report on all the programs that it ran.
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/file.h"
#include "base/pattern.h"
#include "tool/cli/options.h"
#include "tool/runner/exec.h"
#include "tool/standin/toolkit.h"

#define EXEC_OPTIONS                                                                               \
  OPTIONS(&option_include, &option_define, &option_undefine, &option_optimize, &option_standard,   \
          &option_warning, &option_library, &option_library_folder, &option_gpu, &option_device,   \
          &option_gpus, &option_no_check, &option_profile, &option_json, &option_html,             \
          &option_threads, &option_seed, &option_clock, &option_timeout)

// The command may change its folder before it compiles.
static Strings compiler_flags(Arena *arena, const CommandLine *line) {
  Strings given = {0}, flags = {0};
  options_compiler_flags(arena, line, &given, &given);
  for (const char **flag = given.items; flag && *flag; flag++)
    strings_add(arena, &flags,
                strchr("IL", (*flag)[1])
                    ? arena_format(arena, "%.2s%s", *flag, path_absolute(arena, *flag + 2))
                    : *flag);
  return flags;
}

// A shell that is killed leaves the terminal with its own process group.
static void take_terminal_back(void) {
  signal(SIGTTOU, SIG_IGN);
  tcsetpgrp(STDIN_FILENO, getpgrp());
}

static int run_and_report(Arena *arena, const CommandLine *line, ProcessSpec process,
                          bool is_shell) {
  const Device *device = NULL;
  int status = options_device(line, &device);
  if (!status) status = options_check_run(arena, line);
  if (status) return status;
  process.timeout_seconds = option_seconds(line, &option_timeout, 0);
  RunRequest request = {
      .process = process, .settings = options_settings(line, device), .gpu = options_gpu(line)};
  request.settings.echo = is_shell;
  request.shows_findings = !is_shell;
  bool has_terminal = tcgetpgrp(STDIN_FILENO) == getpgrp();
  process_catch_interrupts();
  ProgramRun run;
  Text remarks = {0};
  Diag diag;
  if (!exec_command(&request, compiler_flags(arena, line).items, &run, &remarks, &diag))
    run = run_skipped(&request, cli_fail(STATUS_UNSUPPORTED, "%s", diag.message));
  if (is_shell && has_terminal) take_terminal_back();
  size_t errors = report_count(&run.report, SEVERITY_ERROR);
  if (!is_shell || request.settings.profile)
    report_print(stderr, &run.report);
  else if (errors)
    text_format(&remarks, "warplab: the programs in this shell had %zu error%s\n", errors,
                errors == 1 ? "" : "s");
  run_describe_ending(&remarks, &request, &run);
  fputs(text_string(&remarks), stderr);
  text_free(&remarks);
  CommandLine titled = *line;
  titled.operands = (Strings){0};
  strings_add(arena, &titled.operands, process.arguments[0]);
  status = options_write_run_page(&titled, &request, &run);
  status = options_write_json(line, report_json(&run.report, run.status), status);
  report_free(&run.report);
  return status;
}

static int run_exec(Arena *arena, const CommandLine *line) {
  Strings command = {0};
  strings_add_all(arena, &command, line->operands.items);
  if (command.count && line->passed.count)
    return cli_fail(STATUS_USAGE, "the whole command goes after --, '%s' too", command.items[0]);
  strings_add_all(arena, &command, line->passed.items);
  if (!command.count) return cli_fail(STATUS_USAGE, "name a command, as in `warplab exec -- make`");
  return run_and_report(arena, line, (ProcessSpec){.arguments = command.items}, false);
}

// Each shell is told to read a file of the toolkit's, which reads the user's own first.
static void add_start_up(Arena *arena, Strings *command, Strings *environment) {
  const char *name = path_name(command->items[0]), *folder = toolkit_path(arena, "shell");
  const char *variable = strstr(name, "zsh") ? "ZDOTDIR" : "ENV", *own = getenv(variable);
  strings_add(arena, environment, arena_format(arena, "WARPLAB_SHELL=%s", folder));
  if (strstr(name, "bash")) {
    STRINGS_ADD(arena, command, "--rcfile", path_join(arena, folder, "bashrc"));
  } else if (strstr(name, "fish")) {
    STRINGS_ADD(arena, command, "--init-command", "source $WARPLAB_SHELL/init.fish");
  } else {
    STRINGS_ADD(
        arena, environment, arena_format(arena, "WARPLAB_OWN_START=%s", own ? own : ""),
        arena_format(arena, "%s=%s/%s", variable, folder, strstr(name, "zsh") ? "zsh" : "shrc"));
  }
}

static int run_shell(Arena *arena, const CommandLine *line) {
  const char *shell = getenv("SHELL");
  bool is_known =
      shell && pattern_matches("*bash* *zsh* *fish* sh dash *ksh ash", path_name(shell));
  if (!is_known || !process_find(arena, shell)) shell = process_find(arena, "bash") ? "bash" : "sh";
  Strings command = {0}, environment = {0};
  strings_add(arena, &command, shell);
  if (options_gpu(line) == GPU_VIRTUAL) add_start_up(arena, &command, &environment);
  strings_add(arena, &command, "-i");
  if (isatty(STDIN_FILENO) && options_gpu(line) == GPU_VIRTUAL)
    fputs("warplab: in this shell, nvcc and hipcc build for the virtual GPU; `exit` leaves it\n",
          stderr);
  ProcessSpec process = {.arguments = command.items, .environment = environment.items};
  return run_and_report(arena, line, process, true);
}

const Command command_exec = {
    .name = "exec",
    .operands = "-- COMMAND...",
    .summary = "Run make, CMake or any command with stand-ins for nvcc and hipcc",
    .details = "-I, -D and the other compiler options go to every call of nvcc or hipcc.\n"
               "The exit status is the command's own, or 120 if a program that it ran had a bug,\n"
               "122 for something unsupported or missing, and 124 at the time limit.",
    .most_operands = ANY_NUMBER,
    .passes_arguments = true,
    .options = EXEC_OPTIONS,
    .run = run_exec};

const Command command_shell = {
    .name = "shell",
    .summary = "Start a shell with stand-ins for nvcc and hipcc",
    .details = "Bugs are shown as they occur. The profile, --json and --html come when the shell\n"
               "ends, and cover all its programs.",
    .options = EXEC_OPTIONS,
    .run = run_shell};
