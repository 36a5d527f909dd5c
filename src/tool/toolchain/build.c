// Checks a request, makes a plan of it, compiles the sources side by side, and links them.
#include "tool/toolchain/build.h"

#include <errno.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/alloc.h"
#include "base/file.h"
#include "base/pattern.h"
#include "tool/toolchain/amd.h"
#include "tool/toolchain/clang.h"
#include "tool/toolchain/compile.h"
#include "tool/toolchain/install.h"
#include "tool/toolchain/messages.h"
#include "tool/toolchain/nvcc_rules.h"
#include "tool/toolchain/refusal.h"

static bool check_input(const char *path, BuildProduct product, Diag *diag) {
  struct stat status;
  if (stat(path, &status) != 0 || access(path, R_OK) != 0)
    return diag_error(diag, "cannot read %s: %s", path, strerror(errno));
  if (S_ISDIR(status.st_mode))
    return diag_error(diag, "%s is a folder; name the source files in it", path);
  if (!S_ISREG(status.st_mode)) return diag_error(diag, "%s is not a regular file", path);
  if (product == PRODUCT_PROGRAM && input_kind(path) == INPUT_UNKNOWN)
    return diag_error(diag, "%s is not a source (.cu, .hip, .cpp, .c), an object or a library%s",
                      path,
                      strchr(path_extension(path), 'h') ? "; a header is only #included" : "");
  return true;
}

static bool check_inputs(const BuildRequest *request, Diag *diag) {
  if (!request->inputs || !*request->inputs) return diag_error(diag, "no source file was named");
  for (const char *const *input = request->inputs; *input; input++)
    if (!check_input(*input, request->product, diag)) return false;
  return true;
}

static bool find_virtual_tools(Arena *arena, BuildPlan *plan, Diag *diag) {
  return install_find(arena, "lib/libwarplab.so", diag) &&
         install_find(arena, "share/warplab/include/cuda_runtime.h", diag) &&
         (plan->compiler = clang_find(arena, diag)) &&
         (plan->linker = clang_find_linker(arena, diag));
}

static bool find_real_tools(Arena *arena, BuildPlan *plan, Diag *diag) {
  Card *cards;
  Diag no_card, no_compiler;
  bool has_card = card_find_all(arena, &cards, &no_card) > 0;
  const char *chosen = getenv("WARPLAB_GPU_ARCH");
  if (plan->request->runs_elsewhere && chosen && *chosen) {
    cards = ARENA_NEW(arena, Card, 1);
    *cards =
        (Card){.name = chosen, .architecture = chosen, .is_amd = text_starts_with(chosen, "gfx")};
    plan->card = cards;
    return (plan->compiler = card_find_compiler(arena, cards->is_amd, diag)) != NULL;
  }
  plan->card = cards;
  plan->compiler = card_find_compiler(arena, cards->is_amd, &no_compiler);
  if (has_card && plan->compiler) return true;
  if (has_card)
    return diag_error(diag, "there is a card (%s), but %s", cards->name, no_compiler.message);
  bool has_toolkit = plan->compiler || card_find_compiler(arena, true, &no_compiler);
  return diag_error(diag, "%s%s. Without `--gpu real`, the virtual GPU needs no card.",
                    no_card.message, has_toolkit ? "" : ". Neither nvcc nor hipcc was found");
}

// A handout's -I/usr/local/cuda/include is left out, so that our headers are the only ones.
static void add_folder(Arena *arena, BuildPlan *plan, const char *flag, const char *folder) {
  const char *real = path_resolve(arena, folder), *own = path_resolve(arena, plan->headers);
  bool is_own = real && own && !strcmp(real, own);
  if (!plan->card && (is_own || refusal_is_vendor_folder(arena, folder))) return;
  strings_add(arena, &plan->flags, arena_format(arena, "%s%s", flag, folder));
  strings_add(arena, &plan->folders, folder);
  digest_string(&plan->identity, path_absolute(arena, folder));
}

