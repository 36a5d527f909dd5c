// One source comes in, and one object for the virtual GPU goes out:
//
//   source -> clang, device pass, with the plugin of ir/ -> PTX ---------------.
//          -> clang, host pass (at the same time) -> object <--- embed_ptx ---'
#include <pthread.h>

#include "base/file.h"
#include "base/pattern.h"
#include "tool/toolchain/amd.h"
#include "tool/toolchain/clang.h"
#include "tool/toolchain/compile.h"
#include "tool/toolchain/embed.h"
#include "tool/toolchain/install.h"
#include "tool/toolchain/ir/options.h"
#include "tool/toolchain/messages.h"
#include "tool/toolchain/nvcc_rules.h"
#include "tool/toolchain/prelude.h"
#include "tool/toolchain/refusal.h"
#include "tool/toolchain/repair.h"

typedef enum { PASS_DEVICE, PASS_HOST } Pass;

// The PTX is the same for every device. Programs still see their device's __CUDA_ARCH__.
#define PTX_TARGET "sm_80"
#define PTX_VERSION "+ptx70"

static void add_common_flags(BuildStep *step, Strings *command) {
  STRINGS_ADD(&step->arena, command, step->plan->compiler, "-isystem", step->plan->headers,
              "-isystem", install_path(&step->arena, INSTALL_CCCL_FOLDER), "-fcolor-diagnostics",
              "-fno-crash-diagnostics", "-Wno-unknown-warning-option",
              "-Wno-unused-command-line-argument", "-gline-tables-only", "-fno-strict-aliasing");
  // A string in Latin-1 keeps its bytes, as with nvcc.
  strings_add(&step->arena, command, "-Wno-invalid-source-encoding");
  // Clang would erase an endless loop, a function that forgets to return, and a use of a null
  // pointer, with all that leads to them. On a card they run.
  STRINGS_ADD(&step->arena, command, "-fno-finite-loops", "-fno-strict-return",
              "-fno-delete-null-pointer-checks");
  // It is unsigned on Arm, where a program must give what it gives on the machine that grades it.
  strings_add(&step->arena, command, "-fsigned-char");
  if (!step->plan->request->device->sm->is_amd)
    strings_add(&step->arena, command, "-D__WARPLAB_NVIDIA");
  clang_add_system_flags(&step->arena, step->plan->compiler, command);
}

// A finding in host code is placed by its return address, so each call must keep its own.
static void add_host_flags(BuildStep *step, Strings *command) {
  STRINGS_ADD(&step->arena, command, "-c", "-O1", "-fPIE", "-gdwarf-4", "-fno-omit-frame-pointer",
              "-fno-optimize-sibling-calls", "-mllvm", "-enable-tail-merge=false", "-mllvm",
              "-simplifycfg-hoist-common=false", "-mllvm", "-simplifycfg-sink-common=false");
  // nvcc does not optimize host code unasked, so an `int` that overflows there wraps, and a check
  // of a kernel's results may rely on that.
  strings_add(&step->arena, command, "-fwrapv");
  // Under nvcc, g++ rounds a product before it adds, on x86-64. A reference must round so anywhere.
  strings_add(&step->arena, command, NEVER_FUSE_FLAG);
#ifdef __aarch64__
  // Clang may move accesses into an epilogue, where a fault's stack cannot be unwound.
  STRINGS_ADD(&step->arena, command, "-mllvm", "-enable-post-misched=false");
#endif
}

static void add_device_flags(BuildStep *step, Strings *command) {
  STRINGS_ADD(&step->arena, command, "--cuda-device-only", "-S", "-O2", "-Xclang",
              "-target-feature", "-Xclang", PTX_VERSION, "-fstrict-aliasing", "-Xclang",
              "-new-struct-path-tbaa", "-ffp-contract=fast-honor-pragmas");
  // nvcc inlines nearly everything, and a call hides its addresses and barriers from the analyses.
  STRINGS_ADD(&step->arena, command, "-mllvm", "-inline-threshold=2000");
  // For ir/checks, which finds arrays' lengths and variables' names by these.
  if (step->plan->request->check)
    STRINGS_ADD(&step->arena, command, "-Xclang", "-fsanitize=array-bounds", "-Xclang",
                "-fsanitize-recover=array-bounds", "-fno-discard-value-names");
}

// Whether a user's flag can change what cuda_runtime.h and the headers under it mean.
static bool affects_prelude(const char *flag) {
  if (flag[1] != 'D' && flag[1] != 'U') return !strchr("IiWw", flag[1]);
  return pattern_matches("_* NDEBUG* CUDA* HIP* WARPLAB*", flag + 2);
}

