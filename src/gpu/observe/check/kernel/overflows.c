// Arithmetic whose result does not fit into an `int`, to a warning for each line.
#include <inttypes.h>

#include "gpu/observe/check/kernel/failures.h"

static void report(Inspection *inspection, const FailureSighting *bad) {
  CheckKind kind = bad->check->kind;
  int64_t meant = kind == CHECK_ADD        ? bad->a + bad->b
                  : kind == CHECK_SUBTRACT ? bad->a - bad->b
                                           : bad->a * bad->b;
  Finding finding = start_finding(inspection, FINDING_INT_OVERFLOW, bad->seen.count);
  finding.message = SAY(inspection, "a %s does not fit into an `int`",
                        kind == CHECK_ADD        ? "sum"
                        : kind == CHECK_SUBTRACT ? "difference"
                                                 : "product");
  add_location(&finding, bad->where,
               SAY(inspection,
                   "%s computes %" PRId64 " %c %" PRId64 ", and gets %" PRId32
                   " instead of %" PRId64,
                   say_thread(inspection, &bad->seen.actor), bad->a, "+-*"[kind - CHECK_ADD],
                   bad -> b, (int32_t)meant, meant));
  add_note(&finding, "arithmetic on two `int`s is done in `int`, whatever its result is stored in");
  finding.help = kind == CHECK_MULTIPLY
                     ? "widen an operand first, as in `(long long)a * b`; if it is meant to wrap, "
                       "use `unsigned`"
                     : "keep the total in a `long long`, or widen an operand first; if it is meant "
                       "to wrap, use `unsigned`";
  channel_finding(&finding);
}

// A product that wraps makes the sums around it wrap too, so it is the one to name.
void report_overflows(Inspection *inspection) {
  const FailureSighting *chosen = NULL;
  VEC_FOR_EACH (bad, &inspection->seen.failures) {
    if (bad->check->kind < CHECK_ADD || bad->check->kind > CHECK_MULTIPLY) continue;
    bool is_new = !chosen || !is_same_line(chosen->where, bad->where);
    if (chosen && is_new) report(inspection, chosen);
    if (is_new || bad->check->kind > chosen->check->kind) chosen = bad;
  }
  if (chosen) report(inspection, chosen);
}
