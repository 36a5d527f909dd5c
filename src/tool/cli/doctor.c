// warplab doctor: says what is installed, proves it with a small program, and says how to get the
// rest.
#include <stdio.h>
#include <string.h>

#include "base/file.h"
#include "tool/cli/options.h"
#include "tool/runner/run.h"
#include "tool/toolchain/cache.h"
#include "tool/toolchain/card.h"
#include "tool/toolchain/clang.h"
#include "tool/toolchain/install.h"

static const char TRIAL_SOURCE[] =
    "__global__ void square(int *out) { out[threadIdx.x] = threadIdx.x * threadIdx.x; }\n"
    "int main() {\n"
    "  int *device, host[32] = {};\n"
    "  cudaMalloc(&device, sizeof host);\n"
    "  square<<<1, 32>>>(device);\n"
    "  cudaMemcpy(host, device, sizeof host, cudaMemcpyDeviceToHost);\n"
    "  cudaFree(device);\n"
    "  return host[31] != 961;\n"
    "}\n";

typedef struct {
  Arena *arena;
  bool is_quiet;
  json_t *checks;
} Doctor;

static void print_heading(const Doctor *doctor, const char *heading) {
  if (!doctor->is_quiet) printf("%s\n", heading);
}

// Returns `passed`.
static bool note(const Doctor *doctor, const char *name, bool passed, const char *detail) {
  if (!doctor->is_quiet) printf("  %-4s %-14s %s\n", passed ? "ok" : "no", name, detail);
  fflush(stdout);
  json_array_append_new(doctor->checks, json_pack("{sssbso}", "name", name, "ok", passed, "detail",
                                                  json_text(detail)));
  return passed;
}

// `path` is NULL if the tool was not found, and `diag` then says so.
static bool check_compiler(const Doctor *doctor, const char *name, const char *path,
                           const Diag *diag) {
  if (!path) return note(doctor, name, false, diag->message);
  char *lines = process_output(doctor->arena, STRINGS(path, "--version")), *line;
  if (!lines)
    return note(doctor, name, false, arena_format(doctor->arena, "%s does not run", path));
  do line = strsep(&lines, "\n");
  while (lines && !strstr(line, "version") && !strstr(line, "release"));
  return note(doctor, name, true, arena_format(doctor->arena, "%s (%s)", path, line));
}

static void check_line_finder(const Doctor *doctor) {
  const char *path = process_find(doctor->arena, "addr2line");
  note(doctor, "addr2line", path,
       path ? path : "without it, bugs in host code have no line; run `sudo apt install binutils`");
}

static void check_cccl(const Doctor *doctor) {
  const char *folder = install_path(doctor->arena, INSTALL_CCCL_FOLDER);
  bool is_there = file_is_folder(folder);
  note(doctor, "CCCL", is_there,
       is_there ? folder
                : "without it, Thrust, CUB and libcu++ are refused; run scripts/setup again where "
                  "PyPI and conda-forge can be reached");
}

static void check_cache(const Doctor *doctor) {
  Cache cache;
  Diag diag;
  if (!cache_open(doctor->arena, &cache, &diag)) {
    note(doctor, "cache", false, diag.message);
  } else if (cache.is_temporary) {
    folder_remove(cache.folder);
    note(doctor, "cache", false,
         "there is no folder to keep builds in, so each run compiles again; set XDG_CACHE_HOME to "
         "one that has room, and where you can write and run programs");
  } else {
    note(doctor, "cache", true, cache.folder);
  }
}

