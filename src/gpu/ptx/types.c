// The facts about each PTX type, from the table in module.h.
#include "gpu/ptx/module.h"

static const struct {
  const char *name;
  unsigned bits;
  char class;
} types[] = {{"", 0, '\0'},
#define TYPE(enumerator, spelling, bits, class) {#spelling, bits, class},
             PTX_TYPES(TYPE)
#undef TYPE
};

const char *ptx_type_name(PtxType type) { return types[type].name; }
unsigned ptx_type_bits(PtxType type) { return types[type].bits; }
char ptx_type_class(PtxType type) { return types[type].class; }
