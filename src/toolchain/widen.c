#include "toolchain/widen.h"

#include <ctype.h>
#include <stdbool.h>
#include <stdlib.h>

#include "base/alloc.h"
#include "base/map.h"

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
  Arena arena;
  Map metadata; // "!35" to the text after "!35 = !{"
  Text *out;
  unsigned values_made;
} Widener;

typedef struct {
  const char *value;
  unsigned long alignment;
  bool is_typed; // "i8*" before clang 15, and "ptr" since
} Pointer;

typedef struct {
  Pointer to, from; // `from.value` is NULL when zeros are stored
  unsigned long bytes;
  const char *debug; // ", !dbg !12", or ""
} Copy;

static bool skip(const char **text, const char *prefix) {
  bool found = !strncmp(*text, prefix, strlen(prefix));
  if (found) *text += strlen(prefix);
  return found;
}

static size_t node_length(const char *node) { return 1 + strspn(node + 1, "0123456789"); }

static void index_metadata(Widener *widener, const char *ir) {
  for (const char *line = ir; (line = strstr(line, "\n!"));) {
    size_t length = node_length(++line);
    const char *body = line + length;
    if (skip(&body, " = !{")) *map_slot(&widener->metadata, line, length) = (void *)body;
  }
}

// pointer = ("i8*" | "ptr") ["align" N] value ", ", where a constant value has commas in brackets
static bool parse_pointer(Widener *widener, const char **text, Pointer *pointer) {
  pointer->is_typed = skip(text, "i8* ");
  if ((!pointer->is_typed && !skip(text, "ptr ")) || !skip(text, "align ")) return false;
  char *start;
  pointer->alignment = strtoul(*text, &start, 10);
  const char *end = ++start;
  for (int depth = 0; *end && (depth || *end != ','); end++) {
    if (*end == '"' && !(end = strchr(end + 1, '"'))) return false;
    depth += (strchr("([{", *end) != NULL) - (strchr(")]}", *end) != NULL);
  }
  pointer->value = arena_string(&widener->arena, start, (size_t)(end - start));
  *text = end;
  return skip(text, ", ");
}

// copy = "call void @llvm.mem" ("cpy..(" pointer pointer | "set..(" pointer "i8 0, ")
//        "i64" N ", i1 false)" attachments
static bool parse_copy(Widener *widener, const char *line, Copy *copy) {
  bool is_set = skip(&line, "  call void @llvm.memset.");
  if (!is_set && !skip(&line, "  call void @llvm.memcpy.")) return false;
  line += strcspn(line, "(");
  if (!skip(&line, "(") || !parse_pointer(widener, &line, &copy->to)) return false;
  if (is_set ? !skip(&line, "i8 0, ") : !parse_pointer(widener, &line, &copy->from)) return false;
  if (!skip(&line, "i64 ") || !isdigit((unsigned char)*line)) return false;
  copy->bytes = strtoul(line, (char **)&line, 10);
  const char *debug = strstr(line, ", !dbg !");
  copy->debug = debug ? arena_string(&widener->arena, debug, 1 + strcspn(debug + 1, ",")) : "";
  return skip(&line, ", i1 false)");
}

// tag = "!{" outer type ", " accessed type ...; type = "!{" parent ", " size ", " mangled name ...
static const Shape *named_shape(Widener *widener, const char *line) {
  const char *node = strstr(line, ", !tbaa !");
  if (!node) return NULL;
  node += strlen(", !tbaa ");
  const char *tag = map_get(&widener->metadata, node, node_length(node));
  size_t length = tag ? node_length(tag) : 0;
  // The two types differ for a member, which a packed struct may misalign.
  if (!tag || strncmp(tag, tag + length + strlen(", "), length + 1) != 0) return NULL;
  const char *type = map_get(&widener->metadata, tag, length);
  const char *name = type ? type + strcspn(type, "\"\n") : "";
  if (!skip(&name, "\"_ZTS")) return NULL;
  name += strspn(name, "0123456789");
  for (size_t i = 0; i < COUNT_OF(shapes); i++) {
    const char *rest = name;
    if (skip(&rest, shapes[i].name) && *rest == '"') return &shapes[i];
  }
  return NULL;
}

