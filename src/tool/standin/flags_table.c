// What each flag of nvcc and hipcc means: the rows of flags.def, and the functions that they call.
#include "tool/standin/flags_table.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include "base/pattern.h"

// nvcc's values are lists, as in -DA,B. A comma in quotes or brackets, or as "\,", parts nothing.
static Strings split_list(FlagParser *p, const char *text) {
  Strings list = {0};
  char *item = arena_alloc(p->arena, strlen(text) + 1), *end = item;
  bool is_quoted = false;
  for (size_t depth = 0;; text++) {
    if (!*text || (*text == ',' && p->driver == DRIVER_NVCC && !is_quoted && !depth)) {
      if (end > item) strings_add(p->arena, &list, item);
      if (!*text) return list;
      item = ++end;
      continue;
    }
    if (p->driver == DRIVER_NVCC && text[0] == '\\' && text[1] == ',') text++;
    is_quoted ^= *text == '"';
    if (strchr("({", *text)) depth++;
    if (strchr(")}", *text) && depth) depth--;
    *end++ = *text;
  }
}

static Strings split_words(FlagParser *p, const char *text) {
  Strings words = {0};
  strings_split_words(p->arena, &words, text, ",");
  return words;
}

static bool refuse_value(FlagParser *p, const char *value, const char *wanted) {
  return diag_error(p->diag, "%s takes %s, not '%s'", p->name, wanted, value);
}

static bool omit_system_headers(FlagParser *p, const char *value) {
  (void)value;
  return p->call->rule_omits_system = true;
}

static bool note_unsupported(FlagParser *p, const char *value) {
  (void)value;
  p->call->unsupported = p->argument;
  return true;
}

static bool note_module_kind(FlagParser *p, const char *value) {
  (void)value;
  p->call->module_kind = p->argument + strspn(p->argument, "-");
  return true;
}

static bool forward_unknown(FlagParser *p, const char *value) {
  (void)value;
  return p->forwards_unknown = true;
}

static bool set_language(FlagParser *p, const char *value) {
  if (!pattern_matches("c c++ cu cuda hip none", value))
    return refuse_value(p, value, "c, c++, cu or hip");
  p->has_language = strcmp(value, "none") != 0;
  p->language = !strcmp(value, "c")     ? ITEM_C_SOURCE
                : !strcmp(value, "c++") ? ITEM_CXX_SOURCE
                                        : ITEM_GPU_SOURCE;
  return true;
}

static bool read_options_files(FlagParser *p, const char *value) {
  Strings paths = split_list(p, value);
  for (size_t i = 0; i < paths.count; i++)
    if (!parser_read_options_file(p, paths.items[i])) return false;
  return true;
}

static bool add_source_flags(FlagParser *p, const char *value) {
  Strings list = split_list(p, value);
  for (size_t i = 0; i < list.count; i++)
    strings_add(p->arena, &p->call->source_flags,
                arena_format(p->arena, "%s%s", p->name, list.items[i]));
  return true;
}

static bool add_libraries(FlagParser *p, const char *value) {
  Strings list = split_list(p, value);
  for (size_t i = 0; i < list.count; i++)
    parser_add_item(p, ITEM_FLAG, arena_format(p->arena, "%s%s", p->name, list.items[i]));
  return true;
}

static bool add_linker_flags(FlagParser *p, const char *value) {
  Strings words = {0};
  if (p->driver == DRIVER_NVCC)
    words = split_words(p, value);
  else
    strings_add(p->arena, &words, value);
  for (size_t i = 0; i < words.count; i++) {
    parser_add_item(p, ITEM_FLAG, "-Xlinker");
    parser_add_item(p, ITEM_FLAG, words.items[i]);
  }
  return true;
}

static bool add_run_arguments(FlagParser *p, const char *value) {
  strings_split_words(p->arena, &p->call->run_arguments, value, ",");
  return true;
}

static bool set_standard(FlagParser *p, const char *value) {
  if (!pattern_matches("c++?? gnu++?? c[0-9]? gnu[0-9]?", value))
    return refuse_value(p, value, "a standard such as c++17");
  p->call->standard = value;
  return true;
}

void parser_add_host_flag(FlagParser *p, const char *flag) {
  if (!strcmp(flag, "-shared"))
    p->call->is_shared = true;
  else if (pattern_matches("-Wl,* -l?* -L?*", flag))
    parser_add_item(p, ITEM_FLAG, flag);
  else if (pattern_matches("-[DUI]?* -isystem?*", flag))
    strings_add(p->arena, &p->call->source_flags, flag);
  else if (pattern_matches("-std=*++*", flag))
    p->call->standard = flag + strlen("-std=");
  else
    strings_add(p->arena, &p->call->host_flags, flag);
}

static bool add_host_flags(FlagParser *p, const char *value) {
  Strings words = split_words(p, value);
  for (size_t i = 0; i < words.count; i++) {
    const char *word = words.items[i];
    if (i + 1 < words.count && pattern_matches("-[DUILl] -isystem", word))
      word = arena_format(p->arena, "%s%s", word, words.items[++i]);
    // The commas of -Wl,-rpath,DIR have parted it too.
    if (!strcmp(word, "-Wl"))
      while (i + 1 < words.count) word = arena_format(p->arena, "%s,%s", word, words.items[++i]);
    parser_add_host_flag(p, word);
  }
  return true;
}