static void add_flags(Arena *arena, BuildPlan *plan, const char *const *input_flags) {
  Strings flags = {0};
  strings_add_all(arena, &flags, plan->request->compile_flags);
  strings_add_all(arena, &flags, input_flags);
  for (const char **flag = flags.items; flag && *flag; flag++) {
    if ((*flag)[1] == 'I')
      add_folder(arena, plan, "-I", *flag + 2);
    else if (text_starts_with(*flag, "-isystem"))
      add_folder(arena, plan, "-isystem", *flag + strlen("-isystem"));
    else
      strings_add(arena, &plan->flags, *flag);
  }
  Strings inherited = {0};
  for (const char *const *name = STRINGS(INCLUDE_VARIABLES); *name; name++)
    strings_split(arena, &inherited, getenv(*name), ":");
  for (size_t i = 0; i < inherited.count; i++)
    if (*inherited.items[i]) add_folder(arena, plan, "-I", inherited.items[i]);
  STRINGS_ADD(arena, &plan->folders, plan->headers, "/usr/local/include");
}

static void identify(Arena *arena, BuildPlan *plan) {
  static const char *const variables[] = {"LIBRARY_PATH",
                                          "COMPILER_PATH",
                                          "CCC_OVERRIDE_OPTIONS",
                                          "NVCC_PREPEND_FLAGS",
                                          "NVCC_APPEND_FLAGS",
                                          "NVCC_CCBIN",
                                          "HIPCC_COMPILE_FLAGS_APPEND",
                                          "HIPCC_LINK_FLAGS_APPEND"};
  const BuildRequest *request = plan->request;
  digest_string(&plan->tools, RECIPE);
  digest_stamp(&plan->tools, plan->compiler);
  digest_strings(&plan->tools, STRINGS(plan->compiler, plan->headers));
  for (size_t i = 0; i < COUNT_OF(variables); i++)
    digest_string(&plan->tools, getenv(variables[i]));
  digest_bytes(&plan->identity, &plan->tools, sizeof plan->tools);
  digest_strings(&plan->identity, plan->flags.items);
  digest_strings(&plan->identity, request->host_flags);
  const NvccCall *nvcc = &request->nvcc;
  digest_string(&plan->identity, arena_format(arena, "%d %d %d %d %d", nvcc->max_registers,
                                              nvcc->architecture, nvcc->is_for_one_card,
                                              nvcc->lacks_extended_lambda, nvcc->is_whole_program));
  digest_bytes(&plan->identity, &request->product, sizeof request->product);
  Strings target = {0};
  if (plan->card)
    compile_real_begin_command(arena, plan, &target);
  else
    STRINGS_ADD(arena, &target, request->device->name, request->check ? "check" : "no-check");
  digest_strings(&plan->identity, target.items);
}

// The vendors' compilers hand their arguments to a shell, which would expand these.
static bool check_for_shell(const char *const *arguments, Diag *diag) {
  for (; arguments && *arguments; arguments++)
    if (strpbrk(*arguments, **arguments == '-' ? "$`" : "$`\""))
      return diag_error(diag, "a card's compiler cannot take a $, ` or \" as in %s", *arguments);
  return true;
}

static bool check_all_for_shell(const BuildPlan *plan, Diag *diag) {
  const BuildRequest *request = plan->request;
  for (size_t i = 0; request->input_flags && request->inputs[i]; i++)
    if (!check_for_shell(request->input_flags[i], diag)) return false;
  return check_for_shell(request->inputs, diag) && check_for_shell(plan->flags.items, diag) &&
         check_for_shell(request->link_flags, diag);
}

static const char *first_contained(const BuildRequest *request) {
  for (const char *const *input = request->inputs; *input; input++)
    if (input_is_contained(request, *input)) return *input;
  return NULL;
}

static bool open_caches(Arena *arena, BuildPlan *plan, Diag *diag) {
  if (!cache_open(arena, &plan->cache, diag)) return false;
  plan->own_cache = plan->cache;
  if (plan->cache.is_temporary || !first_contained(plan->request)) return true;
  plan->own_cache = (Cache){cache_make_scratch(arena, &plan->cache, diag), .is_temporary = true};
  return plan->own_cache.folder != NULL;
}

