#include "tool/toolchain/step.h"

#include "base/file.h"
#include "base/pattern.h"
#include "tool/toolchain/characters.h"
#include "tool/toolchain/file_names.h"
#include "tool/toolchain/shortage.h"

enum { MOST_MESSAGE_BYTES = 4 << 20 };

InputKind input_kind(const char *path) {
  const char *name = path_name(path);
  if (pattern_matches_any_case(GPU_SOURCE_NAMES " " CXX_SOURCE_NAMES, name))
    return INPUT_GPU_SOURCE;
  if (pattern_matches_any_case("*.c", name)) return INPUT_C_SOURCE;
  return pattern_matches_any_case("*.o *.a *.so *.so.*", name) ? INPUT_LINKED : INPUT_UNKNOWN;
}

bool input_is_contained(const BuildRequest *request, const char *path) {
  for (const char *const *folder = request->trusted_folders; folder && *folder; folder++)
    if (path_is_inside(path, *folder)) return false;
  return request->sandbox &&
         !(request->concealed_folder && path_is_inside(path, request->concealed_folder));
}

static bool is_contained(const BuildStep *step) {
  return !step->is_trusted && input_is_contained(step->plan->request, step->input);
}

static const Cache *cache_of(const BuildStep *step) {
  return is_contained(step) ? &step->plan->own_cache : &step->plan->cache;
}

// Of the shared cache, which also holds the judge, a compiler sees only the files that it is given.
static const Sandbox *sandbox_of(BuildStep *step, const char *const *arguments) {
  if (!is_contained(step)) return NULL;
  const BuildPlan *plan = step->plan;
  Strings readable = {0};
  strings_add_all(&step->arena, &readable, plan->request->trusted_folders);
  for (const char *const *input = plan->request->inputs; *input; input++)
    if (input_is_contained(plan->request, *input)) strings_add(&step->arena, &readable, *input);
  for (; arguments && *arguments; arguments++)
    if ((path_is_inside(*arguments, plan->cache.folder) ||
         path_is_inside(*arguments, plan->own_cache.folder)) &&
        !path_is_inside(*arguments, step->scratch))
      strings_add(&step->arena, &readable, *arguments);
  return sandbox_with(&step->arena, plan->request->sandbox, readable.items, STRINGS(step->scratch));
}

InputKind step_input_kind(const BuildStep *step) {
  return step->plan->request->product == PRODUCT_PROGRAM ? input_kind(step->input)
                                                         : INPUT_GPU_SOURCE;
}

bool step_fail(BuildStep *step, int status, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  text_format(&step->messages, "warplab: %s\n", arena_vformat(&step->arena, format, arguments));
  va_end(arguments);
  step->status = status;
  return false;
}

bool step_begin(BuildStep *step, Digest key) {
  const Cache *cache = cache_of(step);
  step->key = key;
  if (cache_find(&step->arena, cache, key, &step->product)) {
    text_format(&step->messages, "%s", step->product.messages);
    return false;
  }
  Diag diag;
  clock_gettime(CLOCK_REALTIME, &step->began);
  step->scratch = cache_make_scratch(&step->arena, cache, &diag);
  return step->scratch || step_fail(step, STATUS_FAILED, "%s", diag.message);
}

void step_explain_characters(BuildStep *step, bool takes_spaces) {
  // In C, a call of a misspelled function is only a warning until the link.
  if (!step->messages.length || (step->status && step->status != STATUS_NO_BUILD)) return;
  Depends read = {0};
  strings_add(&step->arena, &read.files, step->input);
  depends_add_files(&step->arena, &read, &step->product.depends.files);
  const char *said = text_move(&step->arena, &step->messages);
  text_format(&step->messages, "%s",
              characters_explain(&step->arena, said, &read.files, takes_spaces));
}

void step_end(BuildStep *step, const char *product) {
  Diag diag;
  step->product.path = product;
  step->product.messages = text_string(&step->messages);
  if (!step->status &&
      !cache_keep(&step->arena, cache_of(step), step->key, &step->product, step->began, &diag))
    step_fail(step, STATUS_FAILED, "%s", diag.message);
  folder_remove(step->scratch);
}

void step_free(BuildStep *step) {
  text_free(&step->messages);
  arena_free(&step->arena);
}

char *step_path(BuildStep *step, const char *name) {
  return path_join(&step->arena, step->scratch, name);
}

