// Calls the learner's code: plainly, with its printing captured, in a process of its own, or timed.

namespace lab {

static double now_ms() {
  timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

static void call_marked(const CaseState &s, Action action) {
  if (warplabTraceMark) warplabTraceMark(formatted("%d %d", s.index, s.runs));
  action.call(action.callable);
  if (warplabTraceMark) warplabTraceMark("");
}

struct Stopwatch {
  cudaEvent_t start, stop;
  Stopwatch() {
    (void)cudaEventCreate(&start);
    (void)cudaEventCreate(&stop);
    if (warplabSkipHostTime) warplabSkipHostTime(1);
    (void)cudaEventRecord(start, 0);
  }
  double stop_ms() {
    float ms = 0;
    (void)cudaEventRecord(stop, 0);
    (void)cudaEventSynchronize(stop);
    if (warplabSkipHostTime) warplabSkipHostTime(0);
    (void)cudaEventElapsedTime(&ms, start, stop);
    (void)cudaEventDestroy(start);
    (void)cudaEventDestroy(stop);
    return ms;
  }
};

static void download_outputs(const CaseState &s, bool on_device) {
  for (const Storage *b : s.buffers)
    if (b->role != INPUT && (b->memory == DEVICE) == on_device)
      download(*b, b->after, 0, b->bytes());
}

// Returns the runtime's error, or "".
static const char *call_and_fetch(CaseState &s, Action action) {
  for (const Storage *b : s.buffers) upload(*b);
  begin_audited_call(s);
  Stopwatch stopwatch;
  call_marked(s, action);
  end_audited_call(s);
  // A result on the host is due when the function returns. Waiting first would hide a missing wait.
  download_outputs(s, false);
  cudaError_t status = cudaGetLastError();
  s.kernel_ms = stopwatch.stop_ms();
  cudaError_t waited = cudaDeviceSynchronize();
  if (status == cudaSuccess) status = waited;
  if (status == cudaSuccess) download_outputs(s, true);
  pause_audit(true);
  if (status == cudaSuccess) status = cudaGetLastError();
  if (status == cudaSuccess) return "";
  return formatted("%s (%s)", cudaGetErrorString(status), cudaGetErrorName(status));
}

static void exchange_finding(CaseState &s) {
  if (settings.mode != MODE_JUDGE && warplabTraceMark) s.has_finding = warplabTraceMark("");
  exchange(s, &s.has_finding, sizeof s.has_finding);
}

static void exchange_spread(CaseState &s) {
  const char *reason = nullptr, *help = nullptr;
  if (settings.mode != MODE_JUDGE && warplabSpreadFault) reason = warplabSpreadFault(&help);
  s.spread_reason = exchange_text(s, reason ? formatted("%s", reason) : "");
  s.spread_help = exchange_text(s, help ? help : "");
}

static void exchange_outputs(CaseState &s, const char *error) {
  error = exchange_text(s, error);
  exchange_finding(s);
  exchange_spread(s);
  if (*error) {
    // The virtual GPU has a finding that says more.
    const char *causes = "a launch needs at least 1 block and 1 to 1024 threads in a block; a "
                         "kernel may only use device pointers, and only within their allocations";
    fail(s, "api-error", formatted("a call or a launch failed: %s", error),
         settings.on_card ? causes : nullptr);
    return;
  }
  for (const Storage *b : s.buffers) {
    if (b->role != INPUT) {
      exchange(s, b->after, b->bytes());
      continue;
    }
    size_t changed = settings.mode == MODE_JUDGE ? b->count : first_change(*b);
    exchange(s, &changed, sizeof changed);
    if (changed < b->count)
      fail(s, "changed-input",
           formatted("the input `%s` was changed, first at %s", b->name, element_name(*b, changed)),
           "the caller still needs its inputs: write only to the output, or to memory of your own");
  }
}

static int compare_doubles(const void *a, const void *b) {
  return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

// On a card the median, with fewer repeats of slow calls. An estimate varies only by the host's
// delays, which add to it and matter only to small cases: those get the least of three.
template <class F> static double typical_ms(const CaseState &s, F measure) {
  double times[15], spent = 0;
  size_t count = 0, most = settings.on_card ? 15 : s.bytes + s.flops < 4e7 ? 3 : 1;
  while (count < most && (count < 3 || spent < 300)) spent += times[count++] = measure();
  qsort(times, count, sizeof *times, compare_doubles);
  return times[settings.on_card ? count / 2 : 0];
}

static double time_with_transfers(const CaseState &s, Action action) {
  double start = now_ms();
  for (const Storage *b : s.buffers)
    if (b->memory == DEVICE && b->role != OUTPUT) upload(*b);
  action.call(action.callable);
  (void)cudaDeviceSynchronize();
  download_outputs(s, true);
  return now_ms() - start;
}

static Measure chart_measure;

static bool measures_total() {
  return chart_measure == TOTAL_TIME || chart_measure == TOTAL_BANDWIDTH;
}

// The run that is checked comes after these, so it also shows that the function can be called
// again.
static void time_action(CaseState &s, Action action, double &kernel_ms) {
  for (const Storage *b : s.buffers) upload(*b);
  if (settings.on_card) action.call(action.callable);
  (void)cudaDeviceSynchronize();
  bool is_row = settings.mode == MODE_BENCH;
  if (is_row || measures_total())
    s.total_ms = typical_ms(s, [&] { return time_with_transfers(s, action); });
  if (settings.on_card && (is_row || !measures_total()))
    kernel_ms = typical_ms(s, [&] {
      Stopwatch stopwatch;
      action.call(action.callable);
      return stopwatch.stop_ms();
    });
}

void Case::run_action(Action action) {
  CaseState &s = *state;
  if (failed()) return;
  s.runs++;
  s.judges_means = false;
  double timed_ms = 0;
  if (is_timing()) time_action(s, action, timed_ms);
  exchange_outputs(s, settings.mode == MODE_JUDGE ? "" : call_and_fetch(s, action));
  if (timed_ms > 0) s.kernel_ms = timed_ms;
  load_events(s);
}

void Case::observe_action(Action action, void *value, size_t bytes) {
  if (failed()) return;
  if (settings.mode != MODE_JUDGE) action.call(action.callable);
  exchange(*state, value, bytes);
}

// What was captured is also shown, since it is the learner's to see.
static const char *finish_capture(FILE *file) {
  fseek(file, 0, SEEK_END);
  size_t bytes = ftell(file) < MAX_TEXT_BYTES ? ftell(file) : MAX_TEXT_BYTES;
  char *text = (char *)zeroed(bytes);
  rewind(file);
  fwrite(text, 1, fread(text, 1, bytes, file), stdout);
  fclose(file);
  return text;
}

static struct {
  FILE *file;
  int output;
} capture;

static const char *end_capture() {
  if (!capture.file) return "";
  fflush(stdout);
  dup2(capture.output, STDOUT_FILENO);
  close(capture.output);
  FILE *file = capture.file;
  capture.file = nullptr;
  return finish_capture(file);
}

Printed Case::capture_action(Action action) {
  if (settings.mode != MODE_JUDGE) {
    atexit([] { end_capture(); });
    capture = {new_capture(), dup(STDOUT_FILENO)};
    dup2(fileno(capture.file), STDOUT_FILENO);
  }
  run_action(action);
  return {exchange_text(*state, end_capture()), true, 0};
}

enum { EXIT_CHILD_RETURNED = 99 };

Printed Case::spawn_action(Action action) {
  CaseState &s = *state;
  if (s.runs++ > 0) give_up("run_in_child must be the only run of the case \"%s\"", s.name);
  if (settings.mode == MODE_CHILD) {
    for (const Storage *b : s.buffers) upload(*b);
    call_marked(s, action);
    fflush(nullptr);
    _exit(EXIT_CHILD_RETURNED);
  }
  int status = 0;
  const char *text = "";
  if (settings.mode != MODE_JUDGE) {
    FILE *output = new_capture();
    status = run_child(s, output);
    text = finish_capture(output);
  }
  exchange(s, &status, sizeof status);
  text = exchange_text(s, text);
  load_events(s);
  s.needs_kernel = false;
  bool returned = status == EXIT_CHILD_RETURNED;
  return {text, returned, returned ? 0 : status};
}

} // namespace lab
