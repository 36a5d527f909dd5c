// The program's side of the channel: findings and launches come in, and go to this process's
// journal. What repeats is written once and then only counted.
#include "channel/channel.h"

#include <errno.h>
#include <pthread.h>

#include "base/map.h"
#include "channel/finding_json.h"
#include "channel/host_lines.h"
#include "channel/journal.h"
#include "channel/paths.h"
#include "channel/settings.h"
#include "tool/report/report.h"

// Past so many, new findings are no longer told from repeats of omitted ones.
enum { REMEMBERED_FINDINGS = 1 << 16 };

// One of a kernel's errors of one kind.
typedef struct KernelError {
  Tally *tally;
  struct KernelError *earlier;
} KernelError;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static bool uses_hip_names;
static struct ChannelState {
  Journal journal;
  bool has_failed;
  Arena arena;
  Map findings, kernels; // to their Tally
  Map kernel_errors;     // by kind and kernel, to the latest KernelError
  size_t distinct[2];    // by Severity
  Tally omitted[2];
  uint64_t launch_count, error_count;
} state;

// A forked child starts a journal of its own. Another thread may have been changing the tables, so
// they are left alone.
static void forget_parent(void) {
  journal_close(&state.journal);
  state = (struct ChannelState){0};
  pthread_mutex_init(&lock, NULL);
}

static void watch_forks(void) { pthread_atfork(NULL, NULL, forget_parent); }

static void enter(void) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, watch_forks);
  pthread_mutex_lock(&lock);
}

static void leave(void) { pthread_mutex_unlock(&lock); }

// Takes the reference to `fields`. False if there is no channel, or it cannot be written.
static bool send_record(const char *type, json_t *fields, Tally *tally) {
  const char *folder = settings_current()->channel;
  int saved_errno = errno;
  bool sent = folder && journal_append(&state.journal, folder, type, fields, tally);
  if (folder && !sent && !state.has_failed) {
    state.has_failed = true;
    fprintf(stderr, "warplab: cannot write to %s: %s; the report will be incomplete\n", folder,
            strerror(errno));
    journal_mark_loss(folder);
  }
  json_decref(fields);
  errno = saved_errno;
  return sent;
}

static void print_finding(json_t *finding) {
  json_t *list = json_pack("[O]", finding);
  host_lines_resolve(list, NULL);
  paths_shorten(list, NULL, 0, NULL);
  Text text = {0};
  report_render_finding(&text, finding, report_wants_colour(stderr));
  fprintf(stderr, "%s\n", text_string(&text));
  text_free(&text);
  json_decref(list);
}

static uint64_t hash_text(uint64_t seed, const char *text) {
  return hash_bytes(seed, text, text ? strlen(text) : 0);
}

static uint64_t identity(const Finding *finding, bool by_message) {
  Location first = finding->location_count ? finding->locations[0] : (Location){0};
  uint64_t place[] = {finding->kind, finding_severity(finding), first.source.line,
                      first.source.column, (uintptr_t)first.host_return};
  uint64_t hash = hash_bytes(0, place, sizeof place);
  if (by_message || (!first.source.file && !first.host_return))
    hash = hash_text(hash, finding->message);
  return hash_text(hash_text(hash, finding->kernel), first.source.file);
}

static void omit(Severity severity) {
  Tally *tally = &state.omitted[severity];
  tally->count++;
  if (tally->offset)
    journal_update(&state.journal, tally);
  else
    send_record("omitted", json_pack("{ss}", "severity", severity_name(severity)), tally);
}

// A finding is new, or is back after it was withdrawn and still has its record.
static void add_distinct(const char *list, const Finding *finding, Tally *tally) {
  bool is_ordinary = strcmp(list, "findings") == 0;
  bool is_flood = is_ordinary && state.distinct[finding_severity(finding)]++ >= LISTED_FINDINGS;
  if (tally->offset) return;
  if (is_flood) {
    omit(finding_severity(finding));
    return;
  }
  json_t *fields = finding_to_json(finding, uses_hip_names);
  if (!send_record(list, json_incref(fields), tally) || settings_current()->echo)
    print_finding(fields);
  json_decref(fields);
}

static KernelError **kernel_errors(FindingKind kind, const char *kernel) {
  uint64_t key = hash_text(kind, kernel);
  return (KernelError **)map_slot(&state.kernel_errors, &key, sizeof key);
}

static Tally *new_tally(const Finding *finding) {
  Tally *tally = ARENA_NEW(&state.arena, Tally, 1);
  if (!finding->kernel || finding_severity(finding) != SEVERITY_ERROR) return tally;
  KernelError **latest = kernel_errors(finding->kind, finding->kernel);
  *latest = arena_copy(&state.arena, &(KernelError){tally, *latest}, sizeof(KernelError));
  return tally;
}

