// Finds out where a case's outputs came from. If the host took part in a run, the program runs the
// case again in new processes, in which the virtual GPU replaces some of what the host reads from
// the device. Their records go into its own, and the judge checks each like any other.

namespace lab {

// The virtual GPU's AuditKind. Blind hides the inputs from the host, which must not matter. The
// others spoil the kernels' results, which must.
enum Audit { AUDIT_NONE, AUDIT_BLIND, AUDIT_CAUTIOUS, AUDIT_ZEROS = 4, AUDIT_ONES };
// A run on spoiled data may never end.
enum { AUDIT_CPU_SECONDS = 5, AUDIT_SECONDS = 30, MOST_AUDIT_BYTES = 1 << 30 };

// The host may fairly read a small input, such as a mask on its way to constant memory.
static bool is_hidden_from_host(const CaseState &s, const Storage &input) {
  size_t all = 0;
  for (const Storage *b : s.buffers) all += b->role == OUTPUT ? 0 : b->bytes();
  return input.role != OUTPUT && input.memory == DEVICE && input.bytes() >= 1024 &&
         4 * input.bytes() >= all;
}

// A function that checks itself may fairly return something else once its inputs look wrong.
static bool suits_blind_audit(const CaseState &s) {
  bool hides = false;
  for (const Storage *b : s.buffers) {
    if (b->role != INPUT && b->memory != DEVICE) return false;
    hides |= is_hidden_from_host(s, *b);
  }
  return hides;
}

// A copy of an input is spoiled only if it is no larger than `output_bytes`, and so may be the
// result.
static bool pause_audit(bool is_paused, size_t output_bytes = SIZE_MAX) {
  return warplabAuditPause && warplabAuditPause(is_paused, output_bytes);
}

static void begin_audited_call(const CaseState &s) {
  for (const Storage *b : s.buffers)
    if (settings.audit == AUDIT_BLIND ? is_hidden_from_host(s, *b)
                                      : settings.audit && b->role != OUTPUT)
      warplabAuditInput(b->before, b->bytes());
  size_t host_output_bytes = 0;
  for (const Storage *b : s.buffers)
    if (b->role != INPUT && b->memory != DEVICE) host_output_bytes += b->bytes();
  pause_audit(false, host_output_bytes);
}

// What is spoiled is spoiled for the harness too, so that audit goes on until it has the outputs.
static void end_audited_call(CaseState &s) {
  s.host_took_part |= pause_audit(settings.audit == AUDIT_BLIND);
  for (const Storage *b : s.buffers) s.host_took_part |= b->memory != DEVICE;
}

static void limit_audit() {
  const itimerval processor_time = {{0, 0}, {AUDIT_CPU_SECONDS, 0}};
  const rlimit no_core = {0, 0};
  setitimer(ITIMER_PROF, &processor_time, nullptr);
  setrlimit(RLIMIT_CORE, &no_core);
  alarm(AUDIT_SECONDS);
}

// An audit's record ends with its outputs, for the program to compare with its own.
static void append_outputs(CaseState &s) {
  for (const Storage *b : s.buffers)
    if (b->role != INPUT) exchange(s, b->after, b->bytes());
}

static bool ends_with_outputs(const CaseState &s, const char *record, size_t bytes) {
  for (size_t i = s.buffers.count; i-- > 0;) {
    const Storage &b = *s.buffers.items[i];
    if (b.role == INPUT) continue;
    if (bytes < b.bytes() || memcmp(record + (bytes -= b.bytes()), b.after, b.bytes()) != 0)
      return false;
  }
  return true;
}

// Returns whether the outputs came out just as they had.
static bool record_audit(CaseState &s, int audit) {
  FILE *record = new_capture(), *nowhere = fopen("/dev/null", "we");
  run_child(s, nowhere, audit, record);
  fclose(nowhere);
  fseek(record, 0, SEEK_END);
  size_t bytes = ftell(record);
  char *contents = (char *)zeroed(bytes);
  rewind(record);
  bytes = fread(contents, 1, bytes, record);
  fclose(record);
  exchange(s, &audit, sizeof audit);
  exchange(s, &bytes, sizeof bytes);
  exchange(s, contents, bytes);
  bool is_unchanged = ends_with_outputs(s, contents, bytes);
  free(contents);
  return is_unchanged;
}

// A yes or a no may survive one way of spoiling, but not all.
static void record_audits(CaseState &s) {
  if (s.needs_kernel && s.host_took_part && !s.has_finding) {
    for (int audit : {AUDIT_CAUTIOUS, AUDIT_ZEROS, AUDIT_ONES})
      if (!record_audit(s, audit)) break;
    if (suits_blind_audit(s)) record_audit(s, AUDIT_BLIND);
  }
  int end = AUDIT_NONE;
  exchange(s, &end, sizeof end);
}

// The mistake that the case's function finds in the audit that comes next in the record, or null.
static const char *judge_audit(CaseState &s, CaseState fresh, CaseFunction function) {
  size_t bytes = 0;
  exchange(s, &bytes, sizeof bytes);
  if (bytes == 0 || bytes > MOST_AUDIT_BYTES) return "early-exit";
  char *contents = (char *)zeroed(bytes);
  exchange(s, contents, bytes);
  auto outer = settings;
  settings.record = fmemopen(contents, bytes, "r");
  settings.trace = nullptr;
  settings.results = nullptr;
  Case c = {&fresh};
  function(c);
  free_buffers(fresh);
  fclose(settings.record);
  free(contents);
  settings = outer;
  return fresh.mistake;
}

// An audit that crashes or stops, as a function that checks itself may, proves nothing.
static void judge_audits(CaseState &s, const CaseState &fresh, CaseFunction function) {
  int spoiled = 0, survived = 0;
  bool needed_inputs = false;
  while (!s.reason) {
    int audit = AUDIT_NONE;
    exchange(s, &audit, sizeof audit);
    if (audit == AUDIT_NONE) break;
    const char *mistake = judge_audit(s, fresh, function);
    spoiled += audit != AUDIT_BLIND;
    survived += audit != AUDIT_BLIND && !mistake;
    needed_inputs |= audit == AUDIT_BLIND && mistake && strcmp(mistake, "wrong-output") == 0;
  }
  if (!s.needs_kernel) return;
  if (spoiled > 0 && survived == spoiled)
    fail_host_work(s, "the outputs are right whatever the kernels work out");
  if (needed_inputs) fail_host_work(s, "it fetches the inputs, and the outputs depend on that");
}

// `fresh` is the state that the case began with.
static void audit_case(CaseState &s, const CaseState &fresh, CaseFunction function) {
  if (!settings.record || s.reason) return;
  if (settings.audit)
    append_outputs(s);
  else if (settings.mode == MODE_JUDGE)
    judge_audits(s, fresh, function);
  else
    record_audits(s);
}

} // namespace lab
