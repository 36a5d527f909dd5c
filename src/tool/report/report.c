// The journals in a channel folder to one report.
#include "tool/report/report.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "base/file.h"
#include "channel/channel.h"
#include "channel/finding_json.h"
#include "channel/host_lines.h"
#include "channel/paths.h"
#include "tool/report/profile.h"

// As JSON in memory they take many times this.
enum { MOST_ENCLOSED_BYTES = 32 << 20 };

typedef struct {
  Report report;
  json_t *kernels; // by name, the elements of the document's "kernels"
  json_int_t process;
  off_t room_bytes; // for the journals that are still to be read
} Merger;

static void add_to(json_t *object, const char *key, json_int_t amount) {
  json_int_t sum = 0;
  if (amount < 0) return;
  if (__builtin_add_overflow(json_integer_at(object, key), amount, &sum)) sum = INT64_MAX;
  json_object_set_new(object, key, json_integer(sum));
}

static const char *omitted_key(Severity severity) {
  return severity == SEVERITY_ERROR ? "omitted_errors" : "omitted_warnings";
}

static void add_kernel(Merger *m, const char *name, const json_t *record) {
  json_t *totals = json_object_get(m->kernels, name);
  if (!totals) {
    totals = json_pack("{ss si sf}", "kernel", name, "launches", 0, "estimated_ms", 0.0);
    json_object_set_new(m->kernels, name, totals);
    json_array_append(json_object_get(m->report.document, "kernels"), totals);
  }
  add_to(totals, "launches", json_integer_at(record, "count"));
  add_to(m->report.document, "launch_count", json_integer_at(record, "count"));
  double ms = json_number_at(totals, "estimated_ms") + json_number_at(record, "picoseconds") / 1e9;
  json_object_set_new(totals, "estimated_ms", json_real(ms));
}

static void add_other(Merger *m, const char *type, json_t *fields) {
  if (!type || !json_is_object(fields)) return;
  if (!report_records(&m->report, type)) json_object_set_new(m->report.records, type, json_array());
  json_object_set_new(fields, "process", json_integer(m->process));
  json_array_append(report_records(&m->report, type), fields);
}

static bool is_finding(const char *type, const json_t *fields) {
  bool is_listed = false;
  for (size_t i = 0; i < FINDING_LISTS; i++) is_listed |= strcmp(type, finding_lists[i]) == 0;
  return is_listed && json_string_at(fields, "kind") && json_string_at(fields, "severity") &&
         json_string_at(fields, "message");
}

static void add_record(Merger *m, const json_t *record) {
  const char *type = json_string_at(record, "type");
  json_t *fields = json_object_get(record, "fields");
  if (!type || !json_is_object(fields)) return;
  json_t *list = json_object_get(m->report.document, type);
  const char *kernel = json_string_at(fields, "kernel");
  if (strcmp(type, "other") == 0) {
    add_other(m, json_string_at(fields, "type"), json_object_get(fields, "fields"));
  } else if (strcmp(type, "omitted") == 0) {
    add_to(m->report.document, omitted_key(severity_of(fields)), json_integer_at(record, "count"));
  } else if (strcmp(type, "kernels") == 0 && kernel) {
    add_kernel(m, kernel, record);
  } else if (strcmp(type, "launches") == 0 && kernel) {
    if (json_array_size(list) < CHANNEL_LISTED_LAUNCHES) json_array_append(list, fields);
  } else if (is_finding(type, fields) && json_integer_at(record, "count") > 0) {
    json_object_set_new(fields, "count", json_integer(json_integer_at(record, "count")));
    json_array_append(list, fields);
  }
}

static void read_journal(Merger *m, const char *path) {
  struct stat status;
  if (lstat(path, &status) != 0 || !S_ISREG(status.st_mode) || status.st_size > m->room_bytes)
    return;
  m->room_bytes -= status.st_size;
  Arena arena = {0};
  char *rest = file_read(&arena, path, NULL, NULL);
  for (const char *line; (line = strsep(&rest, "\n"));) {
    json_t *record = json_loads(line, 0, NULL);
    add_record(m, record);
    json_decref(record);
  }
  arena_free(&arena);
  m->process++;
}