// Returns the status.
static int make_plan(Arena *arena, BuildPlan *plan, Diag *diag) {
  if (!check_inputs(plan->request, diag)) return STATUS_USAGE;
  if (!(plan->request->gpu == GPU_REAL ? find_real_tools : find_virtual_tools)(arena, plan, diag))
    return STATUS_UNSUPPORTED;
  plan->headers = install_path(arena, "share/warplab/include");
  add_flags(arena, plan, NULL);
  if (plan->card && !check_all_for_shell(plan, diag)) return STATUS_USAGE;
  identify(arena, plan);
  return open_caches(arena, plan, diag) ? STATUS_OK : STATUS_FAILED;
}

static const BuildPlan *plan_for_input(Arena *arena, const BuildPlan *shared, size_t input) {
  if (!shared->request->input_flags) return shared;
  BuildPlan *plan = ARENA_NEW(arena, BuildPlan, 1);
  *plan = (BuildPlan){.request = shared->request,
                      .cache = shared->cache,
                      .own_cache = shared->own_cache,
                      .compiler = shared->compiler,
                      .card = shared->card,
                      .headers = shared->headers};
  add_flags(arena, plan, shared->request->input_flags[input]);
  identify(arena, plan);
  return plan;
}

typedef struct {
  BuildStep *steps;
  size_t count;
  atomic_size_t taken;
} StepQueue;

static void *compile_queue(void *argument) {
  StepQueue *queue = argument;
  for (size_t i; (i = atomic_fetch_add(&queue->taken, 1)) < queue->count;) {
    BuildStep *step = &queue->steps[i];
    if (step_input_kind(step) == INPUT_LINKED) continue;
    (step->plan->card ? compile_real : compile_virtual)(step);
  }
  return NULL;
}

static void compile_all(Arena *arena, BuildStep *steps, size_t count) {
  StepQueue queue = {.steps = steps, .count = count};
  pthread_t *helpers = ARENA_NEW(arena, pthread_t, count);
  size_t started = 0;
  while (started + 1 < count && started + 1 < process_core_count() &&
         pthread_create(&helpers[started], NULL, compile_queue, &queue) == 0)
    started++;
  compile_queue(&queue);
  while (started) pthread_join(helpers[--started], NULL);
}

// A refusal stands alone, since errors in the other files may only follow from it.
static void gather(Arena *arena, Build *build, const BuildStep *steps, size_t count) {
  for (const BuildStep *step = steps; step < steps + count; step++) {
    if (build->status == STATUS_UNSUPPORTED) return;
    const char *earlier = step->status == STATUS_UNSUPPORTED ? "" : build->messages;
    const char *said = text_string(&step->messages);
    bool is_repeat = step->status == STATUS_FAILED && strstr(earlier, said); // as of a full disk
    build->messages = arena_format(arena, "%s%s", earlier, is_repeat ? "" : said);
    if (step->status > build->status) build->status = step->status;
  }
}

// Compilers pass over a missing folder in silence, and it is the likely cause of a missing file.
static void note_missing_folders(Arena *arena, Build *build, const char *const *flags) {
  for (; flags && *flags; flags++)
    if (strchr("IL", (*flags)[1]) && !file_is_folder(*flags + 2))
      build->messages = arena_format(arena, "%swarplab: note: %.2s names %s, which is no folder\n",
                                     build->messages, *flags, *flags + 2);
}

