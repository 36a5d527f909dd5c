// The stand-in for nvcc and hipcc: parses the arguments, compiles each source, and then does what
// the last phase asks for.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/file.h"
#include "base/pattern.h"
#include "base/process.h"
#include "base/status.h"
#include "device/capabilities.h"
#include "tool/standin/job.h"
#include "tool/standin/rule.h"
#include "tool/standin/standin.h"
#include "tool/standin/target.h"
#include "tool/standin/toolkit.h"
#include "tool/toolchain/file_names.h"
#include "tool/toolchain/linked_files.h"
#include "tool/toolchain/refusal.h"

// Build systems know a compiler by these words, and scripts look for nvcc's release on line 4.
static void print_version(const Job *job) {
  if (job_is_nvcc(job))
    puts("nvcc: NVIDIA (R) Cuda compiler driver, as warplab's stand-in for it\n"
         "This is not NVIDIA's compiler.\n"
         "It builds for the virtual GPU, with clang.\n"
         "Cuda compilation tools, release " STANDIN_CUDA_MAJOR "." STANDIN_CUDA_MINOR
         ", V" STANDIN_CUDA_MAJOR "." STANDIN_CUDA_MINOR ".0");
  else if (job->card)
    printf("HIP version: " STANDIN_HIP_VERSION
           "\nwarplab's stand-in, which builds for %s with %s\n",
           job->card->name, job->nvcc);
  else
    puts("HIP version: " STANDIN_HIP_VERSION "\n"
         "warplab's stand-in, which builds for the virtual GPU with the clang version at hand");
}

static void print_help(const Job *job) {
  printf(
      "Usage: %s [OPTIONS] FILE...\n\n"
      "This is warplab's stand-in. It takes the options of the vendor's compiler, and builds for\n"
      "%s.\n\n"
      "  -o FILE               the output\n"
      "  -c, -dc               make objects\n"
      "  -lib, -shared         make an archive, or a shared library\n"
      "  -ptx, -E, -M          write the PTX, the preprocessed source, or a rule for make\n"
      "  -cubin, -fatbin       make a module for the driver API\n"
      "  -run                  run the program too\n"
      "  -I, -D, -L, -l, -std  as for any compiler\n"
      "  -Xcompiler, -Xlinker  pass options on\n"
      "  -v, --dryrun          show the steps\n",
      job->name, job->card ? "this machine's card" : "the virtual GPU");
}

static void list_architectures(const char *prefix) {
  for (int number = device_next_capability(0); number; number = device_next_capability(number))
    printf("%s_%d\n", prefix, number);
}

// CMake finds the toolkit in these lines.
static void show_toolkit(const Job *job) {
  const char *root = toolkit_path(job->arena, "");
  if (job_is_nvcc(job))
    fprintf(stderr,
            "#$ TOP=%s\n#$ PATH=%s/bin\n#$ NVVMIR_LIBRARY_DIR=%s/nvvm/libdevice\n"
            "#$ INCLUDES=\"-I%s/include\"\n#$ LIBRARIES=\"-L%s/lib64\"\n",
            root, root, root, root, root);
  else
    fprintf(stderr, "Found HIP installation: %s, version " STANDIN_HIP_VERSION "\n", root);
}

// -ccbin names a compiler or its folder, and in an old Makefile one that is long gone.
static const char *find_host_compiler(const Job *job) {
  const char *named = job->call.host_compiler;
  if (!named) return "g++";
  // One in the toolkit would only call the same code again.
  if (pattern_matches("*/warplab/toolkit/host/*", named)) named = path_name(named);
  if (file_is_folder(named)) named = path_join(job->arena, named, "g++");
  if (process_find(job->arena, named)) return named;
  fprintf(stderr, "warplab: note: there is no %s, so g++ serves for the host's code\n", named);
  return "g++";
}

// Clang compiles GPU source in the place of MPI's wrapper, and so needs the folders that it adds.
static void add_mpi_folders(Job *job) {
  if (!pattern_matches("mpi*", path_name(job->host_compiler))) return;
  const char *command = process_output(job->arena, STRINGS(job->host_compiler, "-show"));
  Strings words = {0};
  if (command) strings_split_words(job->arena, &words, command, "");
  for (size_t i = 0; i < words.count; i++)
    if (pattern_matches("-[ID]?*", words.items[i]))
      strings_add(job->arena, &job->call.source_flags, words.items[i]);
}

