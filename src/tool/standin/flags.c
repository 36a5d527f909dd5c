// How flags, their values, inputs and options files are told apart.
#include "tool/standin/flags.h"

#include <ctype.h>
#include <string.h>

#include "base/pattern.h"
#include "base/suggest.h"
#include "base/text.h"
#include "tool/standin/flags_table.h"
#include "tool/toolchain/file_names.h"

// Options files may name each other.
enum { MOST_OPTIONS_FILES = 64 };

// The flag that has this whole name, with one dash or two.
static const Flag *find_named(const char *name, size_t length) {
  if (name[1] == '-') name++, length--;
  for (const Flag *flag = flag_table; flag < flag_table + flag_count; flag++) {
    for (const char *known = flag->names; *known; known += *known == ' ') {
      size_t known_length = strcspn(known, " ");
      if (known_length == length && !strncmp(known, name, length)) return flag;
      known += known_length;
    }
  }
  return NULL;
}

static const Flag *find_joined(const char *argument, const char **value) {
  for (const Flag *flag = flag_table; flag < flag_table + flag_count; flag++) {
    size_t length = strcspn(flag->names, " ");
    *value =
        flag->form == JOINED && !strncmp(flag->names, argument, length) ? argument + length : 0;
    if (*value) return flag;
  }
  return NULL;
}

static bool apply(FlagParser *p, const Flag *flag, const char *value) {
  p->name = arena_string(p->arena, flag->names, strcspn(flag->names, " "));
  bool is_bare_level = !strcmp(p->argument, "-O") && !(*p->next && isdigit(**p->next & 0x7f));
  if (is_bare_level) value = "1";
  if (flag->form == BARE && value) return diag_error(p->diag, "%s takes no value", p->name);
  if (flag->form >= VALUE && !value && *p->next) value = *p->next++;
  // An empty variable of a Makefile leaves "-Xcompiler=", which asks for nothing.
  if (flag->form >= VALUE && (!value || (!*value && flag->string)))
    return diag_error(p->diag, "%s needs a value", p->argument);
  if (flag->phase > p->call->phase) p->call->phase = flag->phase;
  if (flag->macro)
    strings_add(p->arena, &p->call->source_flags, arena_format(p->arena, "-D%s", flag->macro));
  if (flag->boolean) *(bool *)((char *)p->call + flag->boolean) = true;
  if (flag->string) *(const char **)((char *)p->call + flag->string) = value;
  return !flag->handler || flag->handler(p, value);
}

static bool parse_flag(FlagParser *p) {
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
  parser_add_host_flag(p, argument);
  return true;
}

static ItemKind kind_by_name(Driver driver, const char *path) {
  if (pattern_matches_any_case(GPU_SOURCE_NAMES, path)) return ITEM_GPU_SOURCE;
  if (pattern_matches("*.c", path)) return ITEM_C_SOURCE; // to these compilers, .C is C++
  if (!pattern_matches_any_case(HOST_SOURCE_NAMES, path)) return ITEM_FILE;
  return driver == DRIVER_NVCC ? ITEM_CXX_SOURCE : ITEM_GPU_SOURCE;
}

static bool add_input(FlagParser *p, const char *path) {
  bool is_linked = pattern_matches("*.o *.obj *.a *.lib *.so *.so.[0-9]*", path);
  ItemKind kind = p->has_language && !is_linked ? p->language : kind_by_name(p->driver, path);
  // Makefiles pass $^, with its headers.
  if (kind != ITEM_FILE || !pattern_matches_any_case(HEADER_NAMES, path))
    parser_add_item(p, kind, path);
  return strcmp(path, "-") != 0 ||
         diag_error(p->diag, "a source cannot come from standard input; name a file");
}

static bool parse_all(FlagParser *p, const char *const *arguments) {
  const char *const *outer = p->next;
  bool parsed = true;
  for (p->next = arguments; parsed && *p->next;) {
    const char *argument = p->argument = *p->next++;
    if (argument[0] == '@')
      parsed = parser_read_options_file(p, argument + 1);
    else if (argument[0] == '-' && argument[1])
      parsed = parse_flag(p);
    else if (argument[0])
      parsed = add_input(p, argument);
  }
  p->next = outer;
  return parsed;
}

bool parser_read_options_file(FlagParser *p, const char *path) {
  if (++p->files_read > MOST_OPTIONS_FILES)
    return diag_error(p->diag, "too many options files; does %s name itself?", path);
  const char *text = p->read(p->arena, path, NULL, p->diag);
  if (!text) return false;
  text += text_bom_length(text);
  if (text_starts_with(text, "\xff\xfe") || text_starts_with(text, "\xfe\xff"))
    return diag_error(p->diag, "%s is in UTF-16; save it as UTF-8", path);
  Strings words = {0};
  strings_split_words(p->arena, &words, text, "");
  return !words.count || parse_all(p, words.items);
}

static bool check_unknown(FlagParser *p) {
  static const char CLANGS_FAMILIES[] = "-[fmg]?* -pie -no-pie -static* -s -pipe -Q* -nostd*";
  for (const char **flag = p->unknown.items; flag && *flag && !p->forwards_unknown; flag++) {
    if (p->driver == DRIVER_HIPCC && pattern_matches(CLANGS_FAMILIES, *flag)) continue;
    Strings names = {0};
    for (size_t i = 0; i < flag_count; i++)
      strings_split_words(p->arena, &names, flag_table[i].names, "");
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
static void apply_language(FlagParser *p) {
  VEC_FOR_EACH (item, &p->items)
    if (p->driver == DRIVER_NVCC && p->has_language && item->kind < ITEM_FILE)
      item->kind = p->language;
}

bool flags_parse(Arena *arena, Driver driver, const char *const *arguments, OptionsReader *read,
                 CompilerCall *call, Diag *diag) {
  *call = (CompilerCall){0};
  FlagParser p = {.arena = arena, .driver = driver, .read = read, .call = call, .diag = diag};
  bool parsed = parse_all(&p, arguments) && check_unknown(&p);
  apply_language(&p);
  call->item_count = p.items.count;
  if (p.items.count) call->items = arena_copy(arena, p.items.items, p.items.count * sizeof(Item));
  VEC_FREE(&p.items);
  return parsed;
}