static Strings pass_command(BuildStep *step, Pass pass, bool is_prelude) {
  Arena *arena = &step->arena;
  int architecture = 10 * nvcc_rules_architecture(step);
  Strings command = {0};
  add_common_flags(step, &command);
  STRINGS_ADD(arena, &command, "-x", "cuda", "-std=gnu++17", "-nocudainc", "-nocudalib",
              "--cuda-path=/nonexistent", ("--cuda-gpu-arch=" PTX_TARGET), "-Xclang",
              "-target-sdk-version=11.0", "-Wuninitialized", "-U__CUDA_ARCH_LIST__",
              arena_format(arena, "-D__CUDA_ARCH_LIST__=%d", architecture));
  STRINGS_ADD(arena, &command, "-Xclang", "-fcuda-allow-variadic-functions");
  const Device *device = step->plan->request->device;
  if (device->sm->is_amd) amd_add_macros(step, pass == PASS_DEVICE, &command);
  if (!is_prelude) nvcc_rules_add_flags(step, &command);
  // C++20 turns modules on, under which the precompiled header's host and device overloads of a
  // function are taken for conflicting definitions.
  STRINGS_ADD(arena, &command, "-Xclang", "-fno-cxx-modules");
  if (pass == PASS_DEVICE) {
    add_device_flags(step, &command);
    // Clang's own definition serves HIP on AMD: one in a flag would outlast the prelude's #undef.
    if (!device->sm->is_amd || step->plan->request->nvcc.architecture)
      STRINGS_ADD(arena, &command, "-U__CUDA_ARCH__",
                  arena_format(arena, "-D__CUDA_ARCH__=%d", architecture));
  } else {
    strings_add(arena, &command, "--cuda-host-only");
    strings_add(arena, &command, arena_format(arena, "-D__WARPLAB_BUILT_FOR=\"%s\"", device->name));
    add_host_flags(step, &command);
    strings_add_all(arena, &command, step->plan->request->host_flags);
  }
  Strings flags = {0};
  step_add_flags(step, &flags);
  for (const char **flag = flags.items; flag && *flag; flag++) {
    bool is_ignored = pass == PASS_DEVICE && (*flag)[1] == 'O';
    if (!is_ignored && (!is_prelude || affects_prelude(*flag))) strings_add(arena, &command, *flag);
  }
  return command;
}

// It is loaded early too, so that LLVM knows its option.
static bool add_plugin(BuildStep *step, Pass pass, Strings *command) {
  Arena *arena = &step->arena;
  Diag diag;
  const char *plugin = clang_find_plugin(arena, step->plan->compiler, &diag);
  if (!plugin) return step_fail(step, STATUS_UNSUPPORTED, "%s", diag.message);
  STRINGS_ADD(arena, command, arena_format(arena, "-fplugin=%s", plugin),
              arena_format(arena, "-fpass-plugin=%s", plugin));
  if (step->plan->request->check) STRINGS_ADD(arena, command, "-mllvm", ("-warplab=" OPTION_CHECK));
  if (step->plan->request->product == PRODUCT_PTX)
    STRINGS_ADD(arena, command, "-mllvm", ("-warplab=" OPTION_KEEP_STATIC_VARIABLES));
  if (pass == PASS_HOST) nvcc_rules_add_host_options(step, command);
  return true;
}

static bool run_pass(BuildStep *step, Pass pass, const char *const *output_flags) {
  Arena *arena = &step->arena;
  Strings command = pass_command(step, pass, false), common = pass_command(step, pass, true);
  Prelude prelude;
  prelude_begin(&prelude, step, &common, &command);
  const char *rule = step_path(step, pass == PASS_DEVICE ? "device.rule" : "host.rule");
  STRINGS_ADD(arena, &command, "-MD", "-MF", rule, "-MT", "product", step_source_argument(step));
  // Clang would warn of each no-break space, and overlook an #else after one. A repair blanks them.
  if (step->plan->request->product != PRODUCT_PREPROCESSED)
    strings_add(arena, &command, "-Werror=unicode-whitespace");
  strings_add_all(arena, &command, step->repairs.items);
  strings_add_all(arena, &command, output_flags);
  bool passed =
      add_plugin(step, pass, &command) &&
      nvcc_rules_add_options(step, pass == PASS_DEVICE, &prelude.leading.lines, &command) &&
      step_run(step, command.items);
  prelude_end(&prelude, step);
  step_read_rule(step, rule);
  return passed;
}

static const char *read_scratch(BuildStep *step, const char *path) {
  Diag diag;
  const char *text = file_read(&step->arena, path, NULL, &diag);
  if (!text) step_fail(step, STATUS_FAILED, "%s", diag.message);
  return text;
}

