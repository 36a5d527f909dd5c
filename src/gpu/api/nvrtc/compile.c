#include "gpu/api/nvrtc/compile.h"

#include <ctype.h>

#include "base/file.h"
#include "base/pattern.h"
#include "base/places.h"
#include "base/process.h"
#include "gpu/api/cudart/state.h"
#include "gpu/api/driver/source_store.h"
#include "gpu/ptx/module.h"
#include "gpu/ptx/sources.h"

#define DEFAULT_NAME "default_program"
#define FRAME_NAME ".frame.cu"
#define NAME_PREFIX "__nvrtc_name_"

// A file to compile, by the name that the program knows and its place in the folder.
typedef struct {
  const char *name, *place, *text;
} RtcFile;

typedef struct {
  RtcProgram *program;
  Arena *arena;
  Strings flags;
  bool is_all_device; // functions without a qualifier are the device's
  VEC(RtcFile) files; // the source, its headers, and the frame
  const char *folder;
} Compilation;

// Options. Most are nvcc's.

static const char IGNORED[] =
    "minimal device-int128 device-float128 builtin-* no-source-include pch* create-pch* use-pch* "
    "instantiate-templates-in-pch* no-cache warn-on-spills dc device-c dw device-w";
static const char NOT_NVRTCS[] =
    "o output-* run* c compile E M MM V version h help x lib shared ptx cuda keep* dryrun clean*";

static nvrtcResult fail_option(Compilation *c, const char *reason, const char *option) {
  c->program->log = arena_format(&c->program->arena, "nvrtc: error: %s %s\n", reason, option);
  return NVRTC_ERROR_INVALID_OPTION;
}

static nvrtcResult add_option(Compilation *c, const char *option) {
  const char *name = option + strspn(option, "-");
  size_t length = strcspn(option, " =");
  if (pattern_matches("dlto dlink-time-opt optix-ir", name))
    return fail_option(
        c, "the virtual GPU does not support NVIDIA's intermediate code, as asked for by", option);
  if (pattern_matches(NOT_NVRTCS, name)) return fail_option(c, "there is no option", option);
  c->program->is_for_card |= pattern_matches("*arch*sm_* sm_*", name);
  if (pattern_matches("default-device device-as-default-execution-space", name))
    c->is_all_device = true;
  else if (*option == '-' && option[length] == ' ' && (length == 2 || !strchr("IDU", option[1])))
    STRINGS_ADD(c->arena, &c->flags, arena_string(c->arena, option, length), option + length + 1);
  else if (*option && !pattern_matches(IGNORED, name))
    strings_add(c->arena, &c->flags, option);
  return NVRTC_SUCCESS;
}

static bool defines_type(const char *text, const char *name) {
  for (const char *at = text; (at = strstr(at, name)); at++) {
    const char *line = at, *after = at + strlen(name);
    while (line > text && !strchr("\n;", line[-1])) line--;
    line += strspn(line, " \t");
    if (at > line && isspace((unsigned char)at[-1]) &&
        ((text_starts_with(line, "typedef") && *after == ';') ||
         (line + strlen("using ") == at && text_starts_with(line, "using") &&
          strchr(" =", *after))))
      return true;
  }
  return false;
}

// NVRTC has no C library, so sources define these for themselves, and not always as this host does.
static void spare_own_types(Compilation *c) {
  for (const char *const *name = STRINGS("int8_t", "int64_t", "uint64_t", "intptr_t", "uintptr_t");
       *name; name++)
    VEC_FOR_EACH (file, &c->files)
      if (defines_type(file->text, *name))
        strings_add(c->arena, &c->flags, arena_format(c->arena, "-D%s=__own_%s", *name, *name));
}

// Files

// A header whose name would lead out of the folder gets another, in each text that includes it.
static void gather_files(Compilation *c) {
  const RtcProgram *program = c->program;
  const char *name = program->name ? program->name : DEFAULT_NAME;
  VEC_PUSH(&c->files, (RtcFile){name, source_store_name(name, "kernel.cu"), program->source});
  for (size_t i = 0; i < program->headers.count; i++) {
    name = program->header_names.items[i];
    bool escapes = !*name || pattern_matches("/* *..*", name);
    VEC_PUSH(&c->files, (RtcFile){name, escapes ? arena_format(c->arena, "header-%zu.h", i) : name,
                                  program->headers.items[i]});
  }
  for (const RtcFile *moved = c->files.items + 1; moved < c->files.items + c->files.count; moved++)
    VEC_FOR_EACH (file, &c->files)
      for (const char *const *form = STRINGS("\"%s\"", "<%s>");
           *form && moved->place != moved->name; form++)
        file->text = text_replace(c->arena, file->text, arena_format(c->arena, *form, moved->name),
                                  arena_format(c->arena, *form, moved->place));
}

// What is compiled: the source, between what NVRTC has built in and a pointer for each name.
static void add_frame(Compilation *c) {
  Text frame = {0};
  text_format(&frame,
              "%s#include <assert.h>\n#include <stdio.h>\n#define __%sCC_RTC__ 1\n"
              "#pragma clang diagnostic ignored \"-Wmacro-redefined\"\n",
              runtime.hip_names ? "#include <hip/hip_runtime.h>\n" : "",
              runtime.hip_names ? "HIP" : "CUDA");
  if (c->is_all_device) text_format(&frame, "#pragma clang force_cuda_host_device begin\n");
  text_format(&frame, "#include \"%s\"\n#line 1 \"name expressions\"\n", c->files.items->place);
  for (size_t i = 0; i < c->program->expressions.count; i++)
    text_format(&frame, "extern \"C\" { __device__ auto " NAME_PREFIX "%zu = %s; }\n", i,
                c->program->expressions.items[i]);
  VEC_PUSH(&c->files, (RtcFile){FRAME_NAME, FRAME_NAME, text_move(c->arena, &frame)});
}

