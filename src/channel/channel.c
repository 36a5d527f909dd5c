// The program's side of the channel: findings and launches come in, and go to this process's
// journal. What repeats is written once and then only counted.
#include "channel/channel.h"

#include <errno.h>
#include <pthread.h>

#include "base/map.h"
#include "channel/finding_text.h"
#include "channel/host_lines.h"
#include "channel/journal.h"
#include "channel/paths.h"
#include "channel/settings.h"
#include "channel/terminal.h"

// Past so many, new findings are no longer told from repeats of omitted ones.
enum { REMEMBERED_FINDINGS = 1 << 16 };

// One of a kernel's errors of one kind.
typedef struct KernelError {
  JournalTally *tally;
  struct KernelError *earlier;
} KernelError;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static Translator *translate;
static struct ChannelState {
  Journal journal;
  bool has_failed;
  Arena arena;
  Map findings, kernels, libraries; // to their Tally
  Map kernel_errors;                // by kind and kernel, to the latest KernelError
  size_t distinct[SEVERITY_COUNT];
  JournalTally omitted[SEVERITY_COUNT];
  uint64_t launch_count, error_count;
  FindingTape *tape;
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

// False if there is no channel, or it cannot be written.
static bool send_record(const Record *record, JournalTally *tally) {
  const char *folder = settings_current()->channel;
  int saved_errno = errno;
  bool sent = folder && journal_append(&state.journal, folder, record, tally);
  if (folder && !sent && !state.has_failed) {
    state.has_failed = true;
    fprintf(stderr, "warplab: cannot write to %s: %s; the report will be incomplete\n", folder,
            strerror(errno));
    journal_mark_loss(folder);
  }
  errno = saved_errno;
  return sent;
}

static void print_text(Text *text) {
  fputs(text_string(text), stderr);
  text_free(text);
}

static void print_finding(Arena *arena, Finding finding) {
  host_lines_resolve(arena, &finding, 1, NULL);
  Shortener shortener = shortener_make(arena, NULL, NULL);
  paths_shorten_finding(&shortener, &finding);
  shortener_free(&shortener);
  Text text = {0};
  finding_render(&text, &finding, terminal_wants_colour(stderr));
  text_append(&text, "\n", 1);
  print_text(&text);
}

static void use_dialect(Arena *arena, const char **prose) {
  if (!*prose || !translate) return;
  Text translated = {0};
  translate(&translated, *prose);
  *prose = text_move(arena, &translated);
}

// In the program's own words, and with nothing that only this process understands.
static Finding for_others(Arena *arena, Finding finding) {
  finding.count = finding_count(&finding);
  use_dialect(arena, &finding.message);
  use_dialect(arena, &finding.help);
  for (size_t i = 0; i < finding.note_count; i++) use_dialect(arena, &finding.notes[i]);
  for (size_t i = 0; i < finding.location_count; i++) {
    use_dialect(arena, &finding.locations[i].label);
    host_lines_describe(arena, &finding.locations[i]);
  }
  return finding;
}

static void omit(Severity severity) {
  JournalTally *tally = &state.omitted[severity];
  tally->count++;
  if (tally->offset)
    journal_update(&state.journal, tally);
  else
    send_record(&(Record){RECORD_OMITTED, .omitted = severity}, tally);
}

// A finding is new, or is back after it was withdrawn and still has its record.
static void add_distinct(const Finding *finding, JournalTally *tally) {
  Severity severity = finding_severity(finding);
  bool is_flood = finding_is_ordinary(finding) && state.distinct[severity]++ >= LISTED_FINDINGS;
  if (tally->offset) return;
  if (is_flood) {
    omit(severity);
    return;
  }
  Arena arena = {0};
  Record record = {RECORD_FINDING, .finding = for_others(&arena, *finding)};
  if (!send_record(&record, tally) || settings_current()->echo)
    print_finding(&arena, record.finding);
  arena_free(&arena);
}

static KernelError **kernel_errors(FindingKind kind, const char *kernel) {
  uint64_t key = hash_bytes(kind, kernel, strlen(kernel));
  return (KernelError **)map_slot(&state.kernel_errors, &key, sizeof key);
}

static JournalTally *new_tally(const Finding *finding) {
  JournalTally *tally = ARENA_NEW(&state.arena, JournalTally, 1);
  if (!finding->kernel || finding_severity(finding) != SEVERITY_ERROR) return tally;
  KernelError **latest = kernel_errors(finding->kind, finding->kernel);
  *latest = arena_copy(&state.arena, &(KernelError){tally, *latest}, sizeof(KernelError));
  return tally;
}

void channel_finding(const Finding *finding) {
  uint64_t key = finding_identity(finding);
  enter();
  if (state.tape)
    VEC_PUSH(state.tape,
             (TapedFinding){key, finding_count(finding), finding->kind, finding_severity(finding)});
  if (finding_severity(finding) == SEVERITY_ERROR) state.error_count += finding_count(finding);
  JournalTally *tally = map_get(&state.findings, &key, sizeof key);
  if (!tally && state.findings.count < REMEMBERED_FINDINGS)
    tally = *map_slot(&state.findings, &key, sizeof key) = new_tally(finding);
  if (tally) {
    bool is_repeat = tally->count > 0;
    tally->count += finding_count(finding);
    journal_update(&state.journal, tally);
    if (!is_repeat) add_distinct(finding, tally);
  } else {
    omit(finding_severity(finding));
  }
  leave();
}

void channel_record_findings(FindingTape *tape) {
  enter();
  state.tape = tape;
  leave();
}

static JournalTally *tally_of(const TapedFinding *taped) {
  return map_get(&state.findings, &taped->identity, sizeof taped->identity);
}

bool channel_replay_findings(const FindingTape *tape) {
  bool all_stand = true;
  enter();
  VEC_FOR_EACH (taped, tape) all_stand &= tally_of(taped) && tally_of(taped)->count;
  for (size_t i = 0; all_stand && i < tape->count; i++) {
    const TapedFinding *taped = &tape->items[i];
    if (taped->severity == SEVERITY_ERROR) state.error_count += taped->count;
    tally_of(taped)->count += taped->count;
    journal_update(&state.journal, tally_of(taped));
  }
  leave();
  return all_stand;
}

static uint64_t count_on(const FindingTape *tape, uint64_t identity) {
  uint64_t count = 0;
  VEC_FOR_EACH (taped, tape) count += taped->identity == identity ? taped->count : 0;
  return count;
}

// Workers come upon findings in any order.
bool finding_tapes_agree(const FindingTape *a, const FindingTape *b) {
  VEC_FOR_EACH (taped, a)
    if (count_on(a, taped->identity) != count_on(b, taped->identity)) return false;
  return a->count == b->count;
}

// It must not keep a later finding off the list, nor stay among the omitted ones.
static void remove_distinct(Severity severity, const JournalTally *tally) {
  JournalTally *omitted = &state.omitted[severity];
  state.distinct[severity]--;
  if (tally->offset || !omitted->count) return;
  omitted->count--;
  journal_update(&state.journal, omitted);
}

static void withdraw(Severity severity, JournalTally *tally, uint64_t count) {
  if (!count || tally->count < count) return;
  tally->count -= count;
  journal_update(&state.journal, tally);
  if (severity == SEVERITY_ERROR) state.error_count -= count;
  if (!tally->count) remove_distinct(severity, tally);
}

void channel_withdraw(const Finding *finding) {
  uint64_t key = finding_identity(finding);
  enter();
  JournalTally *tally = map_get(&state.findings, &key, sizeof key);
  if (tally) withdraw(finding_severity(finding), tally, finding_count(finding));
  leave();
}

void channel_withdraw_errors(FindingKind kind, const char *kernel) {
  enter();
  // Where findings are printed, one that was withdrawn would only be printed again.
  const KernelError *error = channel_prints_findings() ? NULL : *kernel_errors(kind, kernel);
  for (; error; error = error->earlier) withdraw(SEVERITY_ERROR, error->tally, error->tally->count);
  leave();
}

bool channel_has_errors(void) {
  enter();
  bool has_errors = state.error_count > 0;
  leave();
  return has_errors;
}

bool channel_prints_findings(void) {
  return !settings_current()->channel || settings_current()->echo;
}

void channel_use_names(Translator *translator) { translate = translator; }

void channel_refused(const char *message, const char *help, const char *kernel, Location where) {
  channel_finding(
      &(Finding){.kind = FINDING_UNSUPPORTED,
                 .message = message,
                 .help = help ? help : "`--gpu real` runs the program on a card, if there is one",
                 .kernel = kernel,
                 .locations = {where},
                 .location_count = 1});
}

void channel_interrupted(const char *kernel, SourceLoc where) {
  char message[512];
  snprintf(message, sizeof message,
           "kernel `%.400s` was still running when the program was stopped", kernel);
  channel_finding(&(Finding){.kind = FINDING_INTERRUPTED,
                             .message = message,
                             .kernel = kernel,
                             .locations = {{.source = where, .label = "a thread was here"}},
                             .location_count = where.file != NULL});
}

static void count_launch(RecordType type, const char *kernel, double estimated_ms) {
  void **slot = map_slot(type == RECORD_LIBRARY_CALLS ? &state.libraries : &state.kernels, kernel,
                         strlen(kernel));
  if (!*slot) *slot = ARENA_NEW(&state.arena, JournalTally, 1);
  JournalTally *tally = *slot;
  tally->picoseconds += (uint64_t)(estimated_ms * 1e9 + 0.5);
  if (tally->count++)
    journal_update(&state.journal, tally);
  else
    send_record(&(Record){type, .launched_kernel = kernel}, tally);
}

void channel_library_call(const char *name, double estimated_ms) {
  if (!settings_current()->channel) return;
  enter();
  count_launch(RECORD_LIBRARY_CALLS, name, estimated_ms);
  leave();
}

void channel_launch(const LaunchRecord *launch) {
  if (!settings_current()->channel) return;
  bool is_sane = launch->estimated_ms > 0 && launch->estimated_ms < 1e9;
  double estimated_ms = is_sane ? launch->estimated_ms : 0;
  enter();
  count_launch(RECORD_KERNEL_LAUNCHES, launch->kernel, estimated_ms);
  if (state.launch_count++ < LISTED_LAUNCHES) {
    Record record = {RECORD_LAUNCH, .launch = *launch};
    record.launch.estimated_ms = estimated_ms;
    send_record(&record, NULL);
  }
  leave();
}

void channel_send(const Record *record) {
  enter();
  send_record(record, NULL);
  leave();
}

void channel_estimates_shown(const Device *device) {
  channel_send(&(Record){RECORD_ESTIMATES_SHOWN, .device = device});
  if (settings_current()->channel) return;
  Text note = {0};
  estimates_render_note(&note, device);
  print_text(&note);
}
