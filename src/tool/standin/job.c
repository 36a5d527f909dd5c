// A source and the flags of nvcc or hipcc come in, and go to the toolchain or, for host code, to
// the host's compiler.
#include "tool/standin/job.h"
#include "gpu/ptx/sources.h"

#include <stdio.h>
#include <string.h>

#include "base/file.h"
#include "base/pattern.h"
#include "channel/terminal.h"
#include "tool/standin/standin.h"
#include "tool/standin/target.h"
#include "tool/standin/toolkit.h"
#include "tool/standin/usage.h"
#include "tool/toolchain/build.h"
#include "tool/toolchain/clang.h"

void job_show(const Job *job, const char *tool, const char *const *arguments) {
  if (!job->call.is_verbose && !job->call.is_dry_run) return;
  fprintf(stderr, strchr(tool, ' ') ? "#$ \"%s\"" : "#$ %s", tool);
  for (; *arguments; arguments++)
    fprintf(stderr, strpbrk(*arguments, " /") ? " \"%s\"" : " %s", *arguments);
  fputs("\n", stderr);
}

int job_write(const Job *job, const char *path, const char *bytes, size_t length) {
  Diag diag;
  if (job->call.is_dry_run) return STATUS_OK;
  if (!strcmp(path, "-"))
    fwrite(bytes, 1, length, stdout);
  else if (!file_write(path, bytes, length, &diag))
    return standin_fail(job->name, "%s", diag.message);
  return STATUS_OK;
}

int job_copy(const Job *job, const char *from, const char *to) {
  Diag diag;
  size_t length;
  if (job->call.is_dry_run) return STATUS_OK;
  const char *bytes = file_read(job->arena, from, &length, &diag);
  return bytes ? job_write(job, to, bytes, length) : standin_fail(job->name, "%s", diag.message);
}

const char *job_name_after(const Job *job, const char *source, const char *extension,
                           const char *folder) {
  const char *name = path_name(source);
  name = arena_format(job->arena, "%.*s%s", (int)(path_extension(name) - name), name, extension);
  return folder ? path_join(job->arena, folder, name) : name;
}

int job_run_tool(const Job *job, const char *const *arguments) {
  job_show(job, arguments[0], arguments + 1);
  if (job->call.is_dry_run) return STATUS_OK;
  ProcessResult result;
  Diag diag;
  if (process_run(&(ProcessSpec){.arguments = arguments}, &result, &diag)) return result.status;
  return standin_fail(job->name, "%s", diag.message);
}

int job_run_host(const Job *job, const char *const *arguments, Strings *files) {
  // CMake links with the compiler that it sees here, so it is shown the guarded one.
  const char *guarded = toolkit_path(job->arena, path_join(job->arena, "host", job->host_compiler));
  job_show(job, file_exists(guarded) ? guarded : job->host_compiler, arguments);
  if (job->call.is_dry_run) return STATUS_OK;
  return standin_host_compiler(job->arena, job->host_compiler, arguments, files);
}

static bool is_preprocessing(const Job *job) {
  return job->call.phase == PHASE_PREPROCESS || job->call.phase == PHASE_DEPENDENCIES;
}

static bool makes_module(const Job *job) {
  return job->call.phase == PHASE_MODULE ||
         (job->call.phase == PHASE_COMPILE && job->call.is_device_only);
}

static int compile_host_source(const Job *job, const Item *source, const char *output,
                               Strings *files) {
  Arena *arena = job->arena;
  const char *standard = job->call.standard;
  bool is_c = source->kind == ITEM_C_SOURCE;
  Strings arguments = {0};
  STRINGS_ADD(arena, &arguments, is_preprocessing(job) ? "-E" : "-c", "-fPIC");
  if (standard && is_c == !strstr(standard, "++"))
    strings_add(arena, &arguments, arena_format(arena, "-std=%s", standard));
  // GPU source gets these from warplab's headers.
  if (job_is_nvcc(job))
    STRINGS_ADD(arena, &arguments, "-D__NVCC__", ("-D__CUDACC_VER_MAJOR__=" STANDIN_CUDA_MAJOR),
                ("-D__CUDACC_VER_MINOR__=" STANDIN_CUDA_MINOR), "-D__CUDACC_VER_BUILD__=0");
  strings_add_all(arena, &arguments, job->call.source_flags.items);
  strings_add_all(arena, &arguments, job->call.host_flags.items);
  STRINGS_ADD(arena, &arguments, "-x", is_c ? "c" : "c++", source->text, "-o", output);
  return job_run_host(job, arguments.items, files);
}