static bool pass_to_host(FlagParser *p, const char *value) {
  parser_add_host_flag(p, value ? arena_format(p->arena, "%s=%s", p->name, value) : p->name);
  return true;
}

static bool set_optimization(FlagParser *p, const char *value) {
  if (!pattern_matches("[0-9sgz] fast", value)) return refuse_value(p, value, "a level, as in -O2");
  parser_add_host_flag(p, arena_format(p->arena, "-O%s", value));
  return true;
}

static bool set_default_stream(FlagParser *p, const char *value) {
  if (!strcmp(value, "per-thread"))
    strings_add(p->arena, &p->call->source_flags, "-DCUDA_API_PER_THREAD_DEFAULT_STREAM=1");
  return pattern_matches("legacy null per-thread", value) ||
         refuse_value(p, value, "legacy or per-thread");
}

static bool check_boolean(FlagParser *p, const char *value) {
  return pattern_matches("true false 1 0", value) || refuse_value(p, value, "true or false");
}

static bool set_flushing(FlagParser *p, const char *value) {
  p->call->flushes_denormals = pattern_matches("true 1", value);
  return check_boolean(p, value);
}

static bool set_fusing(FlagParser *p, const char *value) {
  p->call->never_fuses = pattern_matches("false 0", value);
  return check_boolean(p, value);
}

static bool set_relocation(FlagParser *p, const char *value) {
  p->call->is_relocatable = pattern_matches("true 1", value);
  return check_boolean(p, value);
}

static bool set_contraction(FlagParser *p, const char *value) {
  p->call->never_fuses = !strcmp(value, "off");
  return true;
}

static bool set_runtime(FlagParser *p, const char *value) {
  p->call->has_no_runtime = !strcmp(value, "none");
  return pattern_matches("none shared static hybrid", value) ||
         refuse_value(p, value, "none, shared or static");
}

static bool check_number(FlagParser *p, const char *value) {
  return !value[strspn(value, "0123456789")] ||
         diag_error(p->diag, "unknown option '%s'", p->argument);
}

static bool check_machine(FlagParser *p, const char *value) {
  return (value && !strcmp(value, "64")) ||
         diag_error(p->diag, "only 64-bit programs can be built; remove %s", p->argument);
}

// As in arch=compute_80,code=[sm_80,sm_86]. Programs see the number after "compute".
static void note_architecture(FlagParser *p, const char *value) {
  const char *number = strchr(value, '_');
  if (pattern_matches("native all all-major", value))
    strings_add(p->arena, &p->call->architectures, "native");
  else if (number && (!p->call->architectures.count || !pattern_matches("*-code*", p->argument) ||
                      strstr(value, "arch=")))
    strings_add(p->arena, &p->call->architectures,
                arena_string(p->arena, number + 1, strspn(number + 1, "0123456789af")));
}

static bool note_target(FlagParser *p, const char *value) {
  if (p->driver == DRIVER_NVCC) note_architecture(p, value);
  const char *amd = strstr(value, "gfx");
  for (const char *next = amd; next; next = strstr(next + 1, "gfx"))
    strings_add(p->arena, &p->call->amd_targets,
                arena_string(p->arena, next, strcspn(next, ",:; ")));
  p->call->has_nvidia_target |= pattern_matches("*sm_[0-9]* *compute_[0-9]*", value);
  return amd ||
         pattern_matches("*sm_[0-9]* *compute_[0-9]* *lto_[0-9]* native all all-major *spirv",
                         value) ||
         diag_error(p->diag, "'%s' is no GPU architecture; one is sm_80, or gfx90a", value);
}

static bool set_max_registers(FlagParser *p, const char *value) {
  char *end;
  long count = strtol(value, &end, 10);
  p->call->max_registers = count < INT_MAX ? (int)count : INT_MAX;
  return (end > value && !*end && count >= 0) || refuse_value(p, value, "a number of registers");
}

static bool note_assembler_flags(FlagParser *p, const char *value) {
  Strings words = split_words(p, value);
  for (size_t i = 0; i < words.count; i++) {
    const char *word = words.items[i];
    p->call->wants_resource_usage |= pattern_matches("-v --verbose", word);
    if (pattern_matches("-maxrregcount=* --maxrregcount=*", word) &&
        !set_max_registers(p, strchr(word, '=') + 1))
      return false;
  }
  return true;
}

// To nvcc, -Werror has a value. To clang it has none.
static bool skip_warning_kinds(FlagParser *p, const char *value) {
  if (!value && *p->next &&
      pattern_matches("all-warnings* cross-execution-* reorder* default-stream-* missing-launch-* "
                      "ext-lambda-* deprecated-declarations*",
                      *p->next))
    p->next++;
  return true;
}

#define IGNORE .handler = NULL
#define CALL(function) .handler = function
#define STOP_AT(last) .phase = last
#define SET(field) .boolean = offsetof(CompilerCall, field)
#define KEEP(field) .string = offsetof(CompilerCall, field)
#define DEFINE(name) .macro = name
#define FLAG(names_, form_, ...) {.names = names_, .form = form_, __VA_ARGS__},
const Flag flag_table[] = {
#include "tool/standin/flags.def"
};
const size_t flag_count = COUNT_OF(flag_table);
