// Adds up each kernel's records over the processes that ran it, and ranks its lines.
#include "tool/report/profile.h"

#include <stdlib.h>

#include "base/alloc.h"

enum { LISTED_LINES = 500, LISTED_REQUESTS = 4 };

double profile_volume(const json_t *kernel, const char *shape) {
  double volume = 1;
  for (size_t i = 0; i < 3; i++)
    volume *= json_number_value(json_array_get(json_object_get(kernel, shape), i));
  return volume;
}

// The member, which is set to `fresh` if it is absent. Takes the reference.
static json_t *member(json_t *object, const char *key, json_t *fresh) {
  if (!json_object_get(object, key)) json_object_set(object, key, fresh);
  json_decref(fresh);
  return json_object_get(object, key);
}

static void add_number(json_t *sums, const char *key, const json_t *number) {
  uint64_t whole = (uint64_t)json_integer_at(sums, key) + (uint64_t)json_integer_value(number);
  json_object_set_new(sums, key,
                      json_is_integer(number)
                          ? json_integer((json_int_t)whole)
                          : json_real(json_number_at(sums, key) + json_number_value(number)));
}

// Adds each number of the object `more[key]` to that of `sum[key]`.
static void add_numbers(json_t *sum, const json_t *more, const char *key) {
  json_t *sums = member(sum, key, json_object());
  const char *name = NULL;
  json_t *number = NULL;
  json_object_foreach(json_object_get(more, key), name, number) add_number(sums, name, number);
}

static void copy_member(json_t *to, const json_t *from, const char *key) {
  json_object_set(to, key, json_object_get(from, key));
}

// The element of `list` that agrees with `like` in two members; it is added if there is none.
// `index` remembers the elements.
static json_t *matching(json_t *list, json_t *index, const json_t *like, const char *first,
                        const char *second) {
  json_t *fresh = json_object();
  copy_member(fresh, like, first);
  copy_member(fresh, like, second);
  char *key = json_dumps(fresh, JSON_COMPACT);
  if (!json_object_get(index, key)) json_array_append(list, fresh);
  json_t *found = member(index, key, fresh);
  free(key);
  return found;
}

// The last record of that type for each process and kernel, as the members of an object.
static json_t *latest_records(const Report *report, const char *type) {
  json_t *latest = json_object();
  json_t *record = NULL;
  size_t index = 0;
  json_array_foreach(report_records(report, type), index, record) {
    const char *kernel = json_string_at(record, "kernel");
    Text key = {0};
    text_format(&key, "%lld %s", json_integer_at(record, "process"), kernel ? kernel : "");
    json_object_set(latest, key.bytes, record);
    text_free(&key);
  }
  return latest;
}

static void add_lines(json_t *kernel, json_t *known_lines, const json_t *record) {
  json_t *lines = member(kernel, "lines", json_array());
  json_t *more = NULL;
  size_t index = 0;
  json_array_foreach(json_object_get(record, "lines"), index, more) {
    json_t *line = matching(lines, known_lines, more, "file", "line");
    add_numbers(line, more, "counters");
    add_numbers(line, more, "causes_ms");
    json_t *requests = member(line, "requests", json_array());
    if (!json_array_size(requests)) json_array_extend(requests, json_object_get(more, "requests"));
  }
}

typedef struct {
  json_t *value;
  double rank;
  size_t index;
} Ranked;

static int compare_ranks(const void *left, const void *right) {
  const Ranked *a = left;
  const Ranked *b = right;
  if (a->rank != b->rank) return a->rank > b->rank ? -1 : 1;
  return a->index < b->index ? -1 : 1;
}

json_t *profile_highest(const json_t *list, double (*rank)(const json_t *), size_t most) {
  size_t count = json_array_size(list);
  Ranked *ranked = alloc_zeroed(count + 1, sizeof *ranked);
  for (size_t i = 0; i < count; i++)
    ranked[i] = (Ranked){json_array_get(list, i), rank(json_array_get(list, i)), i};
  qsort(ranked, count, sizeof *ranked, compare_ranks);
  json_t *highest = json_array();
  for (size_t i = 0; i < count && i < most; i++) json_array_append(highest, ranked[i].value);
  free(ranked);
  return highest;
}

