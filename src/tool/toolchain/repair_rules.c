// The helpers that the edits name are in include/warplab/repairs.h.
#include "tool/toolchain/repair_rules.h"

#include <ctype.h>
#include <stdbool.h>
#include <string.h>

#include "base/alloc.h"
#include "base/text.h"
#include "base/utf8.h"
#include "tool/toolchain/characters.h"

#define BLANKS " \t"

static void replace(const Complaint *c, const char *at, size_t length, const char *with) {
  VEC_PUSH(c->edits, (Edit){at, length, with});
}

static void insert(const Complaint *c, const char *at, const char *text) {
  replace(c, at, 0, text);
}

static void blank_out(const Complaint *c, const char *at, size_t length) {
  replace(c, at, length, arena_format(c->arena, "%*s", (int)length, ""));
}

static bool is_name_letter(char letter) { return isalnum((unsigned char)letter) || letter == '_'; }

static const char *skip_blanks(const char *at) { return at + strspn(at, BLANKS); }

static const char *name_at(const Complaint *c, const char *at) {
  size_t length = 0;
  while (is_name_letter(at[length])) length++;
  return arena_string(c->arena, at, length);
}

static const char *line_start(const Complaint *c) {
  const char *at = c->at;
  while (at > c->source && at[-1] != '\n') at--;
  return at;
}

// The last place from `first` on, and before the complaint's, where `text` starts; or NULL.
static const char *find_before(const Complaint *c, const char *first, const char *text) {
  for (const char *at = c->at; at > first;)
    if (text_starts_with(--at, text)) return at;
  return NULL;
}

static const char *earlier_in_line(const Complaint *c, const char *text) {
  return find_before(c, line_start(c), text);
}

// The first of `stops` outside brackets, comments and literals, or else the text's end.
static const char *find_outside(const char *at, const char *stops) {
  for (int depth = 0; *at && (depth || !strchr(stops, *at)); at = characters_skip_piece(at))
    depth += (strchr("([{", *at) != NULL) - (strchr(")]}", *at) != NULL);
  return at;
}

static const char *skip_dimensions(const char *at) {
  while (*(at = skip_blanks(at)) == '[') {
    at = find_outside(at + 1, "]");
    at += *at == ']';
  }
  return at;
}

// The end of three chevrons like the one at `at`, with any blanks between them; or NULL.
static const char *after_chevrons(const char *at) {
  const char *second = skip_blanks(at + 1);
  const char *third = *second == *at ? skip_blanks(second + 1) : "";
  return *third == *at ? third + 1 : NULL;
}

// kernel << <1, 1 >> > (), as Visual Studio formats it
static void join_chevrons(const Complaint *c) {
  const char *declared = NULL; // as in operator<< <T>
  for (const char *at = c->source; *at; at = characters_skip_piece(at)) {
    if (text_starts_with(at, "operator")) declared = skip_blanks(at + strlen("operator"));
    const char *end = at != declared && strchr("<>", *at) ? after_chevrons(at) : NULL;
    if (!end || end == at + 3 || (*at == '>' && end[strspn(end, " \t\r\n\\")] != '(')) continue;
    replace(c, at, (size_t)(end - at),
            arena_format(c->arena, "%-*s", (int)(end - at), *at == '<' ? "<<<" : ">>>"));
  }
}

// kernel<<<{2, 2}, {16, 16}>>>()
static void name_launch_dimensions(const Complaint *c) {
  if (*c->at == '{' && earlier_in_line(c, "<<<")) insert(c, c->at, "dim3");
}

// asm("mov.u32 %0, %laneid;")
static void escape_registers(const Complaint *c) {
  const char *at = *c->at == '%' ? c->at : earlier_in_line(c, "%");
  for (bool is_quoted = true; at && *at && (is_quoted || !strchr(":)", *at)); at++) {
    is_quoted ^= *at == '"';
    if (text_starts_with(at, "%%"))
      at++;
    else if (is_quoted && *at == '%' && isalpha((unsigned char)at[1]))
      insert(c, at, "%");
  }
}

