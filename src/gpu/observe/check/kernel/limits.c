// What a card has too little of, to findings: registers for a launch, and a thread's stack.
#include <inttypes.h>

#include "device/occupancy.h"
#include "gpu/engine/kernel.h"
#include "gpu/observe/check/kernel/words.h"

#define ESTIMATE_NOTE                                                                              \
  "only a card's assembler knows the true figure, and NVIDIA's `nvcc -Xptxas -v` prints it"

// The launch would have failed if it surely did not fit.
static void doubt_registers(Inspection *inspection, const Launch *launch) {
  uint32_t registers = launch->kernel->resources.registers;
  uint32_t threads = (uint32_t)dim3_volume(launch->block), blocks = 1;
  if (launch->is_cooperative)
    blocks = (uint32_t)((dim3_volume(launch->grid) - 1) / launch->multiprocessors + 1);
  uint32_t most = occupancy_most_registers(threads, blocks);
  if (registers <= most) return;
  Finding finding = start_finding(inspection, FINDING_API_ERROR, 1);
  finding.only_warns = true;
  finding.message =
      SAY(inspection, "a card may have too few registers to launch `%s`", inspection->kernel->name);
  const char *room = blocks > 1
                         ? SAY(inspection, "%u blocks of %u on each SM leave", blocks, threads)
                         : SAY(inspection, "a block of %u leaves", threads);
  add_launch(inspection, &finding,
             SAY(inspection, "a thread needs about %u, and %s it %u", registers, room, most));
  add_note(&finding, ESTIMATE_NOTE);
  finding.help =
      blocks > 1
          ? "size the grid with cudaOccupancyMaxActiveBlocksPerMultiprocessor"
          : SAY(inspection,
                "use smaller blocks, or mark the kernel `__launch_bounds__(%u)`, which makes "
                "the compiler fit it",
                threads);
  channel_finding(&finding);
}

// A sure overflow takes the place of the doubtful ones that lead up to it.
static void on_fault(void *self, const Fault *fault) {
  Inspection *inspection = self;
  OverflowSighting *overflow = &inspection->seen.overflow;
  if (fault->kind != FAULT_STACK_OVERFLOW || overflow->is_sure > fault->ends_kernel) return;
  if (fault->ends_kernel > overflow->is_sure) *overflow = (OverflowSighting){.is_sure = true};
  if (sighting_add(&overflow->seen, &fault->actor)) overflow->frame_bytes = fault->bytes;
}

static void report_overflow(Inspection *inspection, const OverflowSighting *overflow) {
  uint64_t limit = inspection->launch->stack_bytes;
  uint32_t frame = overflow->frame_bytes,
           own = inspection->launch->kernel->resources.frames->likely;
  Finding finding = start_finding(inspection, FINDING_OUT_OF_BOUNDS, overflow->seen.count);
  finding.only_warns = !overflow->is_sure;
  finding.is_machines_fault = !frame;
  finding.message = overflow->is_sure
                        ? "calls nest so deeply that a thread's stack overflows"
                        : "calls nest so deeply that a thread's stack may overflow on a card";
  add_location(
      &finding, site_at(inspection, overflow->seen.actor.site)->where,
      SAY(inspection, "%s makes one call too many", say_thread(inspection, &overflow->seen.actor)));
  if (frame && own > limit / 4)
    add_note(&finding, SAY(inspection, "the kernel's own variables take about %u bytes", own));
  add_note(&finding, frame ? SAY(inspection,
                                 "the stack holds %" PRIu64
                                 " bytes and such a call takes about %u, so about %" PRIu64 " fit",
                                 limit, frame, limit > own ? (limit - own) / frame : 0)
                           : "the virtual GPU has no more memory for the threads' stacks");
  add_note(&finding, overflow->is_sure
                         ? "this ended the kernel, and every later call fails, as on a card"
                         : ESTIMATE_NOTE);
  finding.help = "check that the recursion ends; then turn it into a loop, or call "
                 "`cudaDeviceSetLimit(cudaLimitStackSize, bytes)` before the launch";
  channel_finding(&finding);
}

static void end_launch(void *self, const Launch *launch) {
  Inspection *inspection = self;
  doubt_registers(inspection, launch);
  if (inspection->seen.overflow.seen.count) report_overflow(inspection, &inspection->seen.overflow);
}

const Observer limit_check = {.fault = on_fault, .end_launch = end_launch};