static const char *output_path(const Job *job, const char *otherwise) {
  if (job->call.output) return job->call.output;
  const char *folder = job->call.output_folder;
  return folder ? path_join(job->arena, folder, otherwise) : otherwise;
}

static const char *source_output(const Job *job, const Item *source) {
  if (job->call.phase == PHASE_HOST_SOURCE)
    return output_path(job, arena_format(job->arena, "%s.cpp.ii", path_name(source->text)));
  if (job->call.phase == PHASE_MODULE)
    return output_path(job, job_name_after(job, source->text,
                                           arena_format(job->arena, ".%s", job->call.module_kind),
                                           NULL));
  const char *extension = job->call.phase == PHASE_PTX ? ".ptx" : ".o";
  if (job->call.phase == PHASE_COMPILE || job->call.phase == PHASE_PTX)
    return output_path(job, job_name_after(job, source->text, extension, NULL));
  // The number keeps apart sources of one name.
  return job_name_after(job, source->text,
                        arena_format(job->arena, ".%td.o", source - job->call.items), job->scratch);
}

static int write_rule(const Job *job, const Item *source, const Strings *files, Text *rules) {
  const CompilerCall *call = &job->call;
  const char *object = job_name_after(job, source->text, ".o", call->output_folder);
  bool is_phase = call->phase == PHASE_DEPENDENCIES;
  const char *target = call->output && !is_phase ? call->output : object;
  if (is_phase || call->rule_file) {
    rule_write(rules, call, target, source->text, files);
    return STATUS_OK;
  }
  Text rule = {0};
  rule_write(&rule, call, target, source->text, files);
  int status = job_write(job, job_name_after(job, target, ".d", path_folder(job->arena, target)),
                         rule.bytes, rule.length);
  text_free(&rule);
  return status;
}

// Leaves in `linked` the items, with each source's object in its place.
static int compile_sources(const Job *job, Strings *linked) {
  const CompilerCall *call = &job->call;
  const char *text_output = call->output ? call->output : "-";
  Text rules = {0};
  int status = STATUS_OK;
  for (const Item *item = call->items; item < call->items + call->item_count && !status; item++) {
    const char *product = item->kind < ITEM_FILE ? source_output(job, item) : item->text;
    strings_add(job->arena, linked, product);
    if (item->kind >= ITEM_FILE) continue;
    Strings files = {0};
    status = job_compile(job, item, product, &files);
    if (!status && call->phase == PHASE_PREPROCESS) status = job_copy(job, product, text_output);
    if (!status && (call->writes_rule || call->phase == PHASE_DEPENDENCIES))
      status = write_rule(job, item, &files, &rules);
  }
  if (!status && rules.length)
    status =
        job_write(job, call->rule_file ? call->rule_file : text_output, rules.bytes, rules.length);
  text_free(&rules);
  return status;
}

// As with nvcc, the order of objects and libraries does not matter.
static int link_items(const Job *job, const Strings *linked) {
  Arena *arena = job->arena;
  if (job->card) return job_link_for_card(job, linked, output_path(job, "a.out"));
  Strings arguments = {0};
  strings_add_all(arena, &arguments, job->call.host_flags.items);
  if (job->call.is_shared) strings_add(arena, &arguments, "-shared");
  STRINGS_ADD(arena, &arguments, "-o", output_path(job, "a.out"), "-Wl,--start-group");
  strings_add_all(arena, &arguments, linked->items);
  strings_add(arena, &arguments, arena_format(arena, "-L%s", toolkit_path(arena, "lib64")));
  if (!job->call.has_no_runtime) strings_add(arena, &arguments, "-lcudart_static");
  STRINGS_ADD(arena, &arguments, "-lstdc++", "-lm", "-lpthread", "-Wl,--end-group");
  return job_run_host(job, arguments.items, NULL);
}

