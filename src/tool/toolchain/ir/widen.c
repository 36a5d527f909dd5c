// Makes a copy of a vector one access each way, as nvcc does.
//
// Clang copies a struct with memcpy, which ends up as loads and stores of at most 8 bytes. The PTX
// no longer shows the alignment, and the optimizer splits a copy of which one field is changed, so
// the copies are rewritten before it runs.
#include <ctype.h>
#include <stdlib.h>

#include "base/alloc.h"
#include "tool/toolchain/ir/rules.h"

enum { WIDEST_BYTES = 16, LARGEST_COPY_BYTES = 512 };

typedef struct {
  const char *name;  // of CUDA's vector type
  const char *piece; // the IR type that one access moves
  unsigned long bytes;
} Shape;

// When a pointer into a declared array is cast, as in `*(float4 *)&tile[i]`, clang states the
// array's alignment, and nvcc assumes the type's. So these types are known by name.
static const Shape shapes[] = {{"float4", "<4 x float>", 16},
                               {"int4", "<4 x i32>", 16},
                               {"uint4", "<4 x i32>", 16},
                               {"double2", "<2 x double>", 16},
                               {"double4", "<2 x double>", 16},
                               {"long2", "<2 x i64>", 16},
                               {"ulong2", "<2 x i64>", 16},
                               {"long4", "<2 x i64>", 16},
                               {"ulong4", "<2 x i64>", 16},
                               {"longlong2", "<2 x i64>", 16},
                               {"ulonglong2", "<2 x i64>", 16},
                               {"longlong4", "<2 x i64>", 16},
                               {"ulonglong4", "<2 x i64>", 16},
                               {"float2", "<2 x float>", 8},
                               {"int2", "<2 x i32>", 8},
                               {"uint2", "<2 x i32>", 8},
                               {"short4", "<4 x i16>", 8},
                               {"ushort4", "<4 x i16>", 8},
                               {"short2", "i32", 4},
                               {"ushort2", "i32", 4},
                               {"char4", "i32", 4},
                               {"uchar4", "i32", 4}};
static const Shape any_aligned_struct = {"", "<4 x i32>", WIDEST_BYTES};

typedef struct {
  const char *value;
  unsigned long alignment;
  bool is_typed; // "i8*" before clang 15, and "ptr" since
} Pointer;

typedef struct {
  Pointer to, from; // `from.value` is NULL when zeros are stored
  unsigned long bytes;
  const char *debug; // ", !dbg !12", or ""
  const Shape *shape;
  Text out;
} Copy;

static bool skip(const char **text, const char *prefix) {
  bool found = text_starts_with(*text, prefix);
  if (found) *text += strlen(prefix);
  return found;
}

// pointer = ("i8*" | "ptr") ["align" N] value ", ", where a constant value has commas in brackets
static bool parse_pointer(Ir *ir, const char **text, Pointer *pointer) {
  pointer->is_typed = skip(text, "i8* ");
  if ((!pointer->is_typed && !skip(text, "ptr ")) || !skip(text, "align ")) return false;
  char *start;
  pointer->alignment = strtoul(*text, &start, 10);
  const char *end = ir_find_outside(++start, ",");
  pointer->value = arena_string(ir->arena, start, (size_t)(end - start));
  *text = end;
  return skip(text, ", ");
}

// copy = "call void @llvm.mem" ("cpy..(" pointer pointer | "set..(" pointer "i8 0, ")
//        "i64" N ", i1 false)" attachments
static bool parse_copy(Ir *ir, const char *line, Copy *copy) {
  bool is_set = skip(&line, "  call void @llvm.memset.");
  if (!is_set && !skip(&line, "  call void @llvm.memcpy.")) return false;
  line += strcspn(line, "(");
  if (!skip(&line, "(") || !parse_pointer(ir, &line, &copy->to)) return false;
  if (is_set ? !skip(&line, "i8 0, ") : !parse_pointer(ir, &line, &copy->from)) return false;
  if (!skip(&line, "i64 ") || !isdigit((unsigned char)*line)) return false;
  copy->bytes = strtoul(line, (char **)&line, 10);
  const char *debug = strstr(line, ", !dbg !");
  copy->debug = debug ? arena_string(ir->arena, debug, 1 + strcspn(debug + 1, ",")) : "";
  return skip(&line, ", i1 false)");
}