static const char *fusing_flag(const BuildStep *step) {
  for (const char **flag = step->plan->flags.items; flag && *flag; flag++)
    if (!strcmp(*flag, NEVER_FUSE_FLAG)) return "-nvptx-fma-level=0";
  return "-nvptx-fma-level=2";
}

// The runtime gives the target as `ptxVersion`. CUB's host code chooses its tuning by that, and its
// kernels by __CUDA_ARCH__, so the two must agree.
static const char *name_true_target(BuildStep *step, const char *ptx) {
  static const char TARGET[] = ".target " PTX_TARGET;
  const char *found = ptx ? strstr(ptx, TARGET) : NULL;
  if (!found) return ptx;
  return arena_format(&step->arena, "%.*s.target sm_%d%s", (int)(found - ptx), ptx,
                      nvcc_rules_architecture(step), found + strlen(TARGET));
}

// Each is an option of LLVM's own.
static void add_optimizer_flags(BuildStep *step, Strings *command) {
  const char *const *options =
      STRINGS(fusing_flag(step),
              // Wide stores would turn back into memset.
              "-enable-memcpyopt-without-libcalls=false",
              // The vector combiner would move a float4's load to the line that uses its fields.
              "-disable-vector-combine",
              // Loops with a fixed count unroll about as far as with nvcc.
              "-unroll-threshold=900",
              // Like accesses that end an if and its else stay apart, since a merged one has
              // neither's line.
              "-simplifycfg-sink-common=false",
              // A load that sank into the `if` that uses its value would lose its line, and hide an
              // overrun before the guard. Arithmetic is then not lifted out of an `if` either,
              // since it would stay out.
              "-instcombine-code-sinking=false", "-disable-machine-sink",
              "-spec-exec-max-speculation-cost=0",
              // A load that was lifted out of a loop says that it has no line, so that src/gpu/ptx
              // finds it one.
              "-use-unknown-locations=Enable");
  for (; *options; options++) STRINGS_ADD(&step->arena, command, "-mllvm", *options);
}

// Returns the PTX, or NULL.
static const char *compile_device(BuildStep *step) {
  const char *path = step_path(step, "device.ptx");
  Strings flags = {0};
  add_optimizer_flags(step, &flags);
  STRINGS_ADD(&step->arena, &flags, "-fno-verbose-asm", "-Wno-pass-failed", "-o", path);
  if (run_pass(step, PASS_DEVICE, flags.items))
    return name_true_target(step, read_scratch(step, path));
  if (strstr(text_string(&step->messages), "error in backend"))
    step_fail(step, STATUS_UNSUPPORTED,
              "this clang cannot make device code for something in %s; a newer one may, and "
              "WARPLAB_CLANG chooses it",
              step->input);
  return NULL;
}

static bool compile_host(BuildStep *step, const char *extra_header) {
  const char *placeholder = step_path(step, "placeholder");
  return step_write(step, placeholder, "PTX") &&
         run_pass(step, PASS_HOST,
                  STRINGS("-Xclang", "-fcuda-include-gpubinary", "-Xclang", placeholder, "-o",
                          step_object_path(step), extra_header ? "-include" : NULL, extra_header));
}

// For another pass over the same source, with messages of its own.
static BuildStep side_step(const BuildStep *step) {
  return (BuildStep){
      .plan = step->plan, .input = step->input, .scratch = step->scratch, .repairs = step->repairs};
}

static void *host_thread(void *step) {
  compile_host(step, NULL);
  return NULL;
}

// Clang registers a file's PTX only if it has a kernel or a variable, but other files may call its
// device functions. The object is made again, with the registration spelled out.
static bool register_device_functions(BuildStep *step) {
  static const char REGISTRATION[] =
      "void **__warplab_register(void *) asm(\"__cudaRegisterFatBinary\");\n"
      "void __warplab_registered(void **) asm(\"__cudaRegisterFatBinaryEnd\");\n"
      "__attribute__((section(\"" PTX_SECTION "\"))) static const char __warplab_ptx[] = \"PTX\";\n"
      "__attribute__((constructor)) static void __warplab_start() {\n"
      "  static struct { int magic, version; const void *ptx, *unused; } wrapper = {\n"
      "      0x466243b1, 1, __warplab_ptx, 0};\n"
      "  __warplab_registered(__warplab_register(&wrapper));\n"
      "}\n";
  BuildStep again = side_step(step);
  const char *header = step_path(step, "registration.h");
  if (!step_write(&again, header, REGISTRATION) || !compile_host(&again, header)) {
    text_format(&step->messages, "%s", text_string(&again.messages));
    step->status = again.status;
  }
  step_free(&again);
  return !step->status;
}

