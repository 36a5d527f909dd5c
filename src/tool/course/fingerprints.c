#include "tool/course/fingerprints.h"

#include "base/map.h"
#include "base/text.h"
#include "tool/course/tokens.h"

// A token as it is compared.
typedef struct {
  uint64_t hash;     // 0 for a name that the author chose
  size_t since_last; // tokens since that name's last use, or 0
  uint32_t line;
} ComparedToken;

typedef VEC(ComparedToken) Symbols;

static bool is_among(const SourceToken *token, const char *const *words) {
  for (; *words; words++)
    if (**words == *token->text && token_is(token, *words)) return true;
  return false;
}

// What can be added or left out at will.
static bool is_optional(const SourceToken *token) {
  static const char *const words[] = {"{",      "}",      "const",        "constexpr",
                                      "static", "inline", "__restrict__", NULL};
  return is_among(token, words);
}

static bool is_language(const SourceToken *token) {
  static const char *const words[] = {
      "if",       "else",     "for",      "while",   "do",        "switch", "case",   "break",
      "continue", "return",   "sizeof",   "void",    "bool",      "char",   "int",    "long",
      "unsigned", "float",    "double",   "size_t",  "auto",      "struct", "extern", "template",
      "define",   "pragma",   "dim3",     "printf",  "malloc",    "free",   "new",    "delete",
      "blockIdx", "blockDim", "warpSize", "gridDim", "threadIdx", NULL};
  return text_starts_with(token->text, "__") || text_starts_with(token->text, "atomic") ||
         is_among(token, words);
}

// The length of "cuda" or "hip" in a name of the runtime's, or 0.
static size_t runtime_prefix(const SourceToken *token) {
  size_t length = text_starts_with(token->text, "cuda")  ? strlen("cuda")
                  : text_starts_with(token->text, "hip") ? strlen("hip")
                                                         : 0;
  return token->text[length] >= 'A' && token->text[length] <= 'Z' ? length : 0;
}

static uint64_t hash_of(const SourceToken *token, bool is_member) {
  if (token->kind == TOKEN_QUOTED) return hash_bytes(0, "\"", 1);
  if (token->kind == TOKEN_NUMBER) { // 0.f is 0.0f
    double value = strtod(token->text, NULL);
    return hash_bytes(1, &value, sizeof value);
  }
  size_t prefix = runtime_prefix(token);
  bool is_axis = is_member && token->length == 1 && strchr("xyzw", *token->text);
  if (token->kind == TOKEN_WORD && !prefix && !is_axis && !is_language(token)) return 0;
  return hash_bytes(0, token->text + prefix, token->length - prefix);
}

static Symbols read_symbols(const char *text) {
  Tokens tokens = {0};
  Symbols symbols = {0};
  Map last_uses = {0};
  tokens_read(&tokens, text);
  VEC_FOR_EACH (token, &tokens) {
    if (is_optional(token)) continue;
    ComparedToken symbol = {.hash =
                                hash_of(token, token > tokens.items && token_is(token - 1, ".")),
                            .line = token->line};
    if (!symbol.hash) {
      void **last = map_slot(&last_uses, token->text, token->length);
      if (*last) symbol.since_last = symbols.count + 1 - (uintptr_t)*last;
      *last = (void *)(uintptr_t)(symbols.count + 1);
    }
    VEC_PUSH(&symbols, symbol);
  }
  map_free(&last_uses);
  VEC_FREE(&tokens);
  return symbols;
}

// A name counts by how far back in the run it was last used. So `a[i] = b[i]` matches
// `x[j] = y[j]`, but not `x[j] = x[k]`.
void fingerprints_take(Fingerprints *prints, const char *text, size_t run_tokens) {
  Symbols symbols = read_symbols(text);
  uint64_t *codes = alloc_zeroed(run_tokens, sizeof *codes);
  for (size_t start = 0; start + run_tokens <= symbols.count; start++) {
    const ComparedToken *run = symbols.items + start;
    for (size_t i = 0; i < run_tokens; i++)
      codes[i] = run[i].hash + (run[i].since_last <= i ? run[i].since_last : 0);
    VEC_PUSH(prints, (Fingerprint){hash_bytes(0, codes, run_tokens * sizeof *codes), run->line,
                                   run[run_tokens - 1].line});
  }
  free(codes);
  VEC_FREE(&symbols);
}

static int by_hash(const void *left, const void *right) {
  uint64_t a = ((const Fingerprint *)left)->hash, b = ((const Fingerprint *)right)->hash;
  return (a > b) - (a < b);
}

void fingerprints_settle(Fingerprints *prints) {
  if (!prints->count) return;
  qsort(prints->items, prints->count, sizeof(Fingerprint), by_hash);
  size_t kept = 1;
  VEC_FOR_EACH (print, prints) {
    if (print->hash != prints->items[kept - 1].hash) prints->items[kept++] = *print;
  }
  prints->count = kept;
}

bool fingerprints_have(const Fingerprints *set, uint64_t hash) {
  return set->count &&
         bsearch(&(Fingerprint){.hash = hash}, set->items, set->count, sizeof *set->items, by_hash);
}

void fingerprints_subtract(Fingerprints *prints, const Fingerprints *set) {
  size_t kept = 0;
  VEC_FOR_EACH (print, prints) {
    if (!fingerprints_have(set, print->hash)) prints->items[kept++] = *print;
  }
  prints->count = kept;
}

double fingerprints_part_in(const Fingerprints *prints, const Fingerprints *set) {
  size_t found = 0;
  VEC_FOR_EACH (print, prints) found += fingerprints_have(set, print->hash);
  return found ? (double)found / (double)prints->count : 0;
}
