// warplab run: builds the files, runs the program, and reports on standard error.
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "base/file.h"
#include "channel/terminal.h"
#include "tool/cli/course.h"
#include "tool/course/verdict.h"
#include "tool/runner/run.h"
#include "tool/toolchain/messages.h"

static BuildRequest build_request(Arena *arena, const CommandLine *line, const Device *device) {
  Strings compile_flags = {0}, link_flags = {0};
  options_compiler_flags(arena, line, &compile_flags, &link_flags);
  return (BuildRequest){.gpu = options_gpu(line),
                        .device = device,
                        .check = !option_given(line, &option_no_check),
                        .colour = terminal_wants_colour(stderr),
                        .inputs = line->operands.items,
                        .compile_flags = compile_flags.items,
                        .link_flags = link_flags.items};
}

// A lab's program is built around one file, and takes the seed of its inputs as an argument.
static int plan_lab(Arena *arena, const CommandLine *line, BuildRequest *wanted, Attempt *attempt,
                    Strings *passed) {
  if (line->operands.count > 1)
    return cli_fail(STATUS_USAGE, "name one lab; its sizes go after --");
  Course course;
  const Lab *lab = NULL;
  int status = course_open_lab(arena, line, &course, &lab);
  if (!status) status = course_attempt(arena, line, &course, lab, attempt);
  if (status) return status;
  if (lab->kind == LAB_FUNCTION && (!lab->has_main || option_given(line, &option_seed)))
    STRINGS_ADD(arena, passed, "--seed", arena_format(arena, "%" PRIu64, attempt->seed));
  Strings sources = {0};
  strings_add(arena, &sources, attempt->file);
  wanted->inputs = lab->is_folder ? NULL : sources.items;
  wanted->device = attempt->build.device;
  attempt->build = *wanted;
  return STATUS_OK;
}

static ProgramRun run_built(Arena *arena, const Strings *passed, const Build *build,
                            RunRequest *request) {
  if (build->status) return run_skipped(request, build->status);
  Strings arguments = {0};
  strings_add(arena, &arguments, build->executable);
  strings_add_all(arena, &arguments, passed->items);
  request->process.arguments = arguments.items;
  request->shows_findings = true;
  ProgramRun run;
  Diag diag;
  if (run_program(request, &run, &diag)) return run;
  return run_skipped(request, cli_fail(STATUS_FAILED, "%s", diag.message));
}

static void print_outcome(const RunRequest *request, const ProgramRun *run) {
  Text ending = {0};
  report_print(stderr, &run->report);
  run_describe_ending(&ending, request, run);
  fputs(text_string(&ending), stderr);
  text_free(&ending);
}

// Where a program of cases leaves its last line if it passes, or NULL. With none it prints that.
static const char *hold_last_line(Arena *arena, const Lab *lab, Strings *passed) {
  bool has_cases = lab && lab->kind == LAB_FUNCTION && !lab->has_main;
  const char *folder = has_cases ? folder_make_temporary(arena, NULL, "warplab-run-", NULL) : NULL;
  const char *path = folder ? path_join(arena, folder, "last") : NULL;
  if (path) STRINGS_ADD(arena, passed, "--last-lines", path);
  return path;
}

// Why `check` fails a file whose program has passed, or NULL. A run at sizes of the user's own
// answers for no other size, but the means that the lab asks for are the same at all of them.
static const char *objection(Arena *arena, const CommandLine *line, Attempt attempt) {
  attempt.build.gpu = GPU_VIRTUAL;
  attempt.timeout_seconds = 0;
  Verdict verdict = verdict_reach(arena, &attempt);
  const char *reason = verdict_reason(arena, &verdict), *mistake = verdict.mistake;
  if (verdict.status == STATUS_UNSUPPORTED)
    cli_fail(STATUS_OK, "only the outputs were checked: %.*s", (int)strcspn(reason, "\n"), reason);
  if (verdict.status != STATUS_FAILED ||
      (line->passed.count && strcmp(mistake, "wrong-means") != 0 &&
       strcmp(mistake, "host-work") != 0))
    return NULL;
  return verdict.help ? arena_format(arena, "%s\n  help: %s", reason, verdict.help) : reason;
}

