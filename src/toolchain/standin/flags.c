#include "toolchain/standin/flags.h"

#include <ctype.h>
#include <stddef.h>
#include <string.h>

#include "base/file.h"
#include "base/pattern.h"
#include "base/suggest.h"
#include "base/vec.h"

// Options files may name each other.
enum { MOST_OPTIONS_FILES = 64 };

typedef enum {
  BARE,     // takes no value
  OPTIONAL, // only after "="
  VALUE,    // after "=", or as the next argument
  JOINED,   // the same, or straight after its first name
} Form;

typedef struct Parser Parser;

typedef struct {
  const char *names;
  Form form;
  // What it does: one of these, or nothing.
  bool (*handler)(Parser *p, const char *value);
  Phase phase;
  size_t boolean, string; // offsets in CompilerCall
  const char *macro;
} Flag;

struct Parser {
  Arena *arena;
  Driver driver;
  OptionsReader *read;
  CompilerCall *call;
  Diag *diag;
  const char *const *next; // the argument after the one in hand
  const char *argument;    // in hand, as it was spelled
  const char *name;        // the first name of its flag
  VEC(Item) items;
  Strings unknown;
  size_t files_read;
  bool forwards_unknown, has_language;
  ItemKind language;
};

static bool parse_all(Parser *p, const char *const *arguments);

void flags_split(Arena *arena, Strings *words, const char *text, const char *separators) {
  char *word = arena_alloc(arena, strlen(text) + 1), *end = word, quote = 0;
  for (;; text++) {
    if (!*text || (!quote && (isspace((unsigned char)*text) || strchr(separators, *text)))) {
      if (end > word) strings_add(arena, words, word);
      if (!*text) return;
      word = ++end;
    } else if (*text == '\\' && text[1] && quote != '\'') {
      *end++ = *++text;
    } else if (quote ? *text == quote : *text == '"' || *text == '\'') {
      quote = quote ? 0 : *text;
    } else {
      *end++ = *text;
    }
  }
}