// #pragma unroll before something that is no loop, or with a count of 0
static void drop_unroll(const Complaint *c) {
  const char *pragma = find_before(c, c->source, "#pragma");
  if (pragma && text_starts_with(skip_blanks(pragma + strlen("#pragma")), "unroll"))
    replace(c, pragma, strlen("#pragma"), "//");
}

// __device__ __shared__ float tile[16];
static void drop_device(const Complaint *c) {
  const char *shared = strstr(line_start(c), "__shared__");
  if (text_starts_with(c->at, "__device__") && shared && shared < find_outside(c->at, ";"))
    blank_out(c, c->at, strlen("__device__"));
}

// extern __shared__ float tile[16];
static void drop_length(const Complaint *c) {
  const char *open = find_outside(c->at, "[;");
  size_t length = *open == '[' ? strcspn(open + 1, "]\n") : 0;
  if (length && open[1 + length] == ']') blank_out(c, open + 1, length);
}

// __shared__ Vector points[16]; in a function, where nvcc runs no constructor
static void skip_constructors(const Complaint *c) {
  const char *shared = earlier_in_line(c, "__shared__"), *name = name_at(c, c->at);
  const char *after = skip_dimensions(c->at + strlen(name)), *end = find_outside(after, ";");
  if (!shared || shared == line_start(c) || (*after != ',' && *after != ';') || !*end) return;
  const char *storage = earlier_in_line(c, "static ");
  if (storage) blank_out(c, storage, strlen("static"));
  replace(c, shared, strlen("__shared__"), "typedef   ");
  insert(c, c->at, "__type_of_");
  insert(c, end + 1, arena_format(c->arena, " __WARPLAB_UNCONSTRUCTED(%s);", name));
}

// The start of `Class<T>::~name`, given the place of its last part.
static const char *qualified_start(const Complaint *c) {
  const char *at = c->at, *first = line_start(c);
  while (at - first > 2 && text_starts_with(at - 2, "::")) {
    at -= 2;
    for (int depth = 0; at > first && (depth || at[-1] == '>' || is_name_letter(at[-1])); at--)
      depth += (at[-1] == '>') - (at[-1] == '<');
  }
  return at;
}

// A definition that does not repeat its declaration's __host__ __device__.
static void repeat_both_sides(const Complaint *c) {
  if (!strstr(c->message, "__global__")) insert(c, qualified_start(c), "__host__ __device__ ");
}

// The same for __device__ alone.
static void repeat_device(const Complaint *c) {
  bool is_alike = strstr(c->notes, "note: member declaration nearly matches\n") ||
                  strstr(c->notes, "target attributes do not match");
  if (is_alike && strstr(c->notes, "__device__") && !earlier_in_line(c, "__device__"))
    insert(c, qualified_start(c), "__device__ ");
}

// A __host__ __device__ function that calls host code, and that no kernel calls.
static void compile_only_if_called(const Complaint *c) {
  static const char MARK[] = "__device__ __WARPLAB_IF_CALLED";
  const char *device = find_before(c, c->source, "__device__");
  if (device && !text_starts_with(device, MARK) && strstr(c->message, "reference to __host__") &&
      !strstr(c->notes, "called by"))
    replace(c, device, strlen("__device__"), MARK);
}

// (int)pointer
static void cast_in_two_steps(const Complaint *c) {
  const char *close = *c->at == '(' ? find_outside(c->at + 1, ")") : "";
  if (*close) insert(c, close + 1, "(unsigned long)");
}

// case 0: int x = 1; case 1:
static void assign_after_declaring(const Complaint *c) {
  const char *name = name_at(c, c->at), *equals = skip_blanks(c->at + strlen(name));
  if (*name && *equals == '=' && *find_outside(equals, ",;") == ';' &&
      !earlier_in_line(c, "const") && !earlier_in_line(c, "auto") && !earlier_in_line(c, "&"))
    insert(c, c->at, arena_format(c->arena, "%s; ", name));
}