// Equal for findings that are one. The caller frees it.
static char *identity(const json_t *finding, bool by_message) {
  const json_t *first = json_array_get(json_object_get(finding, "locations"), 0);
  json_t *parts = json_pack("[s s s? s? I I s?]", json_string_at(finding, "kind"),
                            json_string_at(finding, "severity"), json_string_at(finding, "kernel"),
                            json_string_at(first, "file"), json_integer_at(first, "line"),
                            json_integer_at(first, "column"),
                            by_message || !first ? json_string_at(finding, "message") : NULL);
  char *text = json_dumps(parts, JSON_COMPACT);
  json_decref(parts);
  return text;
}

// Repeats from other processes, or from other addresses on one line, only show now.
static void merge_equal(json_t *document, const char *list) {
  bool is_ordinary = strcmp(list, "findings") == 0;
  json_t *distinct = json_array(), *seen = json_object(), *finding = NULL;
  size_t index = 0, listed[2] = {0};
  json_array_foreach(json_object_get(document, list), index, finding) {
    char *key = identity(finding, !is_ordinary);
    json_t *earlier = json_object_get(seen, key);
    if (earlier)
      add_to(earlier, "count", json_integer_at(finding, "count"));
    else if (listed[severity_of(finding)]++ < LISTED_FINDINGS)
      json_array_append(distinct, finding);
    else if (is_ordinary)
      add_to(document, omitted_key(severity_of(finding)), 1);
    if (!earlier) json_object_set(seen, key, finding);
    free(key);
  }
  json_object_set_new(document, list, distinct);
  json_decref(seen);
}

Report report_merge(const char *channel, const char *const *sources, size_t source_count,
                    const Enclosure *enclosure) {
  json_t *document = json_pack("{si s[] si si s[] s[] s[] si s[]}", "format", 1, "findings",
                               "omitted_errors", 0, "omitted_warnings", 0, "unsupported",
                               "interrupted", "launches", "launch_count", 0, "kernels");
  Merger m = {.report = {document, json_object()},
              .kernels = json_object(),
              .room_bytes = enclosure ? MOST_ENCLOSED_BYTES : INT64_MAX};
  Arena arena = {0};
  for (const char **name = channel ? folder_list(&arena, channel, NULL) : NULL; name && *name;
       name++)
    if (strcmp(path_extension(*name), ".jsonl") == 0)
      read_journal(&m, path_join(&arena, channel, *name));
  arena_free(&arena);
  json_decref(m.kernels);

  for (size_t i = 0; i < FINDING_LISTS; i++)
    host_lines_resolve(json_object_get(document, finding_lists[i]), enclosure);
  paths_shorten(document, sources, source_count, enclosure);
  paths_shorten(m.report.records, sources, source_count, enclosure);
  for (size_t i = 0; i < FINDING_LISTS; i++) merge_equal(document, finding_lists[i]);
  profile_merge(&m.report);
  return m.report;
}

void report_free(Report *report) {
  json_decref(report->document);
  json_decref(report->records);
  *report = (Report){0};
}

json_t *report_records(const Report *report, const char *type) {
  return json_object_get(report->records, type);
}

size_t report_count(const Report *report, Severity severity) {
  size_t count = (size_t)json_integer_at(report->document, omitted_key(severity)), index = 0;
  const json_t *finding = NULL;
  json_array_foreach(json_object_get(report->document, "findings"), index, finding) {
    count += severity_of(finding) == severity;
  }
  return count;
}

bool report_refused(const Report *report) {
  return json_array_size(json_object_get(report->document, "unsupported")) > 0;
}

bool report_write_json(const json_t *document, const char *path, Diag *diag) {
  char *json = json_dumps(document, JSON_INDENT(1) | JSON_REAL_PRECISION(12));
  if (!json) return diag_error(diag, "cannot encode the report for %s", path);
  size_t length = strlen(json) + 1;
  json[length - 1] = '\n';
  bool written = strcmp(path, "-") != 0
                     ? file_write(path, json, length, diag)
                     : (fwrite(json, 1, length, stdout) == length && fflush(stdout) == 0) ||
                           diag_error(diag, "cannot write standard output: %s", strerror(errno));
  free(json);
  return written;
}