// Emits what computes a piece's address, and returns that as a typed operand.
static const char *emit_address(Widener *widener, const Pointer *base, const Shape *shape,
                                unsigned long offset, const char *debug) {
  unsigned id = widener->values_made++;
  text_format(widener->out, "  %%wide.byte%u = getelementptr inbounds i8, %s %s, i64 %lu%s\n", id,
              base->is_typed ? "i8*" : "ptr", base->value, offset, debug);
  if (!base->is_typed) return arena_format(&widener->arena, "ptr %%wide.byte%u", id);
  text_format(widener->out, "  %%wide.cast%u = bitcast i8* %%wide.byte%u to %s*%s\n", id, id,
              shape->piece, debug);
  return arena_format(&widener->arena, "%s* %%wide.cast%u", shape->piece, id);
}

static unsigned long piece_alignment(const Pointer *pointer, const Shape *shape) {
  bool is_trusted = shape != &any_aligned_struct || pointer->alignment > shape->bytes;
  return is_trusted ? shape->bytes : pointer->alignment;
}

static void emit_copy(Widener *widener, const Copy *copy, const Shape *shape) {
  size_t count = copy->bytes / shape->bytes;
  const char **values = ARENA_NEW(&widener->arena, const char *, count);
  for (size_t i = 0; i < count && copy->from.value; i++) {
    const char *from = emit_address(widener, &copy->from, shape, i * shape->bytes, copy->debug);
    values[i] = arena_format(&widener->arena, "%%wide.value%u", widener->values_made++);
    text_format(widener->out, "  %s = load %s, %s, align %lu%s\n", values[i], shape->piece, from,
                piece_alignment(&copy->from, shape), copy->debug);
  }
  for (size_t i = 0; i < count; i++) {
    const char *to = emit_address(widener, &copy->to, shape, i * shape->bytes, copy->debug);
    text_format(widener->out, "  store %s %s, %s, align %lu%s\n", shape->piece,
                values[i] ? values[i] : "zeroinitializer", to, piece_alignment(&copy->to, shape),
                copy->debug);
  }
}

static bool widen_line(Widener *widener, const char *line) {
  Copy copy = {0};
  if (!parse_copy(widener, line, &copy)) return false;
  const Shape *shape = named_shape(widener, line);
  if (!shape && (copy.to.alignment >= WIDEST_BYTES || copy.from.alignment >= WIDEST_BYTES))
    shape = &any_aligned_struct;
  if (!shape || copy.bytes % shape->bytes || copy.bytes > LARGEST_COPY_BYTES) return false;
  emit_copy(widener, &copy, shape);
  return true;
}

// A local array that is used as vectors must really have the alignment now claimed for it.
static char *align_array(Widener *widener, char *line) {
  char *alignment = strstr(line, " = alloca [") ? strstr(line, ", align ") : NULL, *rest;
  if (!alignment || strtoul(alignment + strlen(", align "), &rest, 10) >= WIDEST_BYTES) return line;
  return arena_format(&widener->arena, "%.*s, align %d%s", (int)(alignment - line), line,
                      WIDEST_BYTES, rest);
}

static void drop_type_tags(char *instruction) {
  for (char *tag; (tag = strstr(instruction, ", !tbaa"));) {
    const char *rest = tag + 1 + strcspn(tag + 1, ",");
    memmove(tag, rest, strlen(rest) + 1);
  }
}

void widen_copies(const char *ir, Text *out) {
  Widener widener = {.out = out};
  index_metadata(&widener, ir);
  while (*ir) {
    size_t length = strcspn(ir, "\n");
    char *line = arena_string(&widener.arena, ir, length);
    ir += length + (ir[length] == '\n');
    if (widen_line(&widener, line)) continue;
    if (*line == ' ') {
      line = align_array(&widener, line);
      drop_type_tags(line);
    }
    text_append(out, line, strlen(line));
    text_append(out, "\n", 1);
  }
  map_free(&widener.metadata);
  arena_free(&widener.arena);
}
