// Broken rules of wmma, mma.sync and ldmatrix, to findings.
#include <inttypes.h>

#include "gpu/observe/check/kernel/words.h"

typedef struct MatrixSighting {
  Sighting seen;
  MatrixMisuse misuse;
} MatrixSighting;

static void on_matrix_misuse(void *self, const MatrixMisuse *misuse) {
  Inspection *inspection = self;
  MatrixSighting *found = NULL;
  VEC_FOR_EACH (known, &inspection->seen.matrices) {
    if (known->misuse.rule == misuse->rule && known->seen.actor.site == misuse->actor.site)
      found = known;
  }
  if (!found) {
    VEC_PUSH(&inspection->seen.matrices, (MatrixSighting){0});
    found = &VEC_LAST(&inspection->seen.matrices);
  }
  if (sighting_add(&found->seen, &misuse->actor)) found->misuse = *misuse;
}

void matrices_explain_partial_warp(Finding *finding) {
  finding->kind = FINDING_WARP_MASK;
  finding->message = "only part of a warp takes part in a matrix operation";
  finding->help = "all 32 lanes must make the call together: give a block a multiple of 32 "
                  "threads, and let any `if` or `return` before the call depend on the warp, "
                  "never on the thread";
}

static const char *describe_address(Inspection *inspection, const MatrixMisuse *misuse,
                                    Finding *finding) {
  finding->message = "a matrix tile does not start at a multiple of 32 bytes";
  finding->help = SAY(inspection,
                      "start each tile at a multiple of %u elements, in an array that is aligned "
                      "too, as with `__align__(32)`; pad the matrix if need be",
                      32 / misuse->element_bytes);
  if (misuse->rule == MATRIX_FULL_ALIGNMENT) {
    finding->kind = FINDING_TILE_ALIGNMENT;
    add_note(finding, "CUDA requires 32 bytes, though a card may make do with 16");
  }
  return SAY(inspection, "passes an address %" PRIu64 " bytes past such a multiple", misuse->value);
}

// Returns what the thread does.
static const char *describe(Inspection *inspection, const MatrixMisuse *misuse, Finding *finding) {
  switch (misuse->rule) {
  case MATRIX_WHOLE_WARP:
    matrices_explain_partial_warp(finding);
    return SAY(inspection, "is here with only lanes %s of its warp",
               say_ranges(inspection, &misuse->actor.lanes, 1));
  case MATRIX_SAME_TILE:
    finding->kind = FINDING_WARP_MASK;
    finding->message = "the lanes of a warp name different tiles in one matrix operation";
    finding->help = "a warp handles one tile together: compute the pointer and `ldm` from the "
                    "warp's index, such as `threadIdx.x / 32`, and not from the thread's";
    return "passes another pointer or `ldm` than lane 0 of its warp";
  case MATRIX_STRIDE:
    finding->message = "a matrix's leading dimension is no multiple of 16 bytes";
    finding->help = SAY(inspection, "`ldm` must be a multiple of %u for this type: pad each row",
                        16 / misuse->element_bytes);
    return SAY(inspection, "passes %" PRIu64 " as `ldm`", misuse->value);
  case MATRIX_ROW_ADDRESS:
    finding->message = "a row of a matrix does not start at a multiple of 16 bytes";
    finding->help = "`ldmatrix` and `stmatrix` move rows of 16 bytes: pad rows by a multiple of 8 "
                    "elements";
    return SAY(inspection, "gives an address %" PRIu64 " bytes past such a multiple",
               misuse->value);
  case MATRIX_ADDRESS:
  case MATRIX_FULL_ALIGNMENT: break;
  }
  return describe_address(inspection, misuse, finding);
}

static int by_rule_and_site(const void *left, const void *right) {
  const MatrixMisuse *a = &((const MatrixSighting *)left)->misuse;
  const MatrixMisuse *b = &((const MatrixSighting *)right)->misuse;
  return a->rule != b->rule ? (int)a->rule - (int)b->rule : (int)(a->actor.site - b->actor.site);
}

static void end_launch(void *self, const Launch *launch) {
  Inspection *inspection = self;
  (void)launch;
  if (!inspection->seen.matrices.count) return;
  qsort(inspection->seen.matrices.items, inspection->seen.matrices.count, sizeof(MatrixSighting),
        by_rule_and_site);
  VEC_FOR_EACH (sighting, &inspection->seen.matrices) {
    const Actor *actor = &sighting->seen.actor;
    Finding finding = start_finding(inspection, FINDING_MISALIGNED, sighting->seen.count);
    const char *deed = describe(inspection, &sighting->misuse, &finding);
    add_location(&finding, site_at(inspection, actor->site)->where,
                 SAY(inspection, "%s %s", say_thread(inspection, actor), deed));
    channel_finding(&finding);
  }
}

const Observer matrix_check = {.matrix_misuse = on_matrix_misuse, .end_launch = end_launch};