// The file has the line for a pass, and then the one for a failure.
static void print_last_line(Arena *arena, const CommandLine *line, const Attempt *attempt,
                            const char *path, ProgramRun *run) {
  char *failed = file_read(arena, path, NULL, NULL);
  folder_remove(path_folder(arena, path));
  const char *passed = strsep(&failed, "\n");
  if (!failed) return;
  const char *reason = run->status ? NULL : objection(arena, line, *attempt);
  if (reason) printf("%s\n", reason);
  if (reason) run->status = STATUS_FAILED;
  if (process_interrupt()) run->status = STATUS_SIGNAL + process_interrupt();
  printf("%s\n", run->status ? strsep(&failed, "\n") : passed);
  fflush(stdout);
}

static int run_files(Arena *arena, const CommandLine *line) {
  const Device *device = NULL;
  int status = options_device(line, &device);
  if (!status) status = options_check_run(arena, line);
  if (status) return status;
  BuildRequest wanted = build_request(arena, line, device);
  Attempt attempt = {0};
  Strings passed = {0};
  if (course_runs_lab(arena, line)) status = plan_lab(arena, line, &wanted, &attempt, &passed);
  if (status) return status;
  strings_add_all(arena, &passed, line->passed.items);
  const char *last_lines = hold_last_line(arena, attempt.lab, &passed);
  process_catch_interrupts();
  Build build =
      attempt.lab ? attempt_build_for_user(arena, &attempt) : build_program(arena, &wanted);
  fputs(build.messages, stderr);
  RunRequest request = {.process.timeout_seconds = option_seconds(line, &option_timeout, 0),
                        .settings = options_settings(line, device),
                        .gpu = wanted.gpu,
                        .card = build.card,
                        .sources = wanted.inputs};
  ProgramRun run = run_built(arena, &passed, &build, &request);
  if (last_lines) print_last_line(arena, line, &attempt, last_lines, &run);
  if (attempt.lab && !attempt.lab->is_folder)
    VEC_FOR_EACH (finding, &run.report.findings)
      attempt_name_familiar_files(arena, &attempt, finding);
  print_outcome(&request, &run);
  if (*build.messages) run.report.run.build_messages = messages_plain(arena, build.messages);
  status = options_write_run_page(line, &request, &run);
  status = options_write_json(line, report_json(&run.report, run.status), status);
  report_free(&run.report);
  build_release(&build);
  return status;
}

const Command command_run = {
    .name = "run",
    .operands = "FILE...|LAB [-- ARGS]",
    .summary = "Build CUDA or HIP sources, run the program, and explain its bugs",
    .details =
        "Files are .cu, .hip or .cpp (GPU source), .c, objects and libraries.\n"
        "A lab's program runs all its cases, or one at the sizes in ARGS, such as n=1000.\n"
        "The project's labs run the simulation instead: `-- --help` lists its options.\n"
        "The exit status is the program's own, or 120 for a bug that was found, 121 if it\n"
        "did not build, 122 for something unsupported or missing, and 124 at the time limit.",
    .least_operands = 1,
    .most_operands = ANY_NUMBER,
    .passes_arguments = true,
    .options = OPTIONS(&option_include, &option_define, &option_undefine, &option_optimize,
                       &option_standard, &option_warning, &option_relaxed, &option_library,
                       &option_library_folder, &option_gpu, &option_device, &option_gpus,
                       &option_no_check, &option_profile, &option_json, &option_html,
                       &option_threads, &option_seed, &option_clock, &option_timeout,
                       &option_solution, &option_file, &option_dialect, &option_pack),
    .run = run_files};