static int run_product(const Job *job) {
  Strings command = {0};
  strings_add(job->arena, &command, path_absolute(job->arena, output_path(job, "a.out")));
  strings_add_all(job->arena, &command, job->call.run_arguments.items);
  return job_run_tool(job, command.items);
}

// For the phases that do not reach the linker, which would look at the files itself.
static int gather_files(const Job *job, const Strings *linked, Strings *files) {
  for (size_t i = 0; i < linked->count; i++)
    if (job->call.items[i].kind != ITEM_FLAG) strings_add(job->arena, files, linked->items[i]);
  if (job->card) return STATUS_OK;
  const char *openmp, *refusal = linked_files_check(job->arena, files, &openmp);
  return refusal ? standin_refuse(refusal) : STATUS_OK;
}

static int make_archive(const Job *job, const Strings *linked) {
  const char *archive = path_join(job->arena, job->scratch, "archive.a");
  Strings files = {0}, command = {0};
  int status = gather_files(job, linked, &files);
  STRINGS_ADD(job->arena, &command, "ar", "qcs", archive);
  strings_add_all(job->arena, &command, files.items);
  if (!status) status = job_run_tool(job, command.items);
  return status ? status : job_copy(job, archive, output_path(job, "a.a"));
}

// The virtual GPU links device code at the first launch, so its object has nothing to hold.
static int link_device(const Job *job, const Strings *linked) {
  const char *output = output_path(job, "a_dlink.o");
  if (job->card) return job_link_for_card(job, linked, output);
  Strings files = {0};
  int status = gather_files(job, linked, &files);
  if (status) return status;
  return job_run_host(job, STRINGS("-c", "-x", "c", "/dev/null", "-o", output), NULL);
}

static int carry_out(const Job *job) {
  Strings linked = {0};
  int status = compile_sources(job, &linked);
  if (status) return status;
  switch (job->call.phase) {
  case PHASE_LINK: return link_items(job, &linked);
  case PHASE_RUN: return (status = link_items(job, &linked)) ? status : run_product(job);
  case PHASE_ARCHIVE: return make_archive(job, &linked);
  case PHASE_DEVICE_LINK: return link_device(job, &linked);
  default: return STATUS_OK;
  }
}

// Removes what --keep left.
static int clean(const Job *job) {
  const CompilerCall *call = &job->call;
  for (const Item *item = call->items; item < call->items + call->item_count; item++)
    if (item->kind == ITEM_GPU_SOURCE && call->keeps && !call->is_dry_run)
      unlink(job_name_after(job, item->text, ".ptx", call->keep_folder));
  return STATUS_OK;
}

static bool check_items(const Job *job, Diag *diag) {
  const CompilerCall *call = &job->call;
  const char *output = call->output ? path_resolve(job->arena, call->output) : NULL;
  size_t sources = 0, files = 0;
  for (const Item *item = call->items; item < call->items + call->item_count; item++) {
    if (item->kind == ITEM_FLAG) continue;
    *(item->kind == ITEM_FILE ? &files : &sources) += 1;
    const char *path = path_resolve(job->arena, item->text);
    if (output && path && !strcmp(path, output))
      return diag_error(diag, "-o would overwrite the input %s", item->text);
    // The host's compiler replaces a vendor's library, so that need not exist.
    if (!path && !call->is_dry_run && !pattern_matches("lib*", path_name(item->text)))
      return diag_error(diag, "there is no file %s", item->text);
    if (item->kind != ITEM_GPU_SOURCE && (call->phase == PHASE_PTX || call->phase == PHASE_MODULE ||
                                          call->phase == PHASE_HOST_SOURCE))
      return diag_error(diag, "%s is no GPU source, so it has no device code; -x cu makes it one",
                        item->text);
  }
  if (output &&
      pattern_matches_any_case(GPU_SOURCE_NAMES " " HOST_SOURCE_NAMES " " HEADER_NAMES, output) &&
      call->phase != PHASE_PREPROCESS)
    return diag_error(diag, "-o would overwrite the source %s; name the output after -o",
                      call->output);
  bool is_per_source = call->phase == PHASE_COMPILE || call->phase == PHASE_HOST_SOURCE ||
                       call->phase == PHASE_PTX || call->phase == PHASE_MODULE ||
                       call->phase == PHASE_PREPROCESS;
  if (is_per_source && call->output && sources > 1)
    return diag_error(diag, "-o names one output, but there are %zu sources", sources);
  return sources || (files && !is_per_source) || diag_error(diag, "no input file was named");
}

