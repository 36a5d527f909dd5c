// Code that expects another width of warp, to a finding for each line: an error where it goes wrong
// on this device, and a warning where it would on one of 64 lanes.
#include <inttypes.h>

#include "gpu/observe/check/kernel/failures.h"

static const char *describe(Inspection *inspection, const FailureSighting *bad, Finding *finding) {
  const char *thread = say_thread(inspection, &bad->seen.actor);
  bool is_wrong = finding->kind == FINDING_WARP_WIDTH;
  switch (bad->check->kind) {
  case CHECK_BALLOT:
    finding->message = "a mask with a bit for each of up to 64 lanes is cut to 32 bits";
    finding->help = "keep it in an `unsigned long long`, count with `__popcll` and `__ffsll`, and "
                    "write `warpSize` wherever 32 stands for the number of lanes";
    return is_wrong ? SAY(inspection, "%s has %s, and loses lanes 32 to 63", thread,
                          say_mask(inspection, (LaneMask)bad->a))
                    : "lanes 32 to 63 would be lost here";
  case CHECK_LANE_BIT:
    finding->message = "a lane's bit is made by shifting a number of 32 bits";
    finding->help = "shift a number of 64 bits, as in `1ull << lane`";
    return is_wrong
               ? SAY(inspection, "%s shifts by %" PRId64 ", which is undefined", thread, bad->a)
               : "the shift would be undefined in lanes 32 to 63";
  case CHECK_SHUFFLE_WIDTH:
    finding->message = "a shuffle is wider than the warp";
    finding->help = "use `warpSize` for the width and for the distances; code that needs 64 lanes "
                    "runs as HIP with `--device mi300x`";
    return SAY(inspection, "%s asks for a width of %" PRId64 ", and there are %" PRId64 " lanes",
               thread, bad->a, bad->b);
  default:
    finding->message = "the mask 0xffffffff names only 32 lanes";
    finding->help = "write `~0ull` for all lanes";
    return "lanes 32 to 63 would be left out here";
  }
}

static void report(Inspection *inspection, const FailureSighting *bad) {
  CheckKind kind = bad->check->kind;
  bool is_wrong =
      kind == CHECK_SHUFFLE_WIDTH || (uint64_t)bad->a > (kind == CHECK_BALLOT ? UINT32_MAX : 31);
  Finding finding = start_finding(inspection, is_wrong ? FINDING_WARP_WIDTH : FINDING_NOT_PORTABLE,
                                  is_wrong ? bad->seen.count : 1);
  add_location(&finding, bad->where, describe(inspection, bad, &finding));
  if (kind != CHECK_SHUFFLE_WIDTH)
    add_note(&finding, WARP_SIZE > 32
                           ? "this device has 64 lanes in a wavefront, where NVIDIA's have 32"
                           : "this device has 32 lanes, but AMD's Instinct cards have 64");
  channel_finding(&finding);
}

void report_widths(Inspection *inspection) {
  const FailureSighting *last = NULL;
  VEC_FOR_EACH (bad, &inspection->seen.failures)
    if (bad->check->kind >= CHECK_BALLOT && !(last && is_same_line(last->where, bad->where)))
      report(inspection, last = bad);
}
