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
      AffineAccess access = {.site = step->number,
                             .bytes = step->site.bytes,
                             .writes = step->op != OP_LOAD,
                             .is_plain = !step->site.is_atomic || step->site.scope == SCOPE_BLOCK};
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

// Marks its sites if it is safe.
static bool judge(const Forms *forms, const AffineAccess *group, size_t count, bool *is_safe) {
  bool writes = false, is_plain = false;
  for (const AffineAccess *access = group; access < group + count; access++) {
    writes |= access->writes;
    is_plain |= access->is_plain;
  }
  if (writes && is_plain && !have_one_reading(forms, group, count)) return false;
  for (size_t i = 0; i < count; i++) is_safe[group[i].site] = true;
  return true;
}

static bool may_conflict(const Forms *forms, const AffineAccess *a, const AffineAccess *b) {
  return (a->writes || b->writes) && (a->is_plain || b->is_plain) &&
         !have_no_common_byte(forms, a, b);
}

// Accesses whose ranges overlap may still keep to different fields of a struct, or columns of a
// matrix. This gathers those that may conflict with the first, or with each other, and goes on.
static bool judge_apart(const Forms *forms, AffineAccess *group, size_t count, bool *is_safe) {
  enum { MOST_ACCESSES = 64 };
  if (count > MOST_ACCESSES) return false;
  bool holds = true;
  for (size_t first = 0, end = 1; first < count; first = end++) {
    for (size_t member = first; member < end; member++)
      for (size_t other = end; other < count; other++) {
        if (!may_conflict(forms, &group[member], &group[other])) continue;
        AffineAccess joining = group[other];
        group[other] = group[end];
        group[end++] = joining;
      }
    holds &= end - first < count && judge(forms, group + first, end - first, is_safe);
  }
  return holds;
}

static bool are_safe(const Forms *forms, AffineAccess *all, size_t count, bool *is_safe) {
  if (count > 1) qsort(all, count, sizeof *all, by_start);
  bool holds = true;
  for (size_t first = 0, end = 0; first < count; first = end) {
    for (Int128 last = all[first].range.highest; end < count && all[end].range.lowest <= last;
         end++)
      last = all[end].range.highest > last ? all[end].range.highest : last;
    holds &= judge(forms, all + first, end - first, is_safe) ||
             judge_apart(forms, all + first, end - first, is_safe);
  }
  return holds;
}

// As with `is_marked[edges[e]] = 1`, whatever the addresses.
static bool only_stores_one_value(const Kernel *kernel, uint64_t roots) {
  const Step *first = NULL;
  FOR_EACH_STEP (step, &kernel->graph) {
    if (!(roots_of_step(&kernel->roots, step) & roots)) continue;
    if (!first) first = step;
    if (step->op != OP_STORE || step->detail.access.elements != 1 ||
        step->site.bytes != first->site.bytes || step->in[ACCESS_DATA] != first->in[ACCESS_DATA] ||
        kernel->varies[step->in[ACCESS_DATA]])
      return false;
  }
  return true;
}

static OwnershipProof prove(Ownership *ownership, uint64_t roots) {
  VEC_FOR_EACH (known, &ownership->proofs) {
    if (known->roots == roots) return *known;
  }
  const Launch *launch = ownership->launch;
  if (!ownership->forms)
    ownership->forms = analyze_forms(&launch->kernel->graph, launch_constants(launch));
  AffineAccesses accesses = {0};
  OwnershipProof proof = {roots, only_stores_one_value(launch->kernel, roots), NULL};
  if (!proof.holds && collect(ownership, roots, &accesses)) {
    proof.is_safe = alloc_zeroed(kernel_info(launch->kernel)->site_count, sizeof(bool));
    proof.holds = are_safe(ownership->forms, accesses.items, accesses.count, proof.is_safe);
  }
  VEC_FREE(&accesses);
  VEC_PUSH(&ownership->proofs, proof);
  return proof;
}

bool ownership_allows_race(Ownership *ownership, uint32_t site, const Region *region) {
  if (region->kind >= REGION_LOCAL || region->kind == REGION_CONSTANT) return false;
  const Kernel *kernel = ownership->launch->kernel;
  uint64_t roots = launch_roots_into(ownership->launch, region);
  if (!(roots & kernel->roots.written) || !(roots & ownership->facts->plain_roots)) return false;
  pthread_mutex_lock(&ownership->lock);
  OwnershipProof proof = prove(ownership, roots);
  pthread_mutex_unlock(&ownership->lock);
  return !proof.holds && !(ownership->facts->has_signals && proof.is_safe && proof.is_safe[site]);
}

static bool step_allows_race(Ownership *ownership, const Step *step) {
  const Launch *launch = ownership->launch;
  const Graph *graph = &launch->kernel->graph;
  if (step->detail.access.may_be_shared &&
      (graph->shared.count > 1 || graph->uses_dynamic_shared) &&
      !ownership->facts->sites[step->number].alone_in_shared)
    return true;
  LaunchConstants constants = launch_constants(launch);
  uint64_t roots = roots_of_step(&launch->kernel->roots, step), address;
  if (roots & UNKNOWN_ROOT) return true;
  for (; roots; roots &= roots - 1) {
    if (!launch_constant(&constants, launch->kernel->roots.presets[__builtin_ctzll(roots)],
                         &address))
      return true;
    const Region *region = memory_nearest(launch->memory, address);
    if (region && ownership_allows_race(ownership, step->number, region)) return true;
  }
  return false;
}

bool ownership_allows_any_race(Ownership *ownership) {
  FOR_EACH_STEP (step, &ownership->launch->kernel->graph)
    if (op_is_access(step->op) && step_allows_race(ownership, step)) return true;
  return false;
}

Ownership ownership_begin(const Launch *launch, const RaceFacts *facts) {
  return (Ownership){.launch = launch, .facts = facts, .lock = PTHREAD_MUTEX_INITIALIZER};
}

void ownership_end(Ownership *ownership) {
  if (ownership->forms) forms_free(ownership->forms);
  VEC_FOR_EACH (proof, &ownership->proofs) free(proof->is_safe);
  VEC_FREE(&ownership->proofs);
}
