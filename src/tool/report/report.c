// The journals in a channel folder to one report.
#include "tool/report/report.h"

#include <sys/stat.h>

#include "base/file.h"
#include "channel/host_lines.h"
#include "channel/journal.h"
#include "channel/paths.h"
#include "tool/report/profile.h"

// In memory they take many times this.
enum { MOST_ENCLOSED_BYTES = 32 << 20 };

typedef struct {
  Report report;
  Findings findings;             // of all three lists, with their repeats
  Map kernel_places;             // by name, to one more than its index in the report
  LIST(KernelRecord *) profiles; // the last of each process and kernel
  uint32_t process;
  // Of the journal that is being read:
  Map profile_by_kernel;
  ProcessProfile profile;
} Merger;

// A report's numbers are signed.
static void add_to(uint64_t *sum, uint64_t amount) {
  *sum = *sum + amount > INT64_MAX ? INT64_MAX : *sum + amount;
}

// NULL if no launch of it was counted.
static KernelReport *find_kernel(const Merger *m, const char *name) {
  uintptr_t place = (uintptr_t)map_get_name(&m->kernel_places, name);
  return place ? &m->report.kernels.items[place - 1] : NULL;
}

static void add_launches(Merger *m, const Record *record) {
  Report *report = &m->report;
  const char *name = record->launched_kernel;
  if (!find_kernel(m, name)) {
    LIST_PUSH(&report->arena, &report->kernels, (KernelReport){.name = name});
    map_put_name(&m->kernel_places, name, (void *)(uintptr_t)report->kernels.count);
  }
  KernelReport *kernel = find_kernel(m, name);
  add_to(&kernel->launches, record->count);
  add_to(&report->launch_count, record->count);
  kernel->estimated_ms += (double)record->picoseconds / 1e9;
}

// A real program calls a few dozen functions at most.
static void add_library_calls(Report *report, const Record *record) {
  enum { MOST_FUNCTIONS = 1000 };
  LibraryCalls *calls = NULL;
  VEC_FOR_EACH (known, &report->libraries)
    if (!strcmp(known->name, record->launched_kernel)) calls = known;
  if (!calls && report->libraries.count == MOST_FUNCTIONS) return;
  if (!calls) {
    LIST_PUSH(&report->arena, &report->libraries, (LibraryCalls){.name = record->launched_kernel});
    calls = &VEC_LAST(&report->libraries);
  }
  add_to(&calls->count, record->count);
  calls->estimated_ms += (double)record->picoseconds / 1e9;
}

static void keep_profile(Merger *m, const KernelRecord *newer) {
  KernelRecord *kept = map_get_name(&m->profile_by_kernel, newer->name);
  if (!kept) {
    kept = ARENA_NEW(&m->report.arena, KernelRecord, 1);
    map_put_name(&m->profile_by_kernel, newer->name, kept);
    LIST_PUSH(&m->report.arena, &m->profiles, kept);
  }
  *kept = *newer;
}

static void add_record(Record *record, void *merger) {
  Merger *m = merger;
  Report *report = &m->report;
  Arena *arena = &report->arena;
  switch (record->type) {
  case RECORD_FINDING:
    record->finding.count = record->count;
    if (record->count) VEC_PUSH(&m->findings, record->finding); // or else it was withdrawn
    break;
  case RECORD_OMITTED: add_to(&report->omitted[record->omitted], record->count); break;
  case RECORD_LIBRARY_CALLS: add_library_calls(report, record); break;
  case RECORD_KERNEL_LAUNCHES: add_launches(m, record); break;
  case RECORD_KERNEL_PROFILE: keep_profile(m, &record->kernel); break;
  case RECORD_PROCESS_PROFILE: m->profile = record->process; break;
  case RECORD_LAUNCH:
    if (report->launches.count < LISTED_LAUNCHES)
      LIST_PUSH(arena, &report->launches, record->launch);
    break;
  case RECORD_WORK:
    record->work.process = m->process;
    LIST_PUSH(arena, &report->timeline, record->work);
    break;
  case RECORD_ESTIMATES_SHOWN:
    if (!report->estimated_device) report->estimated_device = record->device;
    break;
  case RECORD_DEVICE: report->built_for = record->device; break;
  case RECORD_BUILD_REFUSAL: LIST_PUSH(arena, &report->build_refusals, record->refusal); break;
  case RECORD_TRACED_CALL: LIST_PUSH(arena, &report->trace, record->call); break;
  case RECORD_SPREAD: report->spread = record->spread; break;
  }
}