bool step_write(BuildStep *step, const char *path, const char *text) {
  Diag diag;
  return file_write(path, text, strlen(text), &diag) ||
         step_fail(step, STATUS_FAILED, "%s", diag.message);
}

static bool explain_stop(BuildStep *step, const char *tool, const Sandbox *sandbox,
                         StopReason reason) {
  if (reason == STOP_INTERRUPT) {
    step->status = STATUS_SIGNAL + process_interrupt();
    return false;
  }
  const char *excess = sandbox_describe_stop(&step->arena, sandbox, reason);
  if (!excess) excess = reason == STOP_TIMEOUT ? "took too long" : "said too much";
  return step_fail(step, STATUS_NO_BUILD, "%s was stopped, since it %s on %s", tool, excess,
                   step->input);
}

static bool judge_ending(BuildStep *step, const char *tool, const ProcessResult *result) {
  if (!result->status) return true;
  const char *shortage = shortage_explain(&step->arena, text_string(&step->messages), result,
                                          cache_of(step)->folder, is_contained(step));
  if (shortage) {
    text_free(&step->messages);
    return step_fail(step, STATUS_FAILED, "%s" SHORTAGE_PHRASE "%s", tool, shortage);
  }
  if (result->signal)
    return step_fail(step, STATUS_NO_BUILD, "%s ended with signal %d (%s) on %s", tool,
                     result->signal, strsignal(result->signal), step->input);
  step->status = STATUS_NO_BUILD;
  return false;
}

bool step_run(BuildStep *step, const char *const *arguments) {
  // The plan has turned the search paths into flags. Messages are parsed, so they stay in English.
  const char *const *environment = STRINGS(INCLUDE_VARIABLES, "LANGUAGE=C", "LC_MESSAGES=C",
                                           arena_format(&step->arena, "TMPDIR=%s", step->scratch));
  ProcessSpec spec = {.arguments = arguments,
                      .environment = environment,
                      .input_path = step->standard_input ? step->standard_input : "/dev/null",
                      .output = &step->messages,
                      .errors = &step->messages,
                      .output_limit_bytes = MOST_MESSAGE_BYTES,
                      .timeout_seconds = step->plan->request->timeout_seconds};
  ProcessResult result;
  Diag diag;
  const char *tool = path_name(arguments[0]);
  const Sandbox *sandbox = sandbox_of(step, arguments);
  if (sandbox) spec.timeout_seconds = sandbox->limits.compile_seconds;
  if (!sandbox_run(sandbox, &spec, &result, &diag))
    return step_fail(step, STATUS_UNSUPPORTED, "%s", diag.message);
  return result.stopped ? explain_stop(step, tool, sandbox, result.stopped)
                        : judge_ending(step, tool, &result);
}

void step_read_rule(BuildStep *step, const char *path) {
  const char *rule = file_read(&step->arena, path, NULL, NULL);
  if (rule) depends_add_rule(&step->arena, &step->product.depends, rule);
  // These files are read next, and outside the sandbox a name such as /dev/zero would do harm.
  Strings *files = &step->product.depends.files;
  *files = sandbox_shown(&step->arena, sandbox_of(step, NULL), files);
  step->product.depends.folders = step->plan->folders;
}

void step_refuse(BuildStep *step, const char *refusal) {
  if (!refusal) return;
  text_free(&step->messages);
  text_format(&step->messages, "%s", refusal);
  step->status = STATUS_UNSUPPORTED;
}

void step_add_flags(BuildStep *step, Strings *command) {
  bool is_c = step_input_kind(step) == INPUT_C_SOURCE;
  for (const char **flag = step->plan->flags.items; flag && *flag; flag++)
    if (!text_starts_with(*flag, "-std=") || is_c == !strstr(*flag, "++"))
      strings_add(&step->arena, command, *flag);
}

char *step_object_path(BuildStep *step) {
  return step_path(step, arena_format(&step->arena, "%.100s.o", path_name(step->input)));
}

Digest step_source_key(BuildStep *step) {
  Digest key = step->plan->identity;
  digest_bytes(&key, &step->plan->is_relocatable, sizeof(bool));
  digest_strings(&key, STRINGS(step->input, path_absolute(&step->arena, step->input)));
  digest_file(&key, step->input);
  return key;
}

const char *step_source_argument(BuildStep *step) {
  return strchr("-@", step->input[0]) ? path_join(&step->arena, ".", step->input) : step->input;
}