// The headers need C++11, which accepts what older standards did. As gnu++, each also has the
// extensions that the vendors' compilers always allow.
static void add_standard(const Job *job, Strings *flags) {
  const char *year = job->call.standard ? strstr(job->call.standard, "++") : NULL;
  if (!year || pattern_matches("++17 ++1z", year)) return;
  year = pattern_matches("++98 ++03", year) ? "++11" : !strcmp(year, "++23") ? "++2b" : year;
  strings_add(job->arena, flags, arena_format(job->arena, "-std=gnu%s", year));
}

// Clang compiles the host code too. It gets those of gcc's flags that change what a program means,
// and none that only tune gcc.
static void sort_host_flags(const Job *job, Strings *both_passes, Strings *host_pass) {
  for (const char **flag = job->call.host_flags.items; flag && *flag; flag++) {
    if (pattern_matches("-Werror* -W[alp],* -Wpedantic", *flag)) continue;
    if (pattern_matches("-w -W?* -ftemplate-depth=* -f*signed-char -fno-rtti -fms-extensions",
                        *flag))
      strings_add(job->arena, both_passes, *flag);
    else if (pattern_matches("-fopenmp*", *flag))
      strings_add(job->arena, host_pass, "-fopenmp");
    else if (pattern_matches("-fsanitize=*address*",
                             *flag)) // it would fence in the PTX's placeholder
      STRINGS_ADD(job->arena, host_pass, *flag, "-mllvm", "-asan-globals=0");
    else if (pattern_matches("-O[0-3sg] -Ofast -g -g[23] -ggdb* -pg -march=* -msse* -mavx* -mfma "
                             "-mf16c -mbmi* -mpopcnt -fvisibility* -ffast-math -fwrapv "
                             "-fsanitize=undefined",
                             *flag))
      strings_add(job->arena, host_pass, *flag);
  }
}

static BuildRequest gpu_request(const Job *job, const char *source, BuildProduct product) {
  Arena *arena = job->arena;
  Strings inputs = {0}, flags = {0}, host_flags = {0};
  strings_add(arena, &inputs, source);
  if (!job_is_nvcc(job)) strings_add(arena, &flags, "-D__HIPCC__");
  if (!strcmp(job->name, "amdclang++")) strings_add(arena, &flags, "-D__HIP__");
  strings_add_all(arena, &flags, job->call.source_flags.items);
  add_standard(job, &flags);
  if (job->call.flushes_denormals) strings_add(arena, &flags, "-fgpu-flush-denormals-to-zero");
  if (job->call.never_fuses) STRINGS_ADD(arena, &flags, NEVER_FUSE_FLAG, "-D__WARPLAB_NEVER_FUSE");
  strings_add(arena, &host_flags, "-fPIC");
  // Unlike hipcc, nvcc optimizes host code only when it is asked to.
  if (job_is_nvcc(job)) strings_add(arena, &host_flags, "-O0");
  sort_host_flags(job, &flags, &host_flags);
  // An object may run under any options later, so it always has the tests that checks need.
  return (BuildRequest){.product = product,
                        .device = job->device,
                        .check = product == PRODUCT_OBJECT || product == PRODUCT_ASSEMBLY ||
                                 makes_module(job),
                        .colour = terminal_wants_colour(stderr),
                        .inputs = inputs.items,
                        .compile_flags = flags.items,
                        .host_flags = host_flags.items,
                        .nvcc = job_is_nvcc(job) ? target_choose(job) : (NvccCall){0}};
}

