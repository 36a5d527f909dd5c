// Looks rows of the instruction table up.
#include "gpu/ir/ops.h"

#include <pthread.h>
#include <stdio.h>

#include "base/map.h"

static const OpRow rows[] = {
    {0},
#define ROW(name, type, R, A, B, C, D, flow, expression)                                           \
  {#name,                                                                                          \
   #type,                                                                                          \
   WIDTH_OF_##R,                                                                                   \
   {WIDTH_OF_##A, WIDTH_OF_##B, WIDTH_OF_##C, WIDTH_OF_##D},                                       \
   FLOW_##flow},
#include "gpu/ir/ops.def"
};

const OpRow *op_row(Op op) { return &rows[op]; }

const char *op_name(Op op) {
  static const char *const names[OP_COUNT] = {"none",
#define ROW(name, type, ...) #name "." #type,
#include "gpu/ir/ops.def"
                                              "load",
                                              "store",
                                              "atomic",
                                              "matrix",
#define SPECIAL(enumerator, name) #name,
                                              SPECIAL_OPS(SPECIAL)
#undef SPECIAL
  };
  return names[op];
}

typedef struct {
  char text[32];
} RowKey;

static RowKey key_of(const char *name, const char *type) {
  RowKey key;
  snprintf(key.text, sizeof key.text, "%s.%s", name, type);
  return key;
}

static Map by_name;

static void index_rows(void) {
  for (Op op = OP_NONE + 1; op_is_lanewise(op); op++)
    map_put_name(&by_name, op_name(op), (void *)&rows[op]);
}

Op op_find(const char *name, PtxType type) {
  static pthread_once_t indexed = PTHREAD_ONCE_INIT;
  pthread_once(&indexed, index_rows);
  if (type == PTX_NO_TYPE) return OP_NONE;
  const char *spelling = ptx_type_name(type);
  const OpRow *row = map_get_name(&by_name, key_of(name, spelling).text);
  if (!row && strchr("sb", ptx_type_class(type))) {
    char as_unsigned[8];
    snprintf(as_unsigned, sizeof as_unsigned, "u%s", spelling + 1);
    row = map_get_name(&by_name, key_of(name, as_unsigned).text);
  }
  return row ? (Op)(row - rows) : OP_NONE;
}

bool op_divides_by_inverse(Op op, Op *inverting, Op *by_inverse) {
  switch (op) {
  case OP_div_u32: *by_inverse = OP_div_by_u32; break;
  case OP_div_s32: *by_inverse = OP_div_by_s32; break;
  case OP_rem_u32: *by_inverse = OP_rem_by_u32; break;
  case OP_rem_s32: *by_inverse = OP_rem_by_s32; break;
  default: return false;
  }
  *inverting = op == OP_div_u32 || op == OP_rem_u32 ? OP_inverse_u32 : OP_inverse_s32;
  return true;
}