// bytes + 4, where bytes is a void *
static void count_bytes(const Complaint *c) {
  if (text_starts_with(c->at, "+="))
    insert(c, c->at + 2, " __warplab_bytes() =");
  else if ((*c->at == '+' || *c->at == '-') && c->at[1] != *c->at && c->at[1] != '=')
    insert(c, c->at, "+ __warplab_bytes() ");
}

// int counts[n] = {0};
static void clear_after_declaring(const Complaint *c) {
  const char *name = earlier_in_line(c, "[");
  if (!name) return;
  while (name > c->source && is_name_letter(name[-1])) name--;
  const char *array = name_at(c, name), *equals = skip_dimensions(name + strlen(array));
  size_t length = strspn(equals, "={0.f}" BLANKS);
  if (*array && *equals == '=' && equals[length] == ';')
    replace(c, equals, length, arena_format(c->arena, "; memset(%s, 0, sizeof %s)", array, array));
}

// main() { ... }
static void return_int(const Complaint *c) {
  if (strcmp(name_at(c, c->at), "main") == 0) insert(c, c->at, "int ");
}

// std::vector<T>::iterator i;
static void say_typename(const Complaint *c) {
  if (is_name_letter(*c->at) && !earlier_in_line(c, "typename ")) insert(c, c->at, "typename ");
}

// saturate(x). Programs may use these names for their own ends, so no header declares them openly.
static void find_old_name(const Complaint *c) {
  static const char *const names[] = {
      "saturate",  "float_as_int", "int_as_float", "float_as_uint", "uint_as_float",
      "float2int", "float2uint",   "int2float",    "uint2float",    "syncthreads"};
  for (size_t i = 0; i < COUNT_OF(names); i++)
    if (strcmp(name_at(c, c->at), names[i]) == 0 && *skip_blanks(c->at + strlen(names[i])) == '(')
      insert(c, c->at, "__warplab_old::");
}

// No-break spaces, as in code from a PDF or a web page. Every byte becomes a space, so that columns
// stay those of the file.
static void blank_odd_spaces(const Complaint *c) {
  for (const char *at = c->source; *at; at = characters_skip_piece(at))
    if (utf8_odd_space(at)) blank_out(c, at, utf8_odd_space(at));
}

static const struct {
  const char *message;
  void (*repair)(const Complaint *c);
} RULES[] = {
    {"treating Unicode character as whitespace", blank_odd_spaces},
    {"expected \"FILENAME\" or <FILENAME>", blank_odd_spaces},
    {"invalid preprocessing directive", blank_odd_spaces},
    {"macro name must be an identifier", blank_odd_spaces},
    {"source file is not valid UTF-8", blank_odd_spaces},
    {"expected expression", join_chevrons},
    {"expected expression", name_launch_dimensions},
    {"invalid % escape in inline assembly", escape_registers},
    {"to follow '#pragma unroll'", drop_unroll},
    {"invalid value '0'; must be positive", drop_unroll},
    {"are not allowed on non-static local variables", drop_device},
    {"cannot be 'extern'", drop_length},
    {"initialization is not supported for __shared__", skip_constructors},
    {"cannot overload __host__ __device__ function", repeat_both_sides},
    {"does not match any declaration in", repeat_device},
    {"no function template matches function template specialization", repeat_device},
    {"' in __host__ __device__ function", compile_only_if_called},
    {"cast from pointer to smaller type", cast_in_two_steps},
    {"jump bypasses variable initialization", assign_after_declaring},
    {"arithmetic on a pointer to void", count_bytes},
    {"variable-sized object may not be initialized", clear_after_declaring},
    {"for all declarations", return_int},
    {"missing 'typename' prior to dependent type name", say_typename},
    {"use of undeclared identifier", find_old_name},
};

void repair_rules_apply(const Complaint *complaint) {
  for (size_t i = 0; i < COUNT_OF(RULES); i++)
    if (strstr(complaint->message, RULES[i].message)) RULES[i].repair(complaint);
}