static const char *path_of(const Compilation *c, const RtcFile *file) {
  return path_join(c->arena, c->folder, file->place);
}

static bool write_files(Compilation *c) {
  uint64_t hash = 0;
  VEC_FOR_EACH (file, &c->files) {
    hash = hash_bytes(hash, file->place, strlen(file->place));
    hash = hash_bytes(hash, file->text, strlen(file->text));
  }
  c->folder = source_store_folder(c->arena, hash);
  VEC_FOR_EACH (file, &c->files)
    if (!c->folder || !source_store_write(c->arena, path_of(c, file), file->text)) return false;
  return true;
}

// The compiler

static Strings make_command(const Compilation *c) {
  Arena *arena = c->arena;
  Strings command = {0};
  // nvcc's rules know no function that is the device's without saying so.
  const char *compiler = runtime.hip_names || c->is_all_device ? "hipcc" : "nvcc";
  STRINGS_ADD(arena, &command, command_beside_library(arena), "--stand-in", compiler, "-cubin",
              "--extended-lambda", "--expt-relaxed-constexpr", "-I", c->folder);
  strings_add_all(arena, &command, c->flags.items);
  if (strstr(c->program->source, "include \""))
    STRINGS_ADD(arena, &command, "-I", path_folder(arena, c->files.items->name), "-I.");
  STRINGS_ADD(arena, &command, "-o", "-", path_of(c, &VEC_LAST(&c->files)));
  return command;
}

// In the program's own names, and without the frame.
static const char *tidy_log(const Compilation *c, const char *log) {
  log = text_replace(c->arena, log, path_join(c->arena, c->folder, ""), "");
  Text kept = {0};
  for (char *rest = (char *)log; rest && *rest;) {
    const char *line = strsep(&rest, "\n");
    if (!text_starts_with(line, "In file included from " FRAME_NAME))
      text_format(&kept, "%s\n", line);
  }
  return text_move(&c->program->arena, &kept);
}

static void lower_names(const Compilation *c, const char *text) {
  RtcProgram *program = c->program;
  const PtxModule *ptx = ptx_parse(c->arena, text, strlen(text), PTX_WARP_SIZE, &(Diag){0});
  for (size_t i = 0; i < program->expressions.count; i++) {
    const char *wanted = arena_format(c->arena, NAME_PREFIX "%zu", i), *symbol = "";
    for (size_t k = 0; ptx && k < ptx->variable_count; k++) {
      const PtxRelocation *to = ptx->variables[k]->relocations;
      if (ptx->variables[k]->relocation_count && !strcmp(ptx->variables[k]->name, wanted))
        symbol = to->function ? to->function->name : to->variable->name;
    }
    strings_add(&program->arena, &program->symbols, arena_format(&program->arena, "%s", symbol));
  }
}

// The host may be reaping its children, so the compiler is judged by its output alone.
static nvrtcResult run(Compilation *c) {
  RtcProgram *program = c->program;
  Text output = {0}, errors = {0};
  ProcessSpec spec = {
      .arguments = make_command(c).items,
      .environment =
          STRINGS("LD_PRELOAD", "NVCC_PREPEND_FLAGS", "NVCC_APPEND_FLAGS",
                  arena_format(c->arena, "WARPLAB_DEVICE=%s", runtime.platform->device->name)),
      .input_path = "/dev/null",
      .output = &output,
      .errors = &errors};
  Diag diag;
  bool has_run = process_run(&spec, &(ProcessResult){0}, &diag);
  if (!has_run) text_format(&errors, "%s", diag.message);
  const char *ptx = text_move(c->arena, &output);
  program->log = tidy_log(c, text_move(c->arena, &errors));
  if (!has_run) return NVRTC_ERROR_INTERNAL_ERROR;
  if (!*ptx)
    return pattern_matches("nvcc:?error:* hipcc:?error:*", program->log)
               ? NVRTC_ERROR_INVALID_OPTION
               : NVRTC_ERROR_COMPILATION;
  if (program->expressions.count) lower_names(c, ptx);
  for (const RtcFile *file = c->files.items; file < &VEC_LAST(&c->files); file++)
    ptx = ptx_carry_source(c->arena, ptx, path_of(c, file), file->name, file->text);
  program->ptx = arena_format(&program->arena, "%s", ptx);
  return NVRTC_SUCCESS;
}

static nvrtcResult compile(Compilation *c, const Strings *options) {
  for (size_t i = 0; i < options->count; i++) {
    nvrtcResult result = add_option(c, options->items[i]);
    if (result) return result;
  }
  gather_files(c);
  spare_own_types(c);
  add_frame(c);
  if (write_files(c)) return run(c);
  c->program->log =
      "nvrtc: error: neither the cache nor the temporary folder can take the source\n";
  return NVRTC_ERROR_INTERNAL_ERROR;
}

nvrtcResult program_compile(RtcProgram *program, const Strings *options) {
  Arena arena = {0};
  Compilation compilation = {.program = program, .arena = &arena};
  program->ptx = "";
  program->symbols = (Strings){0};
  program->is_for_card = false;
  nvrtcResult result = compile(&compilation, options);
  program->is_compiled = !result;
  VEC_FREE(&compilation.files);
  arena_free(&arena);
  return result;
}