// Returns why it failed, or NULL.
static const char *run_trial(Arena *arena, Gpu gpu, const char *source) {
  static Diag diag;
  if (!file_write(source, TRIAL_SOURCE, strlen(TRIAL_SOURCE), &diag)) return diag.message;
  Build build =
      build_program(arena, &(BuildRequest){.gpu = gpu, .check = true, .inputs = STRINGS(source)});
  RunRequest request = {.process = {.arguments = STRINGS(build.executable), .timeout_seconds = 60},
                        .settings = settings_default(),
                        .gpu = gpu};
  ProgramRun run = {0};
  bool ran = !build.status && run_program(&request, &run, &diag);
  if (ran) report_free(&run.report);
  build_release(&build);
  if (build.status)
    return arena_format(arena, "a small program does not build%s:\n%s",
                        gpu == GPU_VIRTUAL && strstr(build.messages, "file not found")
                            ? "; if C++ headers are missing, run `sudo apt install g++`"
                            : "",
                        build.messages);
  if (!ran) return diag.message;
  return run.status ? arena_format(arena, "a small program ends with status %d%s", run.status,
                                   gpu == GPU_REAL ? "; is the driver older than the toolkit?" : "")
                    : NULL;
}

static bool check_trial(const Doctor *doctor, Gpu gpu) {
  Diag diag;
  const char *folder = folder_make_temporary(doctor->arena, NULL, "warplab-doctor", &diag);
  const char *failure =
      folder ? run_trial(doctor->arena, gpu, path_join(doctor->arena, folder, "trial.cu"))
             : diag.message;
  if (folder) folder_remove(folder);
  return note(doctor, gpu == GPU_REAL ? "real kernel" : "virtual kernel", !failure,
              failure ? failure : "a small program built, ran and gave the right answer");
}

static bool check_virtual(const Doctor *doctor) {
  Diag diag;
  print_heading(doctor, "The virtual GPU");
  bool has_clang = check_compiler(doctor, "clang", clang_find(doctor->arena, &diag), &diag);
  check_line_finder(doctor);
  check_cccl(doctor);
  check_cache(doctor);
  return has_clang && check_trial(doctor, GPU_VIRTUAL);
}

static bool check_real(const Doctor *doctor) {
  Diag diag;
  Card *cards;
  print_heading(doctor, "\nA real GPU (optional, for --gpu real)");
  size_t count = card_find_all(doctor->arena, &cards, &diag);
  if (!count) note(doctor, "card", false, diag.message);
  for (size_t i = 0; i < count; i++)
    note(doctor, "card", true,
         arena_format(doctor->arena, "%s (%s)", cards[i].name, cards[i].architecture));
  bool is_amd = count ? cards->is_amd
                      : !card_find_compiler(doctor->arena, false, &diag) &&
                            card_find_compiler(doctor->arena, true, &diag);
  const char *compiler = card_find_compiler(doctor->arena, is_amd, &diag);
  return check_compiler(doctor, is_amd ? "hipcc" : "nvcc", compiler, &diag) && count &&
         check_trial(doctor, GPU_REAL);
}

static int run_doctor(Arena *arena, const CommandLine *line) {
  process_catch_interrupts();
  Doctor doctor = {arena, options_json_takes_output(line), json_array()};
  bool has_virtual = check_virtual(&doctor), has_real = !process_interrupt() && check_real(&doctor);
  static const char *const verdicts[2][2] = {
      {"\nwarplab cannot run programs yet: see the lines marked \"no\".",
       "\nwarplab can run programs only with --gpu real."},
      {"\nwarplab is ready, on the virtual GPU.", "\nwarplab is ready, on both GPUs."}};
  int status = has_virtual || has_real ? STATUS_OK : STATUS_UNSUPPORTED;
  if (process_interrupt())
    status = STATUS_SIGNAL + process_interrupt();
  else
    print_heading(&doctor, verdicts[has_virtual][has_real]);
  return options_write_json(line,
                            json_pack("{sisssbsbso}", "format", 1, "version", WARPLAB_VERSION,
                                      "virtual", has_virtual, "real", has_real, "checks",
                                      doctor.checks),
                            status);
}

const Command command_doctor = {.name = "doctor",
                                .summary = "Say what is installed, and how to get what is not",
                                .options = OPTIONS(&option_json),
                                .run = run_doctor};