// nvcc's values are lists, as in -DA,B. A comma in quotes or brackets, or as "\,", parts nothing.
static Strings split_list(Parser *p, const char *text) {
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

static Strings split_words(Parser *p, const char *text) {
  Strings words = {0};
  flags_split(p->arena, &words, text, ",");
  return words;
}

static bool refuse_value(Parser *p, const char *value, const char *wanted) {
  return diag_error(p->diag, "%s takes %s, not '%s'", p->name, wanted, value);
}

static void add_item(Parser *p, ItemKind kind, const char *text) {
  VEC_PUSH(&p->items, (Item){kind, text});
}

static void stop_at(Parser *p, Phase phase) {
  if (phase > p->call->phase) p->call->phase = phase;
}

static void define(Parser *p, const char *macro) {
  strings_add(p->arena, &p->call->source_flags, arena_format(p->arena, "-D%s", macro));
}

static bool list_own_dependencies(Parser *p, const char *value) {
  (void)value;
  stop_at(p, PHASE_DEPENDENCIES);
  return p->call->rule_omits_system = true;
}

static bool write_own_dependencies(Parser *p, const char *value) {
  (void)value;
  return p->call->writes_rule = p->call->rule_omits_system = true;
}

static bool note_unsupported(Parser *p, const char *value) {
  (void)value;
  p->call->unsupported = p->argument;
  return true;
}

static bool forward_unknown(Parser *p, const char *value) {
  (void)value;
  return p->forwards_unknown = true;
}

static bool set_language(Parser *p, const char *value) {
  if (!pattern_matches("c c++ cu cuda hip none", value))
    return refuse_value(p, value, "c, c++, cu or hip");
  p->has_language = strcmp(value, "none") != 0;
  p->language = !strcmp(value, "c")     ? ITEM_C_SOURCE
                : !strcmp(value, "c++") ? ITEM_CXX_SOURCE
                                        : ITEM_GPU_SOURCE;
  return true;
}

static bool read_options_file(Parser *p, const char *path) {
  if (++p->files_read > MOST_OPTIONS_FILES)
    return diag_error(p->diag, "too many options files; does %s name itself?", path);
  const char *text = p->read(p->arena, path, NULL, p->diag);
  if (!text) return false;
  if (!strncmp(text, "\xef\xbb\xbf", 3)) text += 3;
  if (!strncmp(text, "\xff\xfe", 2) || !strncmp(text, "\xfe\xff", 2))
    return diag_error(p->diag, "%s is in UTF-16; save it as UTF-8", path);
  Strings words = {0};
  flags_split(p->arena, &words, text, "");
  return !words.count || parse_all(p, words.items);
}

static bool read_options_files(Parser *p, const char *value) {
  Strings paths = split_list(p, value);
  for (size_t i = 0; i < paths.count; i++)
    if (!read_options_file(p, paths.items[i])) return false;
  return true;
}

static bool add_source_flags(Parser *p, const char *value) {
  Strings list = split_list(p, value);
  for (size_t i = 0; i < list.count; i++)
    strings_add(p->arena, &p->call->source_flags,
                arena_format(p->arena, "%s%s", p->name, list.items[i]));
  return true;
}

static bool add_libraries(Parser *p, const char *value) {
  Strings list = split_list(p, value);
  for (size_t i = 0; i < list.count; i++)
    add_item(p, ITEM_FLAG, arena_format(p->arena, "%s%s", p->name, list.items[i]));
  return true;
}

static bool add_linker_flags(Parser *p, const char *value) {
  Strings words = {0};
  if (p->driver == DRIVER_NVCC)
    words = split_words(p, value);
  else
    strings_add(p->arena, &words, value);
  for (size_t i = 0; i < words.count; i++) {
    add_item(p, ITEM_FLAG, "-Xlinker");
    add_item(p, ITEM_FLAG, words.items[i]);
  }
  return true;
}

static bool add_run_arguments(Parser *p, const char *value) {
  flags_split(p->arena, &p->call->run_arguments, value, ",");
  return true;
}

static bool set_standard(Parser *p, const char *value) {
  if (!pattern_matches("c++?? gnu++?? c[0-9]? gnu[0-9]?", value))
    return refuse_value(p, value, "a standard such as c++17");
  p->call->standard = value;
  return true;
}

static void add_host_flag(Parser *p, const char *flag) {
  if (!strcmp(flag, "-shared"))
    p->call->is_shared = true;
  else if (pattern_matches("-Wl,* -l?* -L?*", flag))
    add_item(p, ITEM_FLAG, flag);
  else if (pattern_matches("-[DUI]?* -isystem?*", flag))
    strings_add(p->arena, &p->call->source_flags, flag);
  else if (pattern_matches("-std=*++*", flag))
    p->call->standard = flag + strlen("-std=");
  else
    strings_add(p->arena, &p->call->host_flags, flag);
}

static bool add_host_flags(Parser *p, const char *value) {
  Strings words = split_words(p, value);
  for (size_t i = 0; i < words.count; i++) {
    const char *word = words.items[i];
    if (i + 1 < words.count && pattern_matches("-[DUILl] -isystem", word))
      word = arena_format(p->arena, "%s%s", word, words.items[++i]);
    // The commas of -Wl,-rpath,DIR have parted it too.
    if (!strcmp(word, "-Wl"))
      while (i + 1 < words.count) word = arena_format(p->arena, "%s,%s", word, words.items[++i]);
    add_host_flag(p, word);
  }
  return true;
}

static bool pass_to_host(Parser *p, const char *value) {
  add_host_flag(p, value ? arena_format(p->arena, "%s=%s", p->name, value) : p->name);
  return true;
}

static bool set_optimization(Parser *p, const char *value) {
  if (!pattern_matches("[0-9sgz] fast", value)) return refuse_value(p, value, "a level, as in -O2");
  add_host_flag(p, arena_format(p->arena, "-O%s", value));
  return true;
}

static bool set_default_stream(Parser *p, const char *value) {
  if (!strcmp(value, "per-thread")) define(p, "CUDA_API_PER_THREAD_DEFAULT_STREAM=1");
  return pattern_matches("legacy null per-thread", value) ||
         refuse_value(p, value, "legacy or per-thread");
}

static bool check_boolean(Parser *p, const char *value) {
  return pattern_matches("true false 1 0", value) || refuse_value(p, value, "true or false");
}

static bool set_flushing(Parser *p, const char *value) {
  p->call->flushes_denormals = pattern_matches("true 1", value);
  return check_boolean(p, value);
}

static bool set_fusing(Parser *p, const char *value) {
  p->call->never_fuses = pattern_matches("false 0", value);
  return check_boolean(p, value);
}

static bool set_contraction(Parser *p, const char *value) {
  p->call->never_fuses = !strcmp(value, "off");
  return true;
}

static bool set_runtime(Parser *p, const char *value) {
  p->call->has_no_runtime = !strcmp(value, "none");
  return pattern_matches("none shared static hybrid", value) ||
         refuse_value(p, value, "none, shared or static");
}

static bool check_number(Parser *p, const char *value) {
  return !value[strspn(value, "0123456789")] ||
         diag_error(p->diag, "unknown option '%s'", p->argument);
}

static bool check_machine(Parser *p, const char *value) {
  return (value && !strcmp(value, "64")) ||
         diag_error(p->diag, "only 64-bit programs can be built; remove %s", p->argument);
}

static bool note_target(Parser *p, const char *value) {
  const char *amd = strstr(value, "gfx");
  if (amd && !p->call->amd_target)
    p->call->amd_target = arena_string(p->arena, amd, strcspn(amd, ",:; "));
  return amd ||
         pattern_matches("*sm_[0-9]* *compute_[0-9]* *lto_[0-9]* native all all-major *spirv",
                         value) ||
         diag_error(p->diag, "'%s' is no GPU architecture; one is sm_80, or gfx90a", value);
}

static bool note_assembler_flags(Parser *p, const char *value) {
  Strings words = split_words(p, value);
  for (size_t i = 0; i < words.count; i++)
    p->call->wants_resource_usage |= pattern_matches("-v --verbose", words.items[i]);
  return true;
}

// To nvcc, -Werror has a value. To clang it has none.
static bool skip_warning_kinds(Parser *p, const char *value) {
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
#define FLAG(names_, form_, action) {.names = names_, .form = form_, action},
static const Flag flags[] = {
#include "toolchain/standin/flags.def"
};

// The flag that has this whole name, with one dash or two.
static const Flag *find_named(const char *name, size_t length) {
  if (name[1] == '-') name++, length--;
  for (const Flag *flag = flags; flag < flags + COUNT_OF(flags); flag++) {
    for (const char *known = flag->names; *known; known += *known == ' ') {
      size_t known_length = strcspn(known, " ");
      if (known_length == length && !strncmp(known, name, length)) return flag;
      known += known_length;
    }
  }
  return NULL;
}

static const Flag *find_joined(const char *argument, const char **value) {
  for (const Flag *flag = flags; flag < flags + COUNT_OF(flags); flag++) {
    size_t length = strcspn(flag->names, " ");
    *value =
        flag->form == JOINED && !strncmp(flag->names, argument, length) ? argument + length : 0;
    if (*value) return flag;
  }
  return NULL;
}

static bool apply(Parser *p, const Flag *flag, const char *value) {
  p->name = arena_string(p->arena, flag->names, strcspn(flag->names, " "));
  bool is_bare_level = !strcmp(p->argument, "-O") && !(*p->next && isdigit(**p->next & 0x7f));
  if (is_bare_level) value = "1";
  if (flag->form == BARE && value) return diag_error(p->diag, "%s takes no value", p->name);
  if (flag->form >= VALUE && !value && *p->next) value = *p->next++;
  // An empty variable of a Makefile leaves "-Xcompiler=", which asks for nothing.
  if (flag->form >= VALUE && (!value || (!*value && flag->string)))
    return diag_error(p->diag, "%s needs a value", p->argument);
  stop_at(p, flag->phase);
  if (flag->macro) define(p, flag->macro);
  if (flag->boolean) *(bool *)((char *)p->call + flag->boolean) = true;
  if (flag->string) *(const char **)((char *)p->call + flag->string) = value;
  return !flag->handler || flag->handler(p, value);
}

static bool parse_flag(Parser *p) {
  // nvcc wants these after -Xcompiler, but their meaning is plain without.
  static const char HOST_FLAGS[] =
      "-W?* -fopenmp* -fPI[CE] -fpi[ce] -pthread -pedantic* -g[0-3] -ggdb* -march=* -mtune=* "
      "-msse* -mavx* -rdynamic -ffast-math -fno-strict-aliasing -funroll-loops -fsanitize=*";
  const char *argument = p->argument, *value = strchr(argument, '=');
  const Flag *flag = find_named(argument, strcspn(argument, "="));
  if (flag) return apply(p, flag, value ? value + 1 : NULL);
  // To nvcc, -openmp is a mistake and not the name of an output.
  bool may_join = p->driver == DRIVER_HIPCC || argument[1] != 'o';
  if (may_join && (flag = find_joined(argument, &value))) return apply(p, flag, value);
  if (!pattern_matches(HOST_FLAGS, argument)) strings_add(p->arena, &p->unknown, argument);
  add_host_flag(p, argument);
  return true;
}

static bool add_input(Parser *p, const char *path) {
  static const struct {
    const char *extensions;
    ItemKind by_driver[2];
  } kinds[] = {{".[cC][uU] .[hH][iI][pP]", {ITEM_GPU_SOURCE, ITEM_GPU_SOURCE}},
               {".cpp .CPP .cc .cxx .c++ .C", {ITEM_CXX_SOURCE, ITEM_GPU_SOURCE}},
               {".c", {ITEM_C_SOURCE, ITEM_C_SOURCE}}};
  bool is_linked = pattern_matches("*.o *.obj *.a *.lib *.so *.so.[0-9]*", path);
  ItemKind kind = p->has_language && !is_linked ? p->language : ITEM_FILE;
  for (size_t i = 0; i < COUNT_OF(kinds) && kind == ITEM_FILE; i++)
    if (pattern_matches(kinds[i].extensions, path_extension(path)))
      kind = kinds[i].by_driver[p->driver];
  // Makefiles pass $^, with its headers.
  if (kind != ITEM_FILE || !pattern_matches("*.[hH] *.hh *.hpp *.HPP *.cuh *.CUH", path))
    add_item(p, kind, path);
  return strcmp(path, "-") != 0 ||
         diag_error(p->diag, "a source cannot come from standard input; name a file");
}

static bool parse_all(Parser *p, const char *const *arguments) {
  const char *const *outer = p->next;
  bool parsed = true;
  for (p->next = arguments; parsed && *p->next;) {
    const char *argument = p->argument = *p->next++;
    if (argument[0] == '@')
      parsed = read_options_file(p, argument + 1);
    else if (argument[0] == '-' && argument[1])
      parsed = parse_flag(p);
    else if (argument[0])
      parsed = add_input(p, argument);
  }
  p->next = outer;
  return parsed;
}

static bool check_unknown(Parser *p) {
  static const char CLANGS_FAMILIES[] = "-[fmg]?* -pie -no-pie -static* -s -pipe -Q* -nostd*";
  for (const char **flag = p->unknown.items; flag && *flag && !p->forwards_unknown; flag++) {
    if (p->driver == DRIVER_HIPCC && pattern_matches(CLANGS_FAMILIES, *flag)) continue;
    Strings names = {0};
    for (size_t i = 0; i < COUNT_OF(flags); i++) flags_split(p->arena, &names, flags[i].names, "");
    const char *name = *flag + ((*flag)[1] == '-');
    const char *meant = suggest_name(arena_string(p->arena, name, strcspn(name, "=")), names.items);
    if (meant) return diag_error(p->diag, "unknown option '%s'; did you mean %s?", *flag, meant);
    return diag_error(p->diag, "unknown option '%s'%s", *flag,
                      p->driver == DRIVER_NVCC
                          ? "; if it is for the host's compiler, put it after -Xcompiler"
                          : "");
  }
  return true;
}

// nvcc's -x holds for every source, and clang's only for those after it.
static void apply_language(Parser *p) {
  VEC_FOR_EACH (item, &p->items)
    if (p->driver == DRIVER_NVCC && p->has_language && item->kind < ITEM_FILE)
      item->kind = p->language;
}

bool flags_parse(Arena *arena, Driver driver, const char *const *arguments, OptionsReader *read,
                 CompilerCall *call, Diag *diag) {
  *call = (CompilerCall){0};
  Parser p = {.arena = arena, .driver = driver, .read = read, .call = call, .diag = diag};
  bool parsed = parse_all(&p, arguments) && check_unknown(&p);
  apply_language(&p);
  call->item_count = p.items.count;
  if (p.items.count) call->items = arena_copy(arena, p.items.items, p.items.count * sizeof(Item));
  VEC_FREE(&p.items);
  return parsed;
}
