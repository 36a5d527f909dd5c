#include "tool/course/hidden.h"

#include <ctype.h>
#include <strings.h>

#include "base/file.h"
#include "base/pattern.h"
#include "base/suggest.h"
#include "tool/course/pack_ini.h"

// ---- Words --------------------------------------------------------------------------------------

// "beginHidden_2" has "begin" and "Hidden".
static Strings words_of(Arena *arena, const char *text, size_t length) {
  Strings words = {0};
  for (size_t start = 0, end = 0; start < length; start = end + (end == start)) {
    for (end = start; end < length && isalpha((unsigned char)text[end]); end++)
      if (end > start && isupper((unsigned char)text[end]) && islower((unsigned char)text[end - 1]))
        break;
    if (end > start) strings_add(arena, &words, arena_string(arena, text + start, end - start));
  }
  return words;
}

static bool is_hidden_word(const char *word) {
  // Two slips also lead to plain words.
  return !pattern_matches_any_case("[!hi]* hi[gn]*er index* hide hide[rs] hid", word) &&
         suggest_name(word, STRINGS("hidden"));
}

// In a name these may be a lab's subject, as with a cipher.
static bool is_mark_word(const char *word) {
  return is_hidden_word(word) || pattern_matches_any_case("hide secret", word);
}

static bool is_edge_word(const char *word) {
  return strlen(word) > 2 && suggest_name(word, STRINGS("begin", "end", "start", "stop"));
}

static bool only_says_cases(const Strings *words, size_t from) {
  for (size_t i = from; i < words->count; i++)
    if (!pattern_matches_any_case("case cases test tests check checks input inputs output outputs "
                                  "data file files lines code part section answers",
                                  words->items[i]))
      return false;
  return true;
}

static bool says_hidden(const char *text, size_t length) {
  Arena arena = {0};
  Strings words = words_of(&arena, text, length), others = {0};
  for (size_t i = 0; i < words.count; i++)
    if (!is_hidden_word(words.items[i])) strings_add(&arena, &others, words.items[i]);
  bool says = others.count < words.count && only_says_cases(&others, 0);
  arena_free(&arena);
  return says;
}

bool hidden_is_named(const char *path) {
  for (const char *slash; (slash = strchr(path, '/')); path = slash + 1)
    if (says_hidden(path, (size_t)(slash - path))) return true;
  return says_hidden(path, strcspn(path, "."));
}

// ---- Marks --------------------------------------------------------------------------------------

static bool is_capitals(const char *word) { return !strpbrk(word, "abcdefghijklmnopqrstuvwxyz"); }

static const char *find_comment(const char *line) {
  const char *start = line + strspn(line, " \t"),
             *comment = strchr("#;", *start) || text_starts_with(start, "* ") ? start : NULL;
  for (const char *const *opening = STRINGS("//", "/*", "<!--"); *opening && !comment; opening++)
    comment = strstr(line, *opening);
  return comment;
}

// A comment that opens like a mark, and is in capitals or says nothing else. So one about a
// network's hidden layer is none.
static bool is_like_mark(const char *line) {
  const char *comment = find_comment(line);
  if (!comment) return false;
  Arena arena = {0};
  Strings words = words_of(&arena, comment, strcspn(comment, ":(")), rest = {0};
  for (size_t i = 0; i < words.count; i++)
    if (strcasecmp(words.items[i], "of") != 0) strings_add(&arena, &rest, words.items[i]);
  const char *first = rest.count ? rest.items[0] : "",
             *second = rest.count > 1 ? rest.items[1] : "";
  bool is_pair = (is_edge_word(first) && is_mark_word(second)) ||
                 (is_mark_word(first) && is_edge_word(second));
  bool is_joined =
      strlen(first) > 7 && suggest_name(first, STRINGS("beginhidden", "endhidden", "starthidden"));
  bool is_alone = comment == line + strspn(line, " \t") && is_hidden_word(first) &&
                  is_capitals(first) && only_says_cases(&rest, 1);
  bool is_like =
      is_joined || is_alone ||
      (is_pair && ((is_capitals(first) && is_capitals(second)) || only_says_cases(&rest, 2)));
  arena_free(&arena);
  return is_like;
}

static const char *cut_lines(Arena *arena, const char *path, const char *text, Text *cut,
                             Diag *diag) {
  char *kept = arena_alloc(arena, strlen(text) + 1), *to = kept,
       *rest = arena_format(arena, "%s", text);
  int hidden_from = 0;
  for (int number = 1; rest; number++) {
    const char *line = strsep(&rest, "\n");
    bool begins = strstr(line, "BEGIN HIDDEN"), ends = strstr(line, "END HIDDEN");
    if (begins && hidden_from) break;
    if (ends && !hidden_from)
      return diag_error(diag, "%s:%d: END HIDDEN follows no BEGIN HIDDEN", path, number), NULL;
    if (!begins && !ends && !hidden_from && is_like_mark(line))
      return diag_error(diag,
                        "%s:%d: this looks like a mark, but hides nothing: write BEGIN HIDDEN and "
                        "END HIDDEN around the lines, or reword it",
                        path, number),
             NULL;
    if (hidden_from || begins)
      text_format(cut, "%s\n", line);
    else
      to = stpcpy(stpcpy(to, line), rest ? "\n" : "");
    if (begins || ends) hidden_from = begins ? number : 0;
  }
  if (!hidden_from) return kept;
  return diag_error(diag, "%s:%d: BEGIN HIDDEN has no END HIDDEN", path, hidden_from), NULL;
}

