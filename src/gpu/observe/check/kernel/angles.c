// Angles that are far too large for the fast sine and cosine, to a warning for each line.
#include <math.h>

#include "gpu/observe/check/kernel/failures.h"

static void report(Inspection *inspection, const FailureSighting *far) {
  union {
    uint32_t bits;
    float size;
  } angle = {(uint32_t)far->a};
  Finding finding = start_finding(inspection, FINDING_FAST_MATH_RANGE, far->seen.count);
  finding.message = "a fast sine or cosine gets an angle far outside its range";
  add_location(&finding, far->where,
               SAY(inspection, "%s has %.3g radians, where the result is off by up to %.1g",
                   say_thread(inspection, &far->seen.actor), (double)angle.size,
                   fmin(ldexp(angle.size, -23), 2)));
  add_note(&finding, "`__sinf`, `__cosf` and `__tanf` are accurate only from -pi to pi, and "
                     "--use_fast_math puts them in the place of `sinf`, `cosf` and `tanf`");
  finding.help = "take whole turns off the angle first, in integers or doubles; or use the precise "
                 "function, without --use_fast_math";
  channel_finding(&finding);
}

void report_far_angles(Inspection *inspection) {
  const FailureSighting *last = NULL;
  VEC_FOR_EACH (far, &inspection->seen.failures)
    if (far->check->kind == CHECK_ANGLE && !(last && is_same_line(last->where, far->where)))
      report(inspection, last = far);
}
