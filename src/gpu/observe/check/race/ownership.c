// Finds the forms of the accesses to an allocation, and sorts them into groups that share no byte.
// A group is safe if it only reads, is all atomic, or has addresses that name their thread.
#include "gpu/observe/check/race/ownership.h"

#include "gpu/engine/kernel.h"
#include "gpu/engine/roots.h"
#include "gpu/observe/check/race/reading.h"

typedef VEC(AffineAccess) AffineAccesses;

static bool has_small_factors(const AffineForm *form) {
  enum { MOST_BITS = 56 };
  for (uint32_t i = 0; i < form->term_count; i++)
    if (form->terms[i].factor >> MOST_BITS != -(form->terms[i].factor < 0)) return false;
  return true;
}

// False unless every access from these roots that a thread can come to has a form.
static bool collect(const Ownership *ownership, uint64_t roots, AffineAccesses *accesses) {
  const Kernel *kernel = ownership->launch->kernel;
  for (uint32_t run = 0; run < kernel->graph.runs.count; run++)
    VEC_FOR_EACH (step, &graph_run(&kernel->graph, run)->steps) {
      if (!(roots_of_step(&kernel->roots, step) & roots)) continue;
      AffineAccess access = {.bytes = step->site.bytes,
                             .writes = step->op != OP_LOAD,
                             .is_plain =
                                 step->site.order == ORDER_WEAK || step->site.scope == SCOPE_BLOCK};
      if (!forms_reach(ownership->forms, run, &access.guards)) continue;
      if (!form_of_address(ownership->forms, step, &access.address) ||
          !has_small_factors(&access.address))
        return false;
      access.range = form_range(ownership->forms, &access.address, access.guards);
      if (access.range.highest < access.range.lowest) continue;
      access.range.highest += access.bytes - 1;
      VEC_PUSH(accesses, access);
    }
  return true;
}

static int by_start(const void *left, const void *right) {
  const AffineAccess *a = left, *b = right;
  return (a->range.lowest > b->range.lowest) - (a->range.lowest < b->range.lowest);
}

static bool are_safe(const Forms *forms, AffineAccesses *accesses) {
  if (accesses->count > 1) qsort(accesses->items, accesses->count, sizeof(AffineAccess), by_start);
  const AffineAccess *all = accesses->items;
  for (size_t first = 0, end = 0; first < accesses->count; first = end) {
    bool writes = false, is_plain = false;
    for (Int128 last = all[first].range.highest;
         end < accesses->count && all[end].range.lowest <= last; end++) {
      last = all[end].range.highest > last ? all[end].range.highest : last;
      writes |= all[end].writes;
      is_plain |= all[end].is_plain;
    }
    if (writes && is_plain && !have_one_reading(forms, all + first, end - first)) return false;
  }
  return true;
}

static bool prove(Ownership *ownership, uint64_t roots) {
  VEC_FOR_EACH (known, &ownership->proofs) {
    if (known->roots == roots) return known->holds;
  }
  const Launch *launch = ownership->launch;
  if (!ownership->forms)
    ownership->forms = analyze_forms(&launch->kernel->graph, launch_constants(launch));
  AffineAccesses accesses = {0};
  bool holds = collect(ownership, roots, &accesses) && are_safe(ownership->forms, &accesses);
  VEC_FREE(&accesses);
  VEC_PUSH(&ownership->proofs, (OwnershipProof){roots, holds});
  return holds;
}

bool ownership_allows_race(Ownership *ownership, const Region *region) {
  if (region->kind >= REGION_LOCAL || region->kind == REGION_CONSTANT) return false;
  uint64_t roots = launch_roots_into(ownership->launch, region);
  if (!(roots & ownership->launch->kernel->roots.written) ||
      !(roots & ownership->facts->plain_roots))
    return false;
  pthread_mutex_lock(&ownership->lock);
  bool is_owned = prove(ownership, roots);
  pthread_mutex_unlock(&ownership->lock);
  return !is_owned;
}

Ownership ownership_begin(const Launch *launch, const RaceFacts *facts) {
  return (Ownership){.launch = launch, .facts = facts, .lock = PTHREAD_MUTEX_INITIALIZER};
}

void ownership_end(Ownership *ownership) {
  if (ownership->forms) forms_free(ownership->forms);
  VEC_FREE(&ownership->proofs);
}
