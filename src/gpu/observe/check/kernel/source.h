// What only the user's source can say: the name of an array, and how it is indexed there.
#pragma once
#include "gpu/observe/check/kernel/inspection.h"

typedef struct {
  const char *name;    // "rows" for `rows[i][j]` or `*rows`; NULL if there is no such expression
  unsigned subscripts; // in a row, after the name
  bool has_member;     // as in `points[i].x`
  bool is_address;     // no element is touched: `&a[i]` or `a + i`
} Expression;

// Where the compiler places an access: at its operand, its assignment or its atomic call.
Expression source_access_at(Inspection *inspection, SourceLoc where);
// Where it places a test of bounds: at the start of the subscript, or at an operator.
Expression source_subscript_at(Inspection *inspection, SourceLoc where);

bool source_line_has_name(Inspection *inspection, SourceLoc where, const char *name);

// These look at the lines above a place, and give the place itself if they find nothing.
// The `for` or `while` that a statement is in. Its loop may have been unrolled.
SourceLoc source_loop_around(Inspection *inspection, SourceLoc where);
// The declaration of an `extern` array.
SourceLoc source_extern_before(Inspection *inspection, SourceLoc where, const char *name);
