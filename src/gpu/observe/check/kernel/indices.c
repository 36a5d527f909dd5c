// Indices outside an array's declared length, which the compiler's own tests catch even where it
// then erases the access, or where the access lands in a neighbouring local array.
#include <inttypes.h>
#include <string.h>

#include "gpu/observe/check/kernel/source.h"
#include "gpu/observe/check/kernel/words.h"

typedef struct IndexSighting {
  Sighting seen;
  BadIndex index;
} IndexSighting;

static void on_bad_index(void *self, const BadIndex *index) {
  Inspection *inspection = self;
  IndexSighting *found = NULL;
  VEC_FOR_EACH (known, &inspection->seen.indices) {
    if (compare_places(known->index.where, index->where) == 0 &&
        strcmp(known->index.array_type, index->array_type) == 0)
      found = known;
  }
  if (!found) {
    const char *type = SAY(inspection, "%s", index->array_type);
    VEC_PUSH(&inspection->seen.indices, (IndexSighting){.index.array_type = type});
    found = &VEC_LAST(&inspection->seen.indices);
  }
  if (sighting_add(&found->seen, &index->actor))
    found->index = (BadIndex){index->actor, index->where, found->index.array_type, index->index};
}

static unsigned count_dimensions(const char *type) {
  const char *meaning = strstr(type, "(aka ");
  unsigned count = 0;
  for (const char *at = meaning ? meaning : type; *at; at++) count += *at == '[';
  return count;
}

static bool is_same_array(const Inspection *inspection, size_t a, size_t b) {
  const IndexSighting *sightings = inspection->seen.indices.items;
  return strcmp(sightings[a].index.array_type, sightings[b].index.array_type) == 0 &&
         sightings[a].index.index == sightings[b].index.index;
}

static int by_place(const void *left, const void *right) {
  const IndexSighting *a = left, *b = right;
  return compare_places(a->index.where, b->index.where);
}

static void report(Inspection *inspection, const size_t *groups, size_t first) {
  const IndexSighting *sighting = &inspection->seen.indices.items[first];
  const BadIndex *bad = &sighting->index;
  // The compiler's test does not say whether the array is a row of a larger one; the source does.
  Expression expression = source_subscript_at(inspection, bad->where);
  if (expression.is_address || faults_overran_at(inspection, bad->where)) return;
  bool is_row = expression.subscripts > count_dimensions(bad->array_type);
  const char *name = expression.name ? SAY(inspection, "`%s`", expression.name) : "an array";
  Finding finding = start_finding(inspection, FINDING_OUT_OF_BOUNDS, 0);
  finding.only_warns = is_row || !expression.name;
  finding.message = SAY(inspection, "index %" PRId64 " is outside %s%s", bad->index,
                        is_row ? "a row of " : "", name);
  finding.help = is_row ? "this lands in another row; if that is meant, declare the array with one "
                          "dimension, and otherwise check the order and range of the indices"
                        : "the last valid index is the length minus 1: check the loop's bounds, or "
                          "make the array longer";
  add_location(&finding, bad->where,
               SAY(inspection, "%s indexes an array of type %s",
                   say_thread(inspection, &bad->actor), bad->array_type));
  for (size_t i = first; i < inspection->seen.indices.count; i++) {
    const IndexSighting *other = &inspection->seen.indices.items[i];
    if (groups[i] != first) continue;
    finding.count += other->seen.count;
    if (!is_same_line(other->index.where, finding.locations[finding.location_count - 1].source))
      add_location(&finding, other->index.where, "the same happens here");
  }
  // This finding names the array, which the stack's own cannot.
  if (!finding.only_warns) faults_forget_local_overruns(inspection);
  channel_finding(&finding);
}

static void end_launch(void *self, const Launch *launch) {
  Inspection *inspection = self;
  (void)launch;
  size_t count = inspection->seen.indices.count;
  if (!count) return;
  qsort(inspection->seen.indices.items, count, sizeof(IndexSighting), by_place);
  const size_t *groups = group_related(inspection, count, is_same_array);
  for (size_t i = 0; i < count; i++)
    if (groups[i] == i) report(inspection, groups, i);
}

const Observer index_check = {.bad_index = on_bad_index, .end_launch = end_launch};
