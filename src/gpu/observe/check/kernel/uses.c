// Uses of undefined values to findings, at the variable, load or shuffle that made the value.
#include <string.h>

#include "gpu/engine/write_off.h"
#include "gpu/observe/check/kernel/failures.h"
#include "gpu/observe/check/kernel/source.h"
#include "gpu/observe/check/wording.h"

typedef struct UseSighting {
  Sighting seen; // of the use
  UseKind use;
  Origin origin;
} UseSighting;

static void on_undefined_use(void *self, const Actor *actor, UseKind use, const Origin *origin) {
  Inspection *inspection = self;
  UseSighting *found = NULL;
  bool is_by_block = write_off_concerns(inspection->launch, origin);
  VEC_FOR_EACH (known, &inspection->seen.uses) {
    if ((!is_by_block || known->seen.actor.block == actor->block) &&
        compare_places(known->origin.where, origin->where) == 0 &&
        known->origin.region.address == origin->region.address)
      found = known;
  }
  if (!found) {
    VEC_PUSH(&inspection->seen.uses, (UseSighting){.origin = *origin});
    found = &VEC_LAST(&inspection->seen.uses);
  }
  if (origin_is_earlier(origin, &found->origin)) found->origin = *origin;
  if (sighting_add(&found->seen, actor)) found->use = use;
}

// A read that races may or may not come first, and one after a dropped store never had a chance.
static bool is_consequence(const Inspection *inspection, const Origin *origin) {
  if (origin->from_shuffle) return waits_found_outsiders(inspection);
  if (origin->variable) return overran_variable(inspection, origin->variable);
  return races_involve(inspection, origin->where, &origin->region) ||
         faults_dropped_store(inspection, &origin->region);
}

static const char *say_origin_thread(Inspection *inspection, const Origin *origin) {
  return say_thread_at(inspection, origin->thread, origin->block_size, origin->block,
                       origin->grid_size);
}

static void describe_shuffle(Inspection *inspection, const Origin *origin, Finding *finding) {
  finding->kind = FINDING_WARP_MASK;
  finding->message = "a value is used that was shuffled from a lane that took no part";
  bool is_named = has_lane(origin->shuffle_mask, origin->source_lane);
  add_location(finding, origin->where,
               SAY(inspection, "%s reads lane %u, which %s", say_origin_thread(inspection, origin),
                   origin->source_lane,
                   is_named ? "has exited or does not exist"
                            : SAY(inspection, "the mask %s leaves out",
                                  say_mask(inspection, origin->shuffle_mask))));
  finding->help =
      SAY(inspection,
          "such a shuffle gives an undefined value: let all %d lanes take part, the spare "
          "ones with a neutral value such as 0, or use the result only where its lane is "
          "present",
          WARP_SIZE);
}

static void describe_load(Inspection *inspection, const UseSighting *sighting, Finding *finding) {
  const Origin *origin = &sighting->origin;
  const Region *region = &origin->region;
  finding->message = SAY(inspection, "%s is read where nothing has been written",
                         say_region(inspection, region, origin->where));
  add_location(finding, origin->where,
               SAY(inspection, "%s reads %s, which has no value yet",
                   say_origin_thread(inspection, origin),
                   say_element(inspection, region, (int64_t)origin->offset,
                               indexed_bytes(inspection, origin->where, origin->element_bytes,
                                             origin->index_scale))));
  if (region->kind == REGION_SHARED)
    finding->help = "shared memory starts out as garbage in every block: have a thread write each "
                    "element that is read (spare threads write a neutral value such as 0), then "
                    "call `__syncthreads()`";
  else if (region->kind == REGION_HEAP)
    finding->help = "`malloc` does not clear memory: write each element before it is read";
  else if (origin->offset > 0 && sighting->use != USE_ATOMIC)
    finding->help = "check that the copy or kernel that fills this memory covers all of it; a "
                    "copy's size is in bytes, `count * sizeof(element)`";
  else
    finding->help = "`cudaMalloc` does not clear memory: copy the input there with `cudaMemcpy`, "
                    "or zero a total with `cudaMemset`, before the launch";
}

// A copy of an array may hold spare elements that nothing will look at. Only a lab limits the work,
// and no answer should pass it by luck.
static void describe_variable(Inspection *inspection, const UseSighting *sighting,
                              Finding *finding) {
  static const char *const parts[] = {
      [VARIABLE_SCALAR] = "", [VARIABLE_ARRAY] = "an element of ", [VARIABLE_STRUCT] = "part of "};
  const LocalVariable *variable = sighting->origin.variable;
  finding->only_warns = (variable->is_sum && !inspection->launch->work_limit) ||
                        (variable->kind == VARIABLE_ARRAY && sighting->use == USE_COPY);
  finding->message = SAY(inspection, "%s`%s` is %s before it is set", parts[variable->kind],
                         variable->name, variable->is_sum ? "added to" : "used");
  add_location(finding, variable->where,
               SAY(inspection, "declared without a value, and %s has not given it one",
                   say_origin_thread(inspection, &sighting->origin)));
  if (variable->is_sum)
    add_note(finding, "it starts at 0 here, as it often does on a card; but nothing promises that");
  finding->help = SAY(inspection,
                      "a thread's variables start out as garbage: %s `%s` where it is "
                      "declared, with `= %s`, or set it on every path before it is used",
                      variable->is_sum ? "zero" : "give a value to", variable->name,
                      variable->kind == VARIABLE_SCALAR ? "0" : "{}");
  if (source_line_has_name(inspection, variable->where, "fragment") &&
      variable->kind == VARIABLE_STRUCT)
    finding->help = "a fragment starts out as garbage: zero an accumulator with `fill_fragment` "
                    "before the first `mma_sync`, and fill the others with `load_matrix_sync`";
}