static double waste(const json_t *request) {
  return json_number_at(request, "cost") - json_number_at(request, "ideal");
}

static double sum_members(json_t *object) {
  double sum = 0;
  const char *name = NULL;
  json_t *number = NULL;
  json_object_foreach(object, name, number) sum += json_number_value(number);
  return sum;
}

static void keep_highest(json_t *owner, const char *key, double (*rank)(const json_t *),
                         size_t most) {
  json_object_set_new(owner, key, profile_highest(json_object_get(owner, key), rank, most));
}

static void rank_lines(json_t *kernel) {
  double kernel_ms = sum_members(json_object_get(kernel, "causes_ms"));
  json_t *line = NULL;
  size_t index = 0;
  json_array_foreach(json_object_get(kernel, "lines"), index, line) {
    double ms = sum_members(json_object_get(line, "causes_ms"));
    json_object_set_new(line, "estimated_ms", json_real(ms));
    json_object_set_new(line, "share", json_real(kernel_ms > ms ? ms / kernel_ms : ms > 0));
    keep_highest(line, "requests", waste, LISTED_REQUESTS);
  }
  keep_highest(kernel, "lines", profile_ms, LISTED_LINES);
}

static void name_bound(json_t *kernel) {
  double most = -1;
  const char *name = NULL;
  json_t *ms = NULL;
  json_object_foreach(json_object_get(kernel, "bounds_ms"), name, ms) {
    if (json_number_value(ms) <= most) continue;
    most = json_number_value(ms);
    json_object_set_new(kernel, "bound", json_string(name));
  }
}

static void merge_kernel(json_t *kernel, json_t *records, const json_t *document) {
  json_t *known_lines = json_object();
  double slowest_ms = -1;
  const char *key = NULL;
  json_t *record = NULL;
  json_object_foreach(records, key, record) {
    if (!json_equal(json_object_get(record, "kernel"), json_object_get(kernel, "kernel"))) continue;
    if (json_number_at(record, "slowest_ms") > slowest_ms) {
      slowest_ms = json_number_at(record, "slowest_ms");
      copy_member(kernel, record, "file");
      copy_member(kernel, record, "line");
      json_object_update(kernel, json_object_get(record, "slowest"));
    }
    add_number(kernel, "profiled_launches", json_object_get(record, "launches"));
    add_numbers(kernel, record, "counters");
    add_numbers(kernel, record, "bounds_ms");
    add_numbers(kernel, record, "causes_ms");
    add_lines(kernel, known_lines, record);
  }
  json_decref(known_lines);
  if (slowest_ms < 0) return;
  name_bound(kernel);
  rank_lines(kernel);
  profile_advise(kernel, document);
}

static void merge_process(json_t *document, json_t *known_transfers, const json_t *record) {
  static const char *const sums[] = {"count", "bytes", "estimated_ms"};
  copy_member(document, record, "peaks");
  add_number(document, "timeline_count", json_object_get(record, "timeline_count"));
  json_t *transfers = member(document, "transfers", json_array());
  json_t *more = NULL;
  size_t index = 0;
  json_array_foreach(json_object_get(record, "transfers"), index, more) {
    json_t *transfer = matching(transfers, known_transfers, more, "name", "pinned");
    for (size_t i = 0; i < COUNT_OF(sums); i++)
      add_number(transfer, sums[i], json_object_get(more, sums[i]));
  }
}

void profile_merge(Report *report) {
  if (!report_records(report, RECORD_PROCESS_PROFILE)) return;
  json_t *document = report->document;
  json_t *processes = latest_records(report, RECORD_PROCESS_PROFILE);
  json_t *known_transfers = json_object();
  const char *key = NULL;
  json_t *next = NULL;
  json_object_foreach(processes, key, next) merge_process(document, known_transfers, next);
  json_decref(known_transfers);
  json_decref(processes);
  json_t *timeline = report_records(report, RECORD_TIMELINE);
  json_object_set_new(document, "timeline", timeline ? json_incref(timeline) : json_array());

  json_t *kernels = latest_records(report, RECORD_KERNEL_PROFILE);
  size_t index = 0;
  json_array_foreach(json_object_get(document, "kernels"), index, next) {
    merge_kernel(next, kernels, document);
  }
  json_decref(kernels);
}
