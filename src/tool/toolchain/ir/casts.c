// Makes `*(int *)(bytes + n)` one access of an int. Newer clangs give it the alignment of the char
// array, and so split it into bytes. nvcc believes the cast, and a card faults if the address is
// misaligned.
#include "base/alloc.h"
#include "tool/toolchain/ir/rules.h"

static const struct {
  const char *type;
  char bytes;
} SCALARS[] = {{" i16", '2'}, {" i32", '4'}, {" float", '4'}, {" i64", '8'}, {" double", '8'}};

// "%7" for a line that moves a char pointer, else NULL.
static const char *moved_pointer(Arena *arena, const char *line) {
  const char *found = strstr(line, " = getelementptr inbounds i8, ptr");
  if (!found) found = strstr(line, " = getelementptr inbounds nuw i8, ptr");
  line += strspn(line, " ");
  return found ? arena_string(arena, line, (size_t)(found - line)) : NULL;
}

// The user's own accesses have a !tbaa, unlike those that pass arguments.
char *ir_believe_casts(Ir *ir, char *line) {
  const char *pointer = moved_pointer(ir->arena, ir->previous);
  if (!pointer || !strstr(line, "!tbaa") || strchr(line, '<')) return line;
  const char *alignment = ir_after(line, arena_format(ir->arena, ", ptr %s, align ", pointer));
  if (!alignment || !strchr("12", *alignment) || alignment[1] != ',') return line;
  for (size_t i = 0; i < COUNT_OF(SCALARS); i++) {
    if (!strstr(line, SCALARS[i].type)) continue;
    line[alignment - line] = SCALARS[i].bytes;
    break;
  }
  return line;
}
