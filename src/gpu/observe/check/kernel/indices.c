// Indices outside an array's declared length, and pointers that leave a thread's own variable. The
// toolchain's tests catch these even where the access is erased, or lands in another variable.
#include <inttypes.h>

#include "gpu/observe/check/kernel/failures.h"
#include "gpu/observe/check/kernel/source.h"

static const char LENGTH_HELP[] =
    "the last valid index is the length minus 1: check the loop's bounds, or make the array longer";

static unsigned count_dimensions(const char *type) {
  const char *meaning = strstr(type, "(aka ");
  unsigned count = 0;
  for (const char *at = meaning ? meaning : type; *at; at++) count += *at == '[';
  return count;
}

// One access may be tested both ways.
static bool is_same_array(const Inspection *inspection, size_t first, size_t second) {
  const FailureSighting *a = &inspection->seen.failures.items[first],
                        *b = &inspection->seen.failures.items[second];
  if (a->check->kind > CHECK_WRITE || b->check->kind > CHECK_WRITE) return false;
  if ((a->check->kind == CHECK_INDEX) != (b->check->kind == CHECK_INDEX))
    return is_same_line(a->where, b->where);
  if (a->check->kind == CHECK_INDEX)
    return !strcmp(a->check->array_type, b->check->array_type) && a->a == b->a;
  return !compare_places(a->check->variable.where, b->check->variable.where);
}

// False if there is nothing to say.
static bool describe_index(Inspection *inspection, const FailureSighting *bad, Finding *finding) {
  // The compiler's test does not say whether the array is a row of a larger one; the source does.
  Expression expression = source_subscript_at(inspection, bad->where);
  if (expression.is_address || faults_overran_at(inspection, bad->where)) return false;
  bool is_row = expression.subscripts > count_dimensions(bad->check->array_type);
  const char *name = expression.name ? SAY(inspection, "`%s`", expression.name) : "an array";
  finding->only_warns = is_row || !expression.name;
  finding->message =
      SAY(inspection, "index %" PRId64 " is outside %s%s", bad->a, is_row ? "a row of " : "", name);
  finding->help = is_row
                      ? "this lands in another row; if that is meant, declare the array with one "
                        "dimension, and otherwise check the order and range of the indices"
                      : LENGTH_HELP;
  add_location(finding, bad->where,
               SAY(inspection, "%s indexes an array of type %s",
                   say_thread(inspection, &bad->seen.actor), bad->check->array_type));
  return true;
}

static void describe_pointer(Inspection *inspection, const FailureSighting *bad, Finding *finding) {
  const Check *check = bad->check;
  int64_t size = check->element_bytes ? check->element_bytes : 1;
  int64_t element = (bad->a < 0 ? bad->a - size + 1 : bad->a) / size;
  const char *verb = check->kind == CHECK_READ ? "read" : "write";
  finding->message =
      SAY(inspection, "%s %s %s", verb, bad->a < 0 ? "before the start of" : "past the end of",
          check->variable.name ? SAY(inspection, "`%s`", check->variable.name) : "a local array");
  add_location(finding, bad->where,
               SAY(inspection, "%s %ss element %" PRId64 "%s",
                   say_thread(inspection, &bad->seen.actor), verb, element,
                   bad->a < 0
                       ? ""
                       : SAY(inspection, ", but there is room for only %" PRId64, bad->b / size)));
  add_location(finding, check->variable.where,
               check->variable.name ? "declared here"
                                    : "it is this one, or one that it is swapped with");
  finding->help = bad->a < 0 ? "an index is negative: check where the loop starts, and how far the "
                               "pointer was moved back"
                             : LENGTH_HELP;
}

static void report(Inspection *inspection, const size_t *groups, size_t first) {
  const FailureSighting *all = inspection->seen.failures.items, *example = &all[first];
  Finding finding = start_finding(inspection, FINDING_OUT_OF_BOUNDS, 0);
  bool is_said =
      example->check->kind == CHECK_INDEX && describe_index(inspection, example, &finding);
  // A row's overrun that also leaves the whole variable is an error.
  for (size_t i = first; i < inspection->seen.failures.count; i++) {
    if (groups[i] != first || all[i].check->kind == CHECK_INDEX || (is_said && !finding.only_warns))
      continue;
    finding = start_finding(inspection, FINDING_OUT_OF_BOUNDS, 0);
    describe_pointer(inspection, example = &all[i], &finding);
    is_said = true;
  }
  if (!is_said) return;
  for (size_t i = first; i < inspection->seen.failures.count; i++) {
    if (groups[i] != first ||
        (all[i].check->kind == CHECK_INDEX) != (example->check->kind == CHECK_INDEX))
      continue;
    finding.count += all[i].seen.count;
    if (!has_line(&finding, all[i].where))
      add_location(&finding, all[i].where, "the same happens here");
  }
  // This finding names the array, which the stack's own cannot.
  if (!finding.only_warns) faults_forget_local_overruns(inspection);
  channel_finding(&finding);
}

bool overran_variable(const Inspection *inspection, const LocalVariable *variable) {
  VEC_FOR_EACH (bad, &inspection->seen.failures) {
    const char *name = bad->check->kind == CHECK_INDEX
                           ? source_subscript_at((Inspection *)inspection, bad->where).name
                           : bad->check->variable.name;
    if (name && !strcmp(name, variable->name)) return true;
  }
  return false;
}

void report_indices(Inspection *inspection) {
  size_t count = inspection->seen.failures.count;
  const size_t *groups = group_related(inspection, count, is_same_array);
  for (size_t i = 0; i < count; i++)
    if (groups[i] == i && inspection->seen.failures.items[i].check->kind <= CHECK_WRITE)
      report(inspection, groups, i);
}