static void add_journal(Merger *m, const char *path) {
  ProcessProfile *all = &m->report.profile;
  journal_read(path, &m->report.arena, add_record, m);
  if (m->profile.device) all->device = m->profile.device;
  add_to(&all->work_count, m->profile.work_count);
  VEC_FOR_EACH (more, &m->profile.transfers)
    transfers_add(&m->report.arena, &all->transfers, *more);
  m->profile = (ProcessProfile){0};
  map_free(&m->profile_by_kernel);
  m->profile_by_kernel = (Map){0};
  m->process++;
}

static void add_journals(Merger *m, const char *channel, off_t room_bytes) {
  Arena arena = {0};
  for (const char **name = folder_list(&arena, channel, NULL); name && *name; name++) {
    const char *path = path_join(&arena, channel, *name);
    struct stat status;
    if (strcmp(path_extension(path), ".jsonl") != 0 || lstat(path, &status) != 0 ||
        !S_ISREG(status.st_mode) || status.st_size > room_bytes)
      continue;
    room_bytes -= status.st_size;
    add_journal(m, path);
  }
  arena_free(&arena);
}

static Findings *list_for(Report *report, const Finding *finding) {
  if (finding_is_ordinary(finding)) return &report->findings;
  return finding->kind == FINDING_UNSUPPORTED ? &report->unsupported : &report->interrupted;
}

// Repeats from other processes, or from other addresses on one line, only show now. Their counts go
// to the first.
static void fold_repeats(Findings *findings) {
  Map firsts = {0};
  VEC_FOR_EACH (finding, findings) {
    uint64_t key = finding_identity(finding);
    Finding **first = (Finding **)map_slot(&firsts, &key, sizeof key);
    if (!*first) *first = finding;
    if (*first == finding) continue;
    add_to(&(*first)->count, finding->count);
    finding->count = 0;
  }
  map_free(&firsts);
}

static void list_findings(Report *report, const Findings *findings) {
  size_t listed[SEVERITY_COUNT] = {0};
  VEC_FOR_EACH (finding, findings) {
    if (!finding->count) continue;
    Findings *list = list_for(report, finding);
    Severity severity = finding_severity(finding);
    bool is_ordinary = finding_is_ordinary(finding);
    if ((is_ordinary ? listed[severity]++ : list->count) < LISTED_FINDINGS)
      LIST_PUSH(&report->arena, list, *finding);
    else if (is_ordinary)
      add_to(&report->omitted[severity], 1);
  }
}

static void add_profiles(Merger *m, Shortener *shortener) {
  VEC_FOR_EACH (each, &m->profiles) {
    KernelRecord *record = *each;
    KernelReport *kernel = find_kernel(m, record->name);
    if (!kernel) continue;
    paths_shorten(shortener, &record->totals.where);
    VEC_FOR_EACH (line, &record->lines) paths_shorten(shortener, &line->where);
    profile_add(&m->report.arena, kernel, record);
  }
  VEC_FOR_EACH (kernel, &m->report.kernels)
    if (kernel->is_profiled) profile_finish(&m->report, kernel);
}

Report report_merge(const char *channel, const char *const *sources, const Enclosure *enclosure) {
  Merger m = {0};
  if (channel) add_journals(&m, channel, enclosure ? MOST_ENCLOSED_BYTES : INT64_MAX);
  Shortener shortener = shortener_make(&m.report.arena, sources, enclosure);
  host_lines_resolve(&m.report.arena, m.findings.items, m.findings.count, enclosure);
  VEC_FOR_EACH (finding, &m.findings) paths_shorten_finding(&shortener, finding);
  fold_repeats(&m.findings);
  list_findings(&m.report, &m.findings);
  if (m.report.profile.device) add_profiles(&m, &shortener);
  shortener_free(&shortener);
  VEC_FREE(&m.findings);
  map_free(&m.kernel_places);
  return m.report;
}

void report_free(Report *report) {
  arena_free(&report->arena);
  *report = (Report){0};
}

size_t report_count(const Report *report, Severity severity) {
  size_t count = report->omitted[severity];
  VEC_FOR_EACH (finding, &report->findings) count += finding_severity(finding) == severity;
  return count;
}

double report_kernels_ms(const Report *report) {
  double ms = 0;
  VEC_FOR_EACH (kernel, &report->kernels) ms += kernel->estimated_ms;
  return ms;
}