// Returns whether some source turned out to be HIP.
static bool carry_out(Arena *arena, const BuildPlan *plan, Build *build) {
  const char *const *inputs = plan->request->inputs;
  size_t count = 0;
  while (inputs[count]) count++;
  BuildStep *steps = ARENA_NEW(arena, BuildStep, count), link = {.plan = plan, .input = inputs[0]};
  if (first_contained(plan->request)) link.input = first_contained(plan->request);
  for (size_t i = 0; i < count; i++)
    steps[i] = (BuildStep){.plan = plan_for_input(arena, plan, i), .input = inputs[i]};
  compile_all(arena, steps, count);
  gather(arena, build, steps, count);
  const BuildStep *last = plan->request->product == PRODUCT_PROGRAM ? &link : steps;
  if (!build->status && last == &link) {
    link_program(&link, steps, count);
    gather(arena, build, &link, 1);
  }
  if (!build->status) build->executable = arena_format(arena, "%s", last->product.path);
  Depends read = {0};
  if (last != &link) depends_add_files(arena, &read, &last->product.depends.files);
  build->files = read.files;
  bool has_hip = false;
  for (size_t i = 0; i < count; i++) {
    has_hip |= nvcc_rules_is_hip(&steps[i]);
    step_free(&steps[i]);
  }
  step_free(&link);
  return has_hip;
}

// Where warplab is installed is of no interest in a note on one of its declarations.
static const char *shorten_headers(Arena *arena, const char *messages, const char *headers) {
  messages = text_replace(arena, messages, path_join(arena, headers, "warplab/../"), "");
  messages = text_replace(arena, messages, install_path(arena, INSTALL_CCCL_FOLDER "/"), "");
  return text_replace(arena, messages, path_join(arena, headers, ""), "");
}

static Build build_for_device(Arena *arena, BuildRequest request, bool *has_hip) {
  BuildPlan plan = {.request = &request};
  Diag diag;
  Build build = {.status = make_plan(arena, &plan, &diag), .messages = ""};
  if (build.status) {
    build.messages = arena_format(arena, "warplab: %s\n", diag.message);
    return build;
  }
  if (plan.card) build.card = plan.card->name;
  if (plan.own_cache.is_temporary) build.temporary = plan.own_cache.folder;
  build.sandbox = sandbox_with(arena, request.sandbox, request.trusted_folders, NULL);
  Build untried = build;
  *has_hip = carry_out(arena, &plan, &build);
  // Relocatable code can be slower, so only a program that needs it gets it.
  if (plan.card && compile_real_needs_relocation(build.messages)) {
    plan.is_relocatable = true;
    build = untried;
    carry_out(arena, &plan, &build);
  }
  if (build.status == STATUS_NO_BUILD) {
    note_missing_folders(arena, &build, request.compile_flags);
    note_missing_folders(arena, &build, request.link_flags);
  }
  build.messages = shorten_headers(arena, build.messages, plan.headers);
  if (!request.colour) build.messages = messages_plain(arena, build.messages);
  return build;
}

// A .cu file may be written for both compilers, and is then taken as nvcc would take it.
static bool looks_like_hip(Arena *arena, const BuildRequest *request) {
  BuildPlan plan = {.request = request};
  strings_add_all(arena, &plan.flags, request->compile_flags);
  for (const char *const *input = request->inputs; input && *input; input++)
    if (input_kind(*input) != INPUT_LINKED && !pattern_matches_any_case("*.cu", *input) &&
        amd_is_hip_source(arena, &plan, *input))
      return true;
  return false;
}

// Only compiling shows for sure which headers the sources include, so a wrong guess is built again.
Build build_program(Arena *arena, const BuildRequest *given) {
  BuildRequest request = *given;
  bool may_choose = !request.device && request.gpu == GPU_VIRTUAL;
  bool guess = may_choose && looks_like_hip(arena, given), has_hip = guess;
  if (!request.device) request.device = guess ? device_default_for_hip() : device_default();
  Build build = build_for_device(arena, request, &has_hip);
  if (!may_choose || has_hip == guess || (guess && build.status) || build.status >= STATUS_SIGNAL)
    return build;
  build_release(&build);
  request.device = has_hip ? device_default_for_hip() : device_default();
  return build_for_device(arena, request, &has_hip);
}

void build_release(Build *build) {
  if (build->temporary) folder_remove(build->temporary);
  build->temporary = build->executable = NULL;
}

bool build_accepts(const char *path) { return input_kind(path) != INPUT_UNKNOWN; }