// tag = "!{" outer type ", " accessed type ...; type = "!{" parent ", " size ", " mangled name ...
static const Shape *named_shape(Ir *ir, const char *line) {
  const char *tag = ir_node(ir, ir_after(line, ", !tbaa "));
  const char *type = ir_node(ir, ir_after(tag, "!{"));
  const char *name = ir_after(type, "\"_ZTS");
  // The two types differ for a member, which a packed struct may misalign.
  if (!name || type != ir_node(ir, ir_after(tag, ", "))) return NULL;
  name += strspn(name, "0123456789");
  for (size_t i = 0; i < COUNT_OF(shapes); i++) {
    const char *rest = name;
    if (skip(&rest, shapes[i].name) && *rest == '"') return &shapes[i];
  }
  return NULL;
}

// Emits what computes a piece's address, and returns that as a typed operand.
static const char *emit_address(Ir *ir, Copy *copy, const Pointer *base, size_t piece) {
  const char *type = copy->shape->piece;
  unsigned id = ir->values_made++;
  text_format(&copy->out, "  %%wide.byte%u = getelementptr inbounds i8, %s %s, i64 %lu%s\n", id,
              base->is_typed ? "i8*" : "ptr", base->value, piece * copy->shape->bytes, copy->debug);
  if (!base->is_typed) return arena_format(ir->arena, "ptr %%wide.byte%u", id);
  text_format(&copy->out, "  %%wide.cast%u = bitcast i8* %%wide.byte%u to %s*%s\n", id, id, type,
              copy->debug);
  return arena_format(ir->arena, "%s* %%wide.cast%u", type, id);
}

static unsigned long piece_alignment(const Pointer *pointer, const Shape *shape) {
  bool is_trusted = shape != &any_aligned_struct || pointer->alignment > shape->bytes;
  return is_trusted ? shape->bytes : pointer->alignment;
}

static void emit_copy(Ir *ir, Copy *copy) {
  const Shape *shape = copy->shape;
  size_t count = copy->bytes / shape->bytes;
  const char **values = ARENA_NEW(ir->arena, const char *, count);
  for (size_t i = 0; i < count && copy->from.value; i++) {
    const char *from = emit_address(ir, copy, &copy->from, i);
    values[i] = arena_format(ir->arena, "%%wide.value%u", ir->values_made++);
    text_format(&copy->out, "  %s = load %s, %s, align %lu%s\n", values[i], shape->piece, from,
                piece_alignment(&copy->from, shape), copy->debug);
  }
  for (size_t i = 0; i < count; i++) {
    const char *to = emit_address(ir, copy, &copy->to, i);
    text_format(&copy->out, "  store %s %s, %s, align %lu%s\n", shape->piece,
                values[i] ? values[i] : "zeroinitializer", to, piece_alignment(&copy->to, shape),
                copy->debug);
  }
}

char *ir_widen_copy(Ir *ir, char *line) {
  Copy copy = {0};
  if (!parse_copy(ir, line, &copy)) return line;
  copy.shape = named_shape(ir, line);
  if (!copy.shape && (copy.to.alignment >= WIDEST_BYTES || copy.from.alignment >= WIDEST_BYTES))
    copy.shape = &any_aligned_struct;
  if (!copy.shape || copy.bytes % copy.shape->bytes || copy.bytes > LARGEST_COPY_BYTES) return line;
  emit_copy(ir, &copy);
  return text_move(ir->arena, &copy.out);
}

// A local array that is used as vectors must really have the alignment now claimed for it.
char *ir_align_array(Ir *ir, char *line) {
  const char *alignment = *line == ' ' ? ir_after(ir_after(line, " = alloca ["), ", align ") : NULL;
  char *rest;
  if (!alignment || strtoul(alignment, &rest, 10) >= WIDEST_BYTES) return line;
  return arena_format(ir->arena, "%.*s%d%s", (int)(alignment - line), line, WIDEST_BYTES, rest);
}