static int check_openmp(const Job *job, const BuildRequest *request) {
  Diag diag;
  for (const char *const *flag = request->host_flags; *flag; flag++)
    if (!strcmp(*flag, "-fopenmp") && !clang_find_openmp(job->arena, &diag))
      return standin_refuse(arena_format(job->arena, "%s: error: %s\n", job->name, diag.message));
  return STATUS_OK;
}

// With `files` NULL, the source was compiled before and its warnings have been shown.
static int compile_gpu_source(const Job *job, const char *source, BuildProduct product,
                              const char *output, Strings *files) {
  BuildRequest request = gpu_request(job, source, product);
  int target = request.nvcc.architecture;
  if (!target) target = device_capability(request.device);
  // CMake reads the default architecture from this line, for CUDA and for HIP.
  if (files)
    job_show(job, "warplab",
             STRINGS("-arch", arena_format(job->arena, "compute_%d", target), "-target-cpu",
                     job->device->sm->is_amd ? job->device->sm->name
                                             : arena_format(job->arena, "sm_%d", target),
                     source));
  int status = check_openmp(job, &request);
  if (status || job->call.is_dry_run) return status;
  Build build = build_program(job->arena, &request);
  if (build.status == STATUS_UNSUPPORTED)
    standin_refuse(build.messages);
  else if (files || build.status)
    fputs(build.messages, stderr);
  if (files) *files = build.files;
  if (files && !build.status && job->call.wants_resource_usage)
    usage_print(job->arena, build.executable);
  status = build.status ? build.status : job_copy(job, build.executable, output);
  build_release(&build);
  return status == STATUS_NO_BUILD || status == STATUS_USAGE ? STATUS_FAILED : status;
}

// C++ that any host's compiler turns into the source's object. It has no source left to read.
static int compile_to_host_source(const Job *job, const char *source, const char *output,
                                  Strings *files) {
  Diag diag;
  const char *path = path_join(job->arena, job->scratch, "host.s");
  int status = compile_gpu_source(job, source, PRODUCT_ASSEMBLY, path, files);
  if (status || job->call.is_dry_run) return status;
  const char *assembly = file_read(job->arena, path, NULL, &diag);
  if (!assembly) return standin_fail(job->name, "%s", diag.message);
  const char *text = arena_format(job->arena, "asm(R\"warplab(\n%s.text\n)warplab\");\n", assembly);
  return job_write(job, output, text, strlen(text));
}

// PTX, whatever its name says. It ends in a zero, since programs load it from memory as it is.
static int compile_to_module(const Job *job, const char *source, const char *output,
                             Strings *files) {
  Arena *arena = job->arena;
  Diag diag;
  const char *path = path_join(arena, job->scratch, "module.ptx");
  int status = compile_gpu_source(job, source, PRODUCT_PTX, path, files);
  if (status || job->call.is_dry_run) return status;
  const char *ptx = file_read(arena, path, NULL, &diag),
             *text = file_read(arena, source, NULL, &diag);
  if (!ptx || !text) return standin_fail(job->name, "%s", diag.message);
  ptx = ptx_carry_source(arena, ptx, source, path_absolute(arena, source), text);
  return job_write(job, output, ptx, strlen(ptx) + 1);
}

int job_compile(const Job *job, const Item *source, const char *output, Strings *files) {
  const CompilerCall *call = &job->call;
  if (job->card) return job_compile_for_card(job, source, output, files);
  if (source->kind != ITEM_GPU_SOURCE) return compile_host_source(job, source, output, files);
  if (call->phase == PHASE_HOST_SOURCE)
    return compile_to_host_source(job, source->text, output, files);
  if (makes_module(job)) return compile_to_module(job, source->text, output, files);
  BuildProduct product = is_preprocessing(job)      ? PRODUCT_PREPROCESSED
                         : call->phase == PHASE_PTX ? PRODUCT_PTX
                                                    : PRODUCT_OBJECT;
  int status = compile_gpu_source(job, source->text, product, output, files);
  if (status || !call->keeps || product != PRODUCT_OBJECT) return status;
  return compile_gpu_source(job, source->text, PRODUCT_PTX,
                            job_name_after(job, source->text, ".ptx", call->keep_folder), NULL);
}
