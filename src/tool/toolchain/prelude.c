#include "tool/toolchain/prelude.h"

#include <stdlib.h>
#include <unistd.h>

#include "base/file.h"
#include "base/pattern.h"

#define OWN_PRELUDE "leading.pch"
// What clang calls the leading lines. It would put a folder before a relative name.
#define LINES_NAME "/warplab-leading-lines"

// Each takes tens of megabytes, and a project of many sources would fill the disk with them.
enum { MOST_OWN_PRELUDES_IN_USE = 8 };

static const char *runtime_header(BuildStep *step) {
  return path_join(&step->arena, step->plan->headers, "cuda_runtime.h");
}

static Digest key_of(const BuildStep *step, const Strings *flags, const Strings *lines) {
  Digest key = step->plan->tools;
  digest_strings(&key, flags->items);
  digest_strings(&key, lines->items);
  return key;
}

// The lines are given on standard input, which clang keeps inside the product. If it fails, the
// pass itself will show why.
static bool precompile(BuildStep *step, const Strings *flags, const Strings *lines,
                       const char *name) {
  Arena *arena = &step->arena;
  if (!step_begin(step, key_of(step, flags, lines))) return !step->status;
  const char *product = step_path(step, name), *rule = step_path(step, "rule");
  Strings command = {0};
  strings_add_all(arena, &command, flags->items);
  STRINGS_ADD(arena, &command, "-Xclang", "-emit-pch", "-Xclang", "-fno-pch-timestamp", "-include",
              runtime_header(step), "-MD", "-MF", rule, "-MT", "product", "-", "-o", product);
  const char *text =
      arena_format(arena, "#line 1 \"" LINES_NAME "\"\n%s\n", strings_join(arena, lines, "\n"));
  step->standard_input = step_path(step, "lines");
  if (step_write(step, step->standard_input, text) && step_run(step, command.items))
    step_read_rule(step, rule);
  if (!lines->count) {
    step->product.depends.folders = (Strings){0};
    strings_add(arena, &step->product.depends.folders, step->plan->headers);
  }
  step_end(step, product);
  return !step->status;
}

static bool find_common(BuildStep *step, const Strings *flags) {
  const Strings none = {0};
  Cache shared = {.folder = getenv(SHARED_PRELUDES)};
  if (shared.folder &&
      cache_find(&step->arena, &shared, key_of(step, flags, &none), &step->product))
    return true;
  if (shared.folder && access(shared.folder, W_OK) == 0) {
    BuildPlan *plan = arena_copy(&step->arena, step->plan, sizeof *plan);
    plan->cache = shared;
    step->plan = plan;
  }
  return precompile(step, flags, &none, "prelude.pch");
}

// A submission is built once, and its lines must not be read outside its sandbox.
static bool find_own(Prelude *prelude, BuildStep *pass, const Strings *flags) {
  BuildStep *step = &prelude->step;
  const BuildPlan *plan = pass->plan;
  if (plan->request->sandbox || getenv(SHARED_PRELUDES)) return false;
  for (size_t i = 0; i < plan->flags.count; i++) // the pass would read such a file again
    if (pattern_matches("-include* -imacros*", plan->flags.items[i])) return false;
  Strings users = {0}; // theirs come first
  for (const char **folder = plan->folders.items; *folder != plan->headers; folder++)
    strings_add(&pass->arena, &users, *folder);
  LeadingLines leading = leading_lines_find(&pass->arena, pass->input, &users);
  if (!leading.names_cccl) return false;
  if (cache_find(&step->arena, &plan->cache, key_of(step, flags, &leading.lines), &step->product))
    text_format(&step->messages, "%s", step->product.messages);
  else if (cache_count_in_use(&step->arena, &plan->cache, OWN_PRELUDE) >=
               MOST_OWN_PRELUDES_IN_USE ||
           !precompile(step, flags, &leading.lines, OWN_PRELUDE))
    return false;
  prelude->leading = leading;
  return true;
}

static void start_over(Prelude *prelude, const BuildStep *pass) {
  step_free(&prelude->step);
  prelude->step = (BuildStep){.plan = pass->plan, .input = "cuda_runtime.h", .is_trusted = true};
}

void prelude_begin(Prelude *prelude, BuildStep *pass, const Strings *common, Strings *command) {
  Arena *arena = &pass->arena;
  *prelude = (Prelude){0};
  start_over(prelude, pass);
  bool is_possible =
      !pass->plan->cache.is_temporary && pass->plan->request->product != PRODUCT_PREPROCESSED;
  if (is_possible && find_own(prelude, pass, command)) {
    STRINGS_ADD(arena, command, "-Xclang",
                arena_format(arena, "-preamble-bytes=%zu,0", prelude->leading.bytes));
  } else {
    start_over(prelude, pass);
    if (!is_possible || !find_common(&prelude->step, common)) {
      STRINGS_ADD(arena, command, "-include", runtime_header(pass));
      return;
    }
  }
  // The cache has validated it, by content where clang would go by time.
  STRINGS_ADD(arena, command, "-Xclang", "-include-pch", "-Xclang", prelude->step.product.path,
              "-Xclang", "-fno-validate-pch");
}

// Clang speaks of the lines as of a header that the source's first line includes.
static const char *restore_places(Arena *arena, const char *said, const char *source,
                                  const LeadingLines *leading) {
  const char *first = arena_format(arena, "In file included from %s:1:\n", source);
  for (const char *const *next = STRINGS("In file included from " LINES_NAME, LINES_NAME); *next;
       next++)
    said = text_replace(arena, said, arena_format(arena, "%s%s", first, *next), *next);
  for (size_t i = 0; i < leading->lines.count; i++)
    said = text_replace(arena, said, arena_format(arena, LINES_NAME ":%zu:", i + 1),
                        leading->places.items[i]);
  return said;
}

void prelude_end(Prelude *prelude, BuildStep *pass) {
  Arena *arena = &pass->arena;
  depends_add_files(arena, &pass->product.depends, &prelude->step.product.depends.files);
  if (prelude->leading.lines.count) {
    const char *said = arena_format(arena, "%s%s", text_string(&prelude->step.messages),
                                    text_move(arena, &pass->messages));
    text_format(&pass->messages, "%s", restore_places(arena, said, pass->input, &prelude->leading));
  }
  step_free(&prelude->step);
}
