// The C++ runtime's demangler gives a whole declaration; this file cuts the name out of it.
#include "base/demangle.h"

#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

// NOLINTNEXTLINE(bugprone-reserved-identifier): the name is fixed by the C++ ABI.
char *__cxa_demangle(const char *symbol, char *buffer, size_t *length, int *status);

static void erase_all(char *text, const char *unwanted) {
  size_t length = strlen(unwanted);
  for (char *found; (found = strstr(text, unwanted));)
    memmove(found, found + length, strlen(found + length) + 1);
}

// NULL unless the symbol is mangled. Without the test of its prefix, "f" would be "float".
static char *declaration_of(Arena *arena, const char *symbol) {
  if (strncmp(symbol, "_Z", 2) != 0) return NULL;
  int status = 0;
  char *plain = __cxa_demangle(symbol, NULL, NULL, &status);
  // Clang adds "_$_1" or "$1" to tell apart variables that have one name.
  const char *suffix = strchr(symbol, '$');
  if (!plain && suffix) {
    size_t length = (size_t)(suffix - symbol) - (suffix[-1] == '_');
    plain = __cxa_demangle(arena_string(arena, symbol, length), NULL, NULL, &status);
  }
  if (!plain) return NULL;
  char *declaration = arena_string(arena, plain, strlen(plain));
  free(plain);
  erase_all(declaration, "(anonymous namespace)::");
  return declaration;
}

static int nesting_change(char c) { return strchr("(<[{", c) ? 1 : strchr(")>]}", c) ? -1 : 0; }

// Where the bracket that closes at `close` opens, counting parentheses only.
static char *matching_parenthesis(const char *start, char *close) {
  int depth = 0;
  for (; close > start; close--) {
    depth += (*close == ')') - (*close == '(');
    if (depth == 0) break;
  }
  return close;
}

// A template's return type ends at the last blank outside all brackets. An operator's name can hold
// blanks and lone brackets, so the search ends there.
static char *skip_return_type(char *text) {
  char *name = text;
  int depth = 0;
  for (char *next = text; *next && (depth > 0 || strncmp(next, "operator", 8) != 0); next++) {
    depth += nesting_change(*next);
    if (depth <= 0 && *next == ' ') name = next + 1;
  }
  return name;
}

const char *demangle_function(Arena *arena, const char *symbol) {
  char *declaration = declaration_of(arena, symbol);
  if (!declaration) return arena_string(arena, symbol, strlen(symbol));
  char *close = strrchr(declaration, ')');
  if (close) *matching_parenthesis(declaration, close) = '\0';
  return skip_return_type(declaration);
}

const char *demangle_variable(Arena *arena, const char *symbol) {
  char *declaration = declaration_of(arena, symbol);
  if (!declaration) return arena_string(arena, symbol, strlen(symbol));
  bool is_local = symbol[2] == 'Z';
  char *colon = strrchr(declaration, ':');
  return is_local && colon ? colon + 1 : declaration;
}
