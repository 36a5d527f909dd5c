// The helpers that the edits name are in include/warplab/repairs.h.
#include "tool/toolchain/repair_rules.h"

#include <ctype.h>
#include <stdbool.h>
#include <string.h>

#include "base/alloc.h"
#include "base/pattern.h"
#include "base/strings.h"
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

// Whether the head of a block around the place has a mark such as __global__, or a macro for one.
static bool may_be_device_code(const Complaint *c) {
  const char *head = c->source;
  for (const char *at = c->source; at < c->at; at = characters_skip_piece(at)) {
    bool encloses = *at == '{' && find_outside(at + 1, "}") > c->at;
    if (encloses && pattern_matches("*__device__* *__global__* *[A-Z_][A-Z_]*(*",
                                    arena_string(c->arena, head, (size_t)(at - head))))
      return true;
    if (*at == '{' && !encloses) at = find_outside(at + 1, "}");
    if (strchr("{};", *at)) head = at + 1;
  }
  return false;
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

// extern "C"__global__ void kernel()
static void part_from_linkage(const Complaint *c) {
  if (earlier_in_line(c, "\"C\"_")) insert(c, c->at, " ");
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

// asm("..." :: "r"(a) "l"(b))
static void part_operands(const Complaint *c) {
  const char *before = c->at, *constraint_end = *c->at == '"' ? characters_skip_piece(c->at) : "";
  while (before > c->source && strchr(BLANKS "\r\n\\", before[-1])) before--;
  if (before > c->source && before[-1] == ')' && *skip_blanks(constraint_end) == '(')
    insert(c, c->at, ",");
}

// #pragma unroll before something that is no loop, or after another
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

// extern __shared__ float tile[16]; and the same of anything that is no array
static void drop_extern(const Complaint *c) {
  const char *word = earlier_in_line(c, "extern");
  if (word) blank_out(c, word, strlen("extern"));
}

// __shared__ alignas(16) float tile[16];
static void lead_with_attribute(const Complaint *c) {
  const char *open = *c->at == '[' ? c->at : skip_blanks(c->at + strlen(name_at(c, c->at)));
  const char *close = strchr("([", *open) && *open ? find_outside(open + 1, ")]\n") : "";
  const char *first = c->at;
  for (const char *const *word = STRINGS("__shared__", "__constant__", "__managed__", "__global__",
                                         "__device__", "__host__");
       *word; word++) {
    const char *found = find_before(c, line_start(c), *word);
    if (found && found < first && find_outside(found, ";{") > c->at) first = found;
  }
  if (first == c->at || (*close != ')' && *close != ']')) return;
  if (earlier_in_line(c, "static __") || earlier_in_line(c, "extern __")) return; // as nvcc
  insert(c, first, arena_format(c->arena, "%.*s ", (int)(close + 1 - c->at), c->at));
  replace(c, c->at, (size_t)(close + 1 - c->at), "");
}

// The `const` of a declaration before the place, as in `const float SIDE = 4`; or NULL.
static const char *find_constant(const Complaint *c, const char *types, const char *name) {
  const char *declarator = arena_format(c->arena, " %s", name);
  for (Complaint next = *c; (next.at = find_before(&next, c->source, declarator));) {
    const char *word = earlier_in_line(&next, "const ");
    if (word && *skip_blanks(next.at + strlen(declarator)) == '=' &&
        pattern_matches(types, name_at(c, word + strlen("const "))))
      return word;
  }
  return NULL;
}

// Makes constexpr each floating-point constant that the text up to a `;` rests on.
static void promote_constants(const Complaint *c, const char *text, int depth) {
  static const char LITERAL[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZ_0123456789.ef+-*/() \t";
  for (const char *at = text; depth && *at && *at != ';'; at++) {
    if (!is_name_letter(*at) || isdigit((unsigned char)*at) ||
        (at > text && is_name_letter(at[-1])))
      continue;
    const char *real = find_constant(c, "float double", name_at(c, at));
    const char *word = real ? real : find_constant(c, "int unsigned size_t", name_at(c, at));
    const char *value = word ? strchr(word, '=') + 1 : NULL;
    if (real && value[strspn(value, LITERAL)] == ';')
      replace(c, real, strlen("const"), "constexpr");
    if (value) promote_constants(c, value, depth - 1);
  }
}

// const float SIDE = 4; and then int tile[int(SIDE * SIDE)];
static void make_constexpr(const Complaint *c) {
  enum { MOST_STEPS = 3 };
  promote_constants(c, c->at, MOST_STEPS);
}

// The same in a template's argument.
static void make_constexpr_argument(const Complaint *c) {
  if (strstr(c->notes, "invalid explicitly-specified argument")) make_constexpr(c);
}

// return; in a function that has a result
static void return_zero(const Complaint *c) {
  if (text_starts_with(c->at, "return")) insert(c, c->at + strlen("return"), " {}");
}

// __shared__ Vector points[16]; in a function, where nvcc runs no constructor
static void skip_constructors(const Complaint *c) {
  const char *shared = earlier_in_line(c, "__shared__"), *name = name_at(c, c->at);
  const char *after = skip_dimensions(c->at + strlen(name)), *end = find_outside(after, ";");
  bool is_in_function = shared && (shared > line_start(c) || may_be_device_code(c));
  if (!is_in_function || (*after != ',' && *after != ';') || !*end) return;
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

// A declaration that lacks the __device__ of its definition.
static void mark_declaration(const Complaint *c) {
  bool is_member = strstr(c->error, "does not match any declaration in");
  const char *definition = arena_string(c->arena, c->notes, strcspn(c->notes, "\n"));
  if ((is_member || strstr(c->error, "cannot overload __host__ function")) &&
      strstr(definition, "__device__") && !earlier_in_line(c, "__device__") &&
      *find_outside(c->at, ";{") == ';')
    insert(c, c->at, "__host__ __device__ ");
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
  if (*close && may_be_device_code(c)) insert(c, close + 1, "(unsigned long)");
}

// case 0: int x = 1; case 1:
static void assign_after_declaring(const Complaint *c) {
  const char *name = name_at(c, c->at), *equals = skip_blanks(c->at + strlen(name));
  if (*name && *equals == '=' && *find_outside(equals, ",;") == ';' &&
      !earlier_in_line(c, "const") && !earlier_in_line(c, "auto") && !earlier_in_line(c, "&") &&
      may_be_device_code(c))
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

static void find_reference_type(const Complaint *c) { insert(c, c->at, "__warplab_"); }

// No-break spaces, as in code from a PDF or a web page. Every byte becomes a space, so that columns
// stay those of the file.
static void blank_odd_spaces(const Complaint *c) {
  if (c->edits->count) return; // one complaint has the whole file done
  for (const char *at = c->source; *at; at = characters_skip_piece(at))
    if (utf8_odd_space(at)) blank_out(c, at, utf8_odd_space(at));
}

typedef struct {
  const char *message;
  void (*repair)(const Complaint *c);
  const char *warning; // NULL if today's nvcc has none
} Rule;

#define ODD_SPACE                                                                                  \
  "this file has no-break spaces, as code from a web page or a PDF does, and nvcc refuses "        \
  "them\nhelp: replace them with plain spaces"
#define UNEQUAL_MARKS                                                                              \
  "this function's declaration and definition differ in __host__ and __device__\nhelp: write the " \
  "same on both"

#define OLD_REFERENCE                                                                              \
  "CUDA 12 removed texture and surface references\nhelp: create an object with "                   \
  "cudaCreateTextureObject or cudaCreateSurfaceObject, and pass it to the kernel"

static const Rule FOR_BOTH[] = {
    {"no template named 'texture'", find_reference_type, OLD_REFERENCE},
    {"no template named 'surface'", find_reference_type, OLD_REFERENCE},
    {"treating Unicode character as whitespace", blank_odd_spaces, ODD_SPACE},
    {"expected \"FILENAME\" or <FILENAME>", blank_odd_spaces, ODD_SPACE},
    {"invalid preprocessing directive", blank_odd_spaces, ODD_SPACE},
    {"macro name must be an identifier", blank_odd_spaces, ODD_SPACE},
    {"source file is not valid UTF-8", blank_odd_spaces, ODD_SPACE},
    {0}};

static const Rule FOR_CUDA[] = {
    {"expected expression", join_chevrons, NULL},
    {"expected expression", name_launch_dimensions, NULL},
    {"string literal with user-defined suffix", part_from_linkage, NULL},
    {"invalid % escape in inline assembly", escape_registers, NULL},
    {"expected ')'", part_operands, NULL},
    {"are not allowed on non-static local variables", drop_device, NULL},
    {"an attribute list cannot appear here", lead_with_attribute, NULL},
    {"attribute cannot be applied to types", lead_with_attribute, NULL},
    {"cannot use variable-length arrays", make_constexpr, NULL},
    {"variable length array declaration", make_constexpr, NULL},
    {"constant expression", make_constexpr, NULL},
    {"no matching function for call to", make_constexpr_argument, NULL},
    {"should return a value", return_zero, "this `return` lacks the function's result"},
    {"cannot overload __host__ __device__ function", repeat_both_sides, NULL},
    {"variable-sized object may not be initialized", clear_after_declaring, NULL},
    {"to follow '#pragma unroll'", drop_unroll,
     "the #pragma unroll before this has no effect, since no loop follows it"},
    {"duplicate directives '#pragma unroll", drop_unroll, NULL},
    {"cannot be 'extern'", drop_extern,
     "`extern` has no effect here, so this is static shared memory\nhelp: only an array without a "
     "length, as in `extern __shared__ float tile[]`, gets the bytes that a launch asks for"},
    {"initialization is not supported for __shared__", skip_constructors,
     "no constructor runs for a __shared__ variable, so it starts with arbitrary values"},
    {"does not match any declaration in", repeat_device, UNEQUAL_MARKS},
    {"no function template matches function template specialization", repeat_device, UNEQUAL_MARKS},
    {"member declaration nearly matches", mark_declaration, UNEQUAL_MARKS},
    {"previous declaration is here", mark_declaration, UNEQUAL_MARKS},
    {"' in __host__ __device__ function", compile_only_if_called,
     "this __host__ __device__ function calls host code, so no kernel can call it"},
    {"cast from pointer to smaller type", cast_in_two_steps,
     "this cast loses the pointer's upper half\nhelp: cast to uintptr_t or size_t"},
    {"jump bypasses variable initialization", assign_after_declaring,
     "a `case` or a `goto` jumps past this variable's initializer\nhelp: put braces around the "
     "lines that use it"},
    {"arithmetic on a pointer to void", count_bytes,
     "arithmetic on a void * counts bytes, and is not standard C++\nhelp: cast it to char *"},
    {"for all declarations", return_int, "main has no return type\nhelp: write `int main`"},
    {"missing 'typename' prior to dependent type name", say_typename,
     "today's nvcc refuses this type without `typename` before it"},
    {"use of undeclared identifier", find_old_name, NULL}, // its new name has the warning
    {0}};

static const char *apply(const Complaint *c, const Rule *rule) {
  const char *warning = NULL;
  for (; rule->message; rule++) {
    size_t before = c->edits->count;
    if (strstr(c->message, rule->message)) rule->repair(c);
    // NVIDIA's own advice on a shared cuda::barrier is to turn this warning off.
    bool is_turned_off =
        rule->repair == skip_constructors && strstr(c->source, "static_var_with_dynamic_init");
    if (c->edits->count > before && !is_turned_off) warning = rule->warning;
  }
  return warning;
}

const char *repair_rules_apply(const Complaint *complaint) {
  const char *warning = apply(complaint, FOR_BOTH);
  return warning || complaint->is_hip ? warning : apply(complaint, FOR_CUDA);
}
