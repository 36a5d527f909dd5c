// What the parts of the harness share: the settings, the state of a case, and how a case fails.

// The virtual GPU has this, to divide its trace; it returns whether there has been an error
// finding. On a card it is null.
extern "C" __attribute__((weak)) int warplabTraceMark(const char *label);
extern "C" __attribute__((weak)) uint64_t warplabStoredBytes(); // by threads, in the last run
// Likewise, to keep the host's own delays out of the time between two events.
extern "C" __attribute__((weak)) void warplabSkipHostTime(int skips);
// Why the last run's work was not spread over threads, or null.
extern "C" __attribute__((weak)) const char *warplabSpreadFault(const char **help);
// For audit.cpp. The first returns whether the host has taken part since the audit last went on.
extern "C" __attribute__((weak)) int warplabAuditPause(int is_paused, size_t output_bytes);
extern "C" __attribute__((weak)) void warplabAuditInput(const void *bytes, size_t count);

namespace lab {

enum Mode { MODE_PROGRAM, MODE_JUDGE, MODE_CHILD, MODE_BENCH, MODE_SWEEP, MODE_LIST };
enum { EXIT_BROKEN_LAB = 3 };

static struct {
  Mode mode;
  bool on_card;
  uint64_t seed;
  int child_case, audit;
  const char *group; // the only one to run, or null
  int case_limit;    // how many cases of the plan to walk; 0 for all
  FILE *last_lines;  // takes the last line of a program that passes, for warplab to confirm
  FILE *record;      // the program writes it, the judge reads it
  FILE *results;     // rows for warplab: a keyword, then fields, with tabs between
  const char *trace; // the judge's, or null
  List<Size> sizes;  // from the command line: only one case runs, at these
} settings;

static bool is_timing() { return settings.mode == MODE_BENCH || settings.mode == MODE_SWEEP; }

struct CaseState {
  int index, runs;
  const char *name;
  List<Size> sizes;
  uint64_t random;
  List<Storage *> buffers;
  List<Event> events;
  size_t sample;
  bool needs_kernel, host_took_part;
  const char *spread_reason, *spread_help;
  double kernel_reads; // bytes; negative for all the inputs
  double bytes, flops, kernel_ms, total_ms;

  const char *reason, *help;
  const char *mistake; // its kind, as a key of src/tool/course/mistake.c
  bool judges_means;   // the check has turned to the trace
  List<const char *> details;
  size_t errors;
  bool just_failed;
  int has_finding;
  const Storage *wrong_buffer;
};

// The harness's texts are few and small, so they last until the process ends.
static char *vformat(const char *format, va_list arguments) {
  char *text = nullptr;
  if (vasprintf(&text, format, arguments) < 0) abort();
  return text;
}

#define LAB_FORMATTED(text, format)                                                                \
  va_list arguments;                                                                               \
  va_start(arguments, format);                                                                     \
  const char *text = vformat(format, arguments);                                                   \
  va_end(arguments)

LAB_PRINTF(1) static const char *formatted(const char *format, ...) {
  LAB_FORMATTED(text, format);
  return text;
}

// For what is no fault of the learner's: a mistake in check.cpp, or a machine that cannot run it.
[[noreturn]] LAB_PRINTF(1) static void give_up(const char *format, ...) {
  LAB_FORMATTED(text, format);
  fprintf(stderr, "The lab cannot run: %s.\nFAILED\n", text);
  exit(EXIT_BROKEN_LAB);
}

static void *zeroed(size_t bytes) {
  void *memory = calloc(1, bytes + 1);
  if (!memory) give_up("the host has no room for %zu more bytes", bytes);
  return memory;
}

template <class T> static void push(List<T> &list, const T &item) {
  bool is_full = (list.count & (list.count - 1)) == 0;
  if (is_full) list.items = (T *)realloc((void *)list.items, 2 * (list.count + 1) * sizeof(T));
  if (!list.items) abort();
  list.items[list.count++] = item;
}

static void write_row(const char *keyword, std::initializer_list<const char *> fields) {
  fputs(keyword, settings.results);
  for (const char *field : fields) {
    fputc('\t', settings.results);
    for (; *field; field++)
      fputc(*field == '\t' || *field == '\n' ? ' ' : *field, settings.results);
  }
  fputc('\n', settings.results);
  fflush(settings.results);
}

static void fail(CaseState &s, const char *mistake, const char *reason, const char *help) {
  s.just_failed = !s.reason;
  if (s.reason) return;
  s.mistake = mistake;
  s.reason = reason;
  s.help = help;
  s.errors = 1;
}

bool Case::failed() const { return state->reason != nullptr; }

bool Case::has_finding() const { return state->has_finding != 0; }

bool Case::require(bool holds, const char *reason, ...) {
  state->just_failed = false;
  if (holds) return true;
  LAB_FORMATTED(text, reason);
  fail(*state, state->judges_means ? "wrong-means" : "wrong-output", text, nullptr);
  return false;
}

void Case::help(const char *format, ...) {
  if (!state->just_failed) return;
  LAB_FORMATTED(text, format);
  state->help = text;
}

void Case::note(const char *format, ...) {
  LAB_FORMATTED(text, format);
  if (settings.mode == MODE_JUDGE && settings.results) write_row("note", {text});
  if (settings.mode == MODE_PROGRAM && !settings.record) printf("%s\n", text);
}

int Case::operator[](const char *size_name) const {
  for (const Size &size : state->sizes)
    if (strcmp(size.name, size_name) == 0) return (int)size.value;
  give_up("the case \"%s\" has no size named \"%s\"", state->name, size_name);
}

void Case::sample(size_t elements) { state->sample = elements; }
void Case::kernels_read(double bytes) { state->kernel_reads = bytes; }
void Case::no_kernel_needed() { state->needs_kernel = false; }
double Case::kernel_ms() const { return state->kernel_ms; }

void Case::work(double bytes, double flops) {
  state->bytes = bytes;
  state->flops = flops;
}

} // namespace lab