static int refuse_product(const Job *job, const char *flag) {
  if (job->card)
    return standin_refuse(arena_format(
        job->arena, "hipcc: error: warplab's stand-in does not take %s; call nvcc for it\n", flag));
  const char *feature = strstr(flag, "llvm") ? REFUSAL_AMD_CODE : "NVIDIA's intermediate code";
  return standin_refuse(refusal_of(job->arena, job->name, feature, flag));
}

static int build(Job *job) {
  Diag diag;
  if (job->call.unsupported) return refuse_product(job, job->call.unsupported);
  if (job->card && job->call.module_kind)
    return refuse_product(job, arena_format(job->arena, "--%s", job->call.module_kind));
  if (job->card && job->call.phase == PHASE_HOST_SOURCE) return refuse_product(job, "-cuda");
  job->device = target_device(job);
  if (job->call.wants_64_lanes && job->device->sm->is_amd && job->device->sm->warp_size != 64)
    return standin_refuse(refusal_of(job->arena, job->name, "wavefronts of 64 lanes on a Radeon",
                                     "-mwavefrontsize64"));
  if (!check_items(job, &diag) || !target_check(job, &diag) ||
      !(job->scratch = folder_make_temporary(job->arena, NULL, "warplab-compiler", &diag)))
    return standin_fail(job->name, "%s", diag.message);
  job->host_compiler = find_host_compiler(job);
  add_mpi_folders(job);
  process_catch_interrupts();
  int status = carry_out(job);
  folder_remove(job->scratch);
  return status;
}

static void add_variable(Arena *arena, Strings *arguments, const char *name) {
  const char *value = getenv(name);
  if (value) strings_split_words(arena, arguments, value, "");
}

static Strings all_arguments(const Job *job, const char *const *given) {
  Strings all = {.items = ARENA_NEW(job->arena, const char *, 1)};
  if (job_is_nvcc(job)) add_variable(job->arena, &all, "NVCC_PREPEND_FLAGS");
  strings_add_all(job->arena, &all, given);
  add_variable(job->arena, &all,
               job_is_nvcc(job) ? "NVCC_APPEND_FLAGS" : "HIPCC_COMPILE_FLAGS_APPEND");
  if (!job_is_nvcc(job)) add_variable(job->arena, &all, "HIPCC_LINK_FLAGS_APPEND");
  strings_split(job->arena, &all, getenv(STANDIN_FLAGS), "\n");
  return all;
}

static bool find_card(Job *job, Diag *diag) {
  Card *cards;
  job->name = "hipcc";
  if (!card_find_all(job->arena, &cards, diag)) return false;
  job->card = cards;
  return (job->nvcc = card_find_compiler(job->arena, false, diag)) != NULL;
}

int standin_gpu_compiler(Arena *arena, const char *name, const char *const *arguments) {
  Job job = {.arena = arena, .name = name};
  Diag diag;
  if (!strcmp(name, STANDIN_HIPCC_ON_CARD) && !find_card(&job, &diag))
    return standin_refuse(arena_format(arena, "hipcc: error: %s\n", diag.message));
  if (!flags_parse(arena, job_is_nvcc(&job) ? DRIVER_NVCC : DRIVER_HIPCC,
                   all_arguments(&job, arguments).items, file_read, &job.call, &diag))
    return standin_fail(job.name, "%s", diag.message);
  if (job.call.is_verbose || job.call.is_dry_run) show_toolkit(&job);
  if (job.call.is_verbose && !job.call.item_count && !job.call.phase)
    job.call.phase = PHASE_VERSION;
  switch (job.call.phase) {
  case PHASE_HELP: print_help(&job); break;
  case PHASE_VERSION: print_version(&job); break;
  case PHASE_LIST_CODES: list_architectures("sm"); break;
  case PHASE_LIST_ARCHITECTURES: list_architectures("compute"); break;
  case PHASE_CLEAN: return clean(&job);
  default: return build(&job);
  }
  return STATUS_OK;
}