static void embed(BuildStep *step, const char *ptx) {
  Diag diag;
  EmbedResult result = embed_ptx(step_object_path(step), ptx, &diag);
  if (result == EMBED_NO_SECTION && register_device_functions(step))
    result = embed_ptx(step_object_path(step), ptx, &diag);
  if (result == EMBED_FAILED) step_fail(step, STATUS_FAILED, "%s", diag.message);
}

static void compile_gpu_source(BuildStep *step) {
  BuildStep host = side_step(step);
  pthread_t thread;
  bool is_parallel = pthread_create(&thread, NULL, host_thread, &host) == 0;
  const char *ptx = compile_device(step);
  if (is_parallel)
    pthread_join(thread, NULL);
  else
    host_thread(&host);
  Text merged = {0};
  messages_merge(&merged, text_string(&step->messages), text_string(&host.messages));
  text_free(&step->messages);
  step->messages = merged;
  step->has_only_host_errors = !step->status;
  if (!step->status) step->status = host.status;
  depends_add_files(&step->arena, &step->product.depends, &host.product.depends.files);
  step_free(&host);
  if (ptx && !step->status) embed(step, ptx);
}

static void compile_to_ptx(BuildStep *step) {
  const char *ptx = compile_device(step);
  if (ptx) step_write(step, step_object_path(step), ptx);
}

// The host pass waits for the PTX. Its text suits GNU's assembler, and has no lines, whose numbers
// for files would clash with those of the compiler that takes it in.
static void compile_to_assembly(BuildStep *step) {
  const char *ptx = compile_device(step), *path = step_path(step, "embedded.ptx");
  Diag diag;
  if (!ptx) return;
  // Clang embeds the file as it is, so the file must hold the end of the string too.
  if (!file_write(path, ptx, strlen(ptx) + 1, &diag))
    step_fail(step, STATUS_FAILED, "%s", diag.message);
  else
    run_pass(step, PASS_HOST,
             STRINGS("-Xclang", "-fcuda-include-gpubinary", "-Xclang", path, "-S", "-g0", "-w",
                     "-fno-integrated-as", "-o", step_object_path(step)));
}

// One error can hide the next, so repairs take several rounds.
static void compile_with_repairs(BuildStep *step, void (*compile)(BuildStep *step)) {
  enum { MOST_ROUNDS = 8 };
  Text warnings = {0};
  compile(step);
  for (int round = 0;
       round < MOST_ROUNDS && step->status == STATUS_NO_BUILD && repair_sources(step, &warnings);
       round++) {
    text_free(&step->messages);
    step->status = STATUS_OK;
    compile(step);
  }
  text_format(&warnings, "%s", text_string(&step->messages));
  text_free(&step->messages);
  step->messages = warnings;
}

static void compile_c_source(BuildStep *step) {
  Strings command = {0};
  const char *rule = step_path(step, "rule");
  add_common_flags(step, &command);
  add_host_flags(step, &command);
  step_add_flags(step, &command);
  STRINGS_ADD(&step->arena, &command, "-x", "c", "-MD", "-MF", rule, "-MT", "product",
              step_source_argument(step), "-o", step_object_path(step));
  if (add_plugin(step, PASS_HOST, &command)) step_run(step, command.items);
  step_read_rule(step, rule);
}

// The text is the device pass's, as with nvcc. The host pass may read further headers.
static void preprocess(BuildStep *step) {
  const char *product = step_object_path(step);
  if (run_pass(step, PASS_HOST, STRINGS("-E", "-w", "-o", product)))
    run_pass(step, PASS_DEVICE, STRINGS("-E", "-o", product));
}

static void refuse_if_unsupported(BuildStep *step) {
  const char *messages = text_string(&step->messages);
  step_refuse(step, step->status == STATUS_NO_BUILD ? refusal_from_messages(&step->arena, messages)
                                                    : NULL);
  if (step->status == STATUS_OK || step->status == STATUS_NO_BUILD)
    step_refuse(step, refusal_from_headers(&step->arena, &step->product.depends.files));
}

void compile_virtual(BuildStep *step) {
  if (!step_begin(step, step_source_key(step))) return;
  const char *product = step_object_path(step);
  if (step->plan->request->product == PRODUCT_PREPROCESSED) {
    compile_with_repairs(step, preprocess);
  } else if (step->plan->request->product == PRODUCT_ASSEMBLY) {
    compile_with_repairs(step, compile_to_assembly);
  } else if (step->plan->request->product == PRODUCT_PTX) {
    compile_with_repairs(step, compile_to_ptx);
  } else if (step_input_kind(step) == INPUT_C_SOURCE) {
    compile_c_source(step);
  } else {
    compile_with_repairs(step, compile_gpu_source);
  }
  refuse_if_unsupported(step);
  step_explain_characters(step, step_input_kind(step) == INPUT_GPU_SOURCE);
  step_end(step, product);
}