static void describe_early_read(Inspection *inspection, const Origin *origin, Finding *finding) {
  finding->kind = FINDING_RACE;
  finding->message =
      SAY(inspection, "%s is read while an asynchronous copy may still be filling it",
          say_region(inspection, &origin->region, origin->where));
  add_location(finding, origin->where,
               SAY(inspection, "%s reads before the thread that copies has waited",
                   say_origin_thread(inspection, origin)));
  finding->help =
      "a barrier alone does not wait for a copy: first call the wait that goes with it, such as "
      "`cg::wait`, `consumer_wait`, its barrier's `arrive_and_wait`, or `__pipeline_wait_prior` "
      "after a commit; a wait's number is how many of the newest groups may stay in flight";
}

static bool has_same_cause(const Inspection *inspection, size_t first, size_t second) {
  const Origin *a = &inspection->seen.uses.items[first].origin,
               *b = &inspection->seen.uses.items[second].origin;
  if (a->variable || b->variable)
    return a->variable && b->variable && !compare_places(a->where, b->where);
  return a->from_shuffle == b->from_shuffle &&
         (is_same_line(a->where, b->where) || a->region.address == b->region.address);
}

static int by_place(const void *left, const void *right) {
  const UseSighting *a = left, *b = right;
  int order = compare_places(a->origin.where, b->origin.where);
  return order ? order
               : actor_is_earlier(&b->seen.actor, &a->seen.actor) -
                     actor_is_earlier(&a->seen.actor, &b->seen.actor);
}

static void report(Inspection *inspection, const UseSighting *sighting, uint64_t count,
                   bool is_cut_short) {
  static const char *const verbs[] = {[USE_BRANCH] = "decides a branch",
                                      [USE_ADDRESS] = "is used in an address",
                                      [USE_ATOMIC] = "goes into an atomic",
                                      [USE_PRINTF] = "is printed",
                                      [USE_STORE] = "goes into a result that is stored",
                                      [USE_COPY] = "is stored"};
  const Origin *origin = &sighting->origin;
  Finding finding = start_finding(inspection, FINDING_UNINITIALIZED_READ, count);
  finding.kernel = origin->kernel;
  bool is_load = !origin->from_shuffle && !origin->variable;
  if (origin->variable)
    describe_variable(inspection, sighting, &finding);
  else if (origin->from_shuffle)
    describe_shuffle(inspection, origin, &finding);
  else if (origin->in_flight)
    describe_early_read(inspection, origin, &finding);
  else
    describe_load(inspection, sighting, &finding);
  SourceLoc used = site_at(inspection, sighting->seen.actor.site)->where;
  if (!is_same_line(used, origin->where))
    add_location(&finding, used, SAY(inspection, "the value %s here", verbs[sighting->use]));
  if (is_load && !origin->in_flight)
    explain_unwritten(&inspection->arena, &finding, &origin->region, origin->offset,
                      origin->element_bytes, origin->is_blank);
  if (is_load) add_region(inspection, &finding, &origin->region);
  if (is_cut_short && write_off_concerns(inspection->launch, origin))
    add_note(&finding, SAY(inspection,
                           "only the first %d blocks that do this are counted; from then on, all "
                           "that the kernel reads counts as written",
                           COUNTED_BLOCKS));
  channel_finding(&finding);
}

// CUB's scans look back at 32 tiles at once. Those before the first have no value, which goes
// through the scan's operator and is then dropped.
static bool is_look_back(const Origin *origin) {
  return origin->where.file && strstr(origin->where.file, "/single_pass_scan_operators.cuh");
}

static void end_launch(void *self, const Launch *launch) {
  Inspection *inspection = self;
  UsingBlocks counted = {0};
  VEC_FOR_EACH (sighting, &inspection->seen.uses)
    if (write_off_concerns(launch, &sighting->origin))
      using_blocks_add(&counted, sighting->seen.actor.block);
  size_t count = 0;
  VEC_FOR_EACH (sighting, &inspection->seen.uses) {
    if (write_off_concerns(launch, &sighting->origin) &&
        sighting->seen.actor.block > using_blocks_last(&counted))
      continue;
    if (!is_consequence(inspection, &sighting->origin) && !is_look_back(&sighting->origin))
      inspection->seen.uses.items[count++] = *sighting;
  }
  if (!count) return;
  qsort(inspection->seen.uses.items, count, sizeof(UseSighting), by_place);
  const size_t *groups = group_related(inspection, count, has_same_cause);
  for (size_t first = 0; first < count; first++) {
    uint64_t total = 0;
    for (size_t i = first; i < count; i++)
      if (groups[i] == first) total += inspection->seen.uses.items[i].seen.count;
    if (total)
      report(inspection, &inspection->seen.uses.items[first], total,
             counted.count == COUNTED_BLOCKS);
  }
}

const Observer use_check = {.undefined_use = on_undefined_use, .end_launch = end_launch};