// ---- Files that only hidden lines name ----------------------------------------------------------

static bool is_in_name(char c) { return isalnum((unsigned char)c) || c == '_' || c == '-'; }

static bool mentions(const char *text, const char *name) {
  for (const char *at = text; (at = strstr(at, name)); at++)
    if ((at == text || !is_in_name(at[-1])) && !is_in_name(at[strlen(name)])) return true;
  return false;
}

static void add_case_words(Text *text, const LabCase *one) {
  text_format(text, "%s %s\n", one->expected, one->input ? one->input : "");
  for (size_t i = 0; i < one->arguments.count; i++)
    text_format(text, "%s\n", one->arguments.items[i]);
}

static void drop_unnamed(Arena *arena, const Lab *lab, Files *files, Text *secret) {
  Text open = {0};
  for (size_t i = 0; i < lab->case_count; i++)
    add_case_words(lab->cases[i].is_hidden ? secret : &open, &lab->cases[i]);
  Files others = {0}, kept = {0};
  Diag unread; // which whoever needs the file reports
  files_add_answer(arena, &others, lab, DIALECT_CUDA, lab->starter, &unread);
  for (size_t i = 0; i < others.texts.count; i++) text_format(&open, "%s\n", others.texts.items[i]);
  for (size_t i = 0; i < files->names.count; i++)
    if (files_is_code(files->names.items[i])) text_format(&open, "%s\n", files->texts.items[i]);
  const char *data = path_join(arena, lab->folder, "data");
  for (size_t i = 0; i < files->names.count; i++) {
    const char *name = path_name(files->names.items[i]);
    bool may_go = path_is_inside(files->paths.items[i], data) || pack_is_header(name);
    if (!may_go || !mentions(text_string(secret), name) || mentions(text_string(&open), name))
      files_add_from(arena, &kept, files, i, files->names.items[i]);
  }
  *files = kept;
  text_free(&open);
}

bool hidden_remove(Arena *arena, const Lab *lab, Files *files, Diag *diag) {
  Text secret = {0};
  bool is_sound = true, hides = false;
  for (size_t i = 0; i < files->names.count; i++) {
    const char *name = files->names.items[i], *text = files_text_at(arena, files, i);
    // Data is no place for marks, and its words may be anything.
    if (!text ||
        !(files_is_code(name) || pack_has_extension(name, ".md") || strstr(text, " HIDDEN")))
      continue;
    size_t before = secret.length;
    Diag later;
    text = cut_lines(arena, files->paths.items[i], text, &secret, is_sound ? diag : &later);
    is_sound &= text != NULL;
    if (!text || secret.length == before) continue;
    files->texts.items[i] = text;
    files->lengths[i] = strlen(text);
  }
  for (size_t i = 0; i < lab->case_count; i++) hides |= lab->cases[i].is_hidden;
  if (hides || secret.length) drop_unnamed(arena, lab, files, &secret);
  text_free(&secret);
  return is_sound;
}

// ---- Cases --------------------------------------------------------------------------------------

// An indented line goes on with the key above it, unless it is plainly a key itself.
static bool holds_setting(Arena *arena, const char *value) {
  Strings words = words_of(arena, value, strlen(value));
  size_t count = words.count;
  if (count == 1) return is_hidden_word(value);
  return count > 1 && is_hidden_word(words.items[count - 2]) && !strstr(value, "--") &&
         pattern_matches_any_case("yes true", words.items[count - 1]);
}

// Whether the last mark above that line opens something.
static bool is_behind_mark(Arena *arena, const char *text, int line) {
  Strings lines = {0};
  strings_split(arena, &lines, text, "\n");
  while (--line > 0)
    if (is_like_mark(lines.items[line - 1])) return !strcasestr(lines.items[line - 1], "end");
  return false;
}

bool hidden_check_cases(Arena *arena, const Lab *lab, Diag *diag) {
  const char *path = pack_path(arena, lab->folder, "lab.ini"),
             *text = pack_read_text(arena, path, diag);
  const IniEntry *entry = NULL;
  if (!text || !pack_ini_read(arena, path, &entry, diag)) return false;
  for (const LabCase *one = lab->cases; one && one < lab->cases + lab->case_count; one++) {
    while (entry && entry->line <= one->line) entry = entry->next;
    bool is_meant = hidden_is_named(one->name) || hidden_is_named(one->group) ||
                    hidden_is_named(one->expected) || (one->input && hidden_is_named(one->input)) ||
                    is_behind_mark(arena, text, one->line);
    bool is_settled = false;
    for (; entry && entry->key; entry = entry->next) {
      is_settled |= !strcasecmp(entry->key, "hidden");
      is_meant |= holds_setting(arena, entry->value);
    }
    if (is_meant && !is_settled)
      return diag_error(diag,
                        "%s:%d: [case %s] seems meant to be hidden, but is not: give it a line "
                        "`hidden = yes`, or `hidden = no`",
                        path, one->line, one->name);
  }
  return true;
}