// `list` is the member of the report that it belongs in.
static void send_finding(const char *list, const Finding *finding) {
  uint64_t key = identity(finding, strcmp(list, "findings") != 0);
  enter();
  if (finding_severity(finding) == SEVERITY_ERROR) state.error_count += finding_count(finding);
  Tally *tally = map_get(&state.findings, &key, sizeof key);
  if (!tally && state.findings.count < REMEMBERED_FINDINGS)
    tally = *map_slot(&state.findings, &key, sizeof key) = new_tally(finding);
  if (tally) {
    bool is_repeat = tally->count > 0;
    tally->count += finding_count(finding);
    journal_update(&state.journal, tally);
    if (!is_repeat) add_distinct(list, finding, tally);
  } else {
    omit(finding_severity(finding));
  }
  leave();
}

void channel_finding(const Finding *finding) { send_finding("findings", finding); }

// It must not keep a later finding off the list, nor stay among the omitted ones.
static void remove_distinct(Severity severity, const Tally *tally) {
  Tally *omitted = &state.omitted[severity];
  state.distinct[severity]--;
  if (tally->offset || !omitted->count) return;
  omitted->count--;
  journal_update(&state.journal, omitted);
}

static void withdraw(Severity severity, Tally *tally, uint64_t count) {
  if (!count || tally->count < count) return;
  tally->count -= count;
  journal_update(&state.journal, tally);
  if (severity == SEVERITY_ERROR) state.error_count -= count;
  if (!tally->count) remove_distinct(severity, tally);
}

void channel_withdraw(const Finding *finding) {
  uint64_t key = identity(finding, false);
  enter();
  Tally *tally = map_get(&state.findings, &key, sizeof key);
  if (tally) withdraw(finding_severity(finding), tally, finding_count(finding));
  leave();
}

void channel_withdraw_errors(FindingKind kind, const char *kernel) {
  enter();
  // Where findings are printed, one that was withdrawn would only be printed again.
  const Settings *settings = settings_current();
  const KernelError *error =
      settings->channel && !settings->echo ? *kernel_errors(kind, kernel) : NULL;
  for (; error; error = error->earlier) withdraw(SEVERITY_ERROR, error->tally, error->tally->count);
  leave();
}

bool channel_has_errors(void) {
  enter();
  bool has_errors = state.error_count > 0;
  leave();
  return has_errors;
}

void channel_use_hip_names(void) { uses_hip_names = true; }

void channel_refused(const char *message, const char *kernel, Location where) {
  send_finding("unsupported",
               &(Finding){.kind = FINDING_UNSUPPORTED,
                          .message = message,
                          .help = "`--gpu real` runs the program on a card, if there is one",
                          .kernel = kernel,
                          .locations = {where},
                          .location_count = 1});
}

void channel_interrupted(const char *kernel, SourceLoc where) {
  char message[512];
  snprintf(message, sizeof message,
           "kernel `%.400s` was still running when the program was stopped", kernel);
  send_finding("interrupted",
               &(Finding){.kind = FINDING_INTERRUPTED,
                          .message = message,
                          .kernel = kernel,
                          .locations = {{.source = where, .label = "a thread was here"}},
                          .location_count = where.file != NULL});
}

static json_t *triple(const uint32_t sizes[3]) { return json_triple(sizes[0], sizes[1], sizes[2]); }

static json_t *launch_to_json(const LaunchRecord *launch, double estimated_ms) {
  json_t *result = json_pack("{so so so sI sI sf}", "kernel", json_text(launch->kernel), "grid",
                             triple(launch->grid), "block", triple(launch->block), "shared_bytes",
                             (json_int_t)launch->shared_bytes, "stream", (json_int_t)launch->stream,
                             "estimated_ms", estimated_ms);
  if (launch->fields) json_object_update(result, launch->fields);
  return result;
}

static void count_launch(const char *kernel, double estimated_ms) {
  void **slot = map_slot(&state.kernels, kernel, strlen(kernel));
  if (!*slot) *slot = ARENA_NEW(&state.arena, Tally, 1);
  Tally *tally = *slot;
  tally->picoseconds += (uint64_t)(estimated_ms * 1e9 + 0.5);
  if (tally->count++)
    journal_update(&state.journal, tally);
  else
    send_record("kernels", json_pack("{so}", "kernel", json_text(kernel)), tally);
}

void channel_launch(const LaunchRecord *launch) {
  if (settings_current()->channel) {
    bool is_sane = launch->estimated_ms > 0 && launch->estimated_ms < 1e9;
    double estimated_ms = is_sane ? launch->estimated_ms : 0;
    enter();
    count_launch(launch->kernel, estimated_ms);
    if (state.launch_count++ < CHANNEL_LISTED_LAUNCHES)
      send_record("launches", launch_to_json(launch, estimated_ms), NULL);
    leave();
  }
  json_decref(launch->fields);
}

bool channel_lists_next_launch(void) {
  enter();
  bool lists = settings_current()->channel && state.launch_count < CHANNEL_LISTED_LAUNCHES;
  leave();
  return lists;
}

void channel_record(const char *type, json_t *fields) {
  json_t *record = json_pack("{ss so}", "type", type, "fields", fields);
  if (!record) return;
  enter();
  send_record("other", record, NULL);
  leave();
}
