// main(): walks the lab's plan in one of its modes, and reports on each case.

namespace lab {

struct Planned {
  const char *label;
  CaseFunction function;
  List<Size> sizes;
};

static struct {
  const char *title = "Lab";
  bool with_error_count = false;
  int cases = 0;
  const char *group = "all cases";
  double weight = 1;
  uint64_t sizes_drawn = 0;
  bool failed = false;
  size_t errors = 0;
  Planned resized = {}; // the last case that has all the sizes given on the command line
} walk;

bool on_card() { return settings.on_card; }

void title(const char *text, bool with_error_count) {
  walk.title = text;
  walk.with_error_count = with_error_count;
}

void group(const char *name, double weight) {
  if (!*name || strpbrk(name, "\t\n") || !(weight > 0 && weight < 1e9))
    give_up("the group \"%s\" needs a name of one line, and a weight above 0", name);
  walk.group = formatted("%s", name);
  walk.weight = weight;
}

int random_size(int low, int high) {
  if (high < low) give_up("random_size(%d, %d) has nothing to choose from", low, high);
  uint64_t state = settings.seed;
  state = next_random(state) + walk.sizes_drawn++;
  return low + (int)(next_random(state) % ((uint64_t)high - low + 1));
}

static const char *exact(double value) { return formatted("%.17g", value); }

static Planned planned(const char *label, CaseFunction function, Sizes sizes) {
  Planned p = {label, function, {}};
  for (const Size &size : sizes) push(p.sizes, size);
  return p;
}

static const char *case_name(const Planned &p) {
  const char *name = p.label;
  for (const Size &size : p.sizes)
    name = formatted("%s%s%s = %lld", name, *name ? ", " : "", size.name, size.value);
  return *name ? name : "the only case";
}

static void print_failure(const CaseState &s) {
  printf("%s: %s\n", s.name, s.reason);
  for (const char *detail : s.details) printf("  %s\n", detail);
  if (s.help) printf("  help: %s\n", s.help);
}

static void write_failure(const CaseState &s) {
  write_row(s.reason == ENDED_EARLY ? "ended" : "failed",
            {s.name, s.reason, s.help ? s.help : "", s.mistake, walk.group, exact(s.index)});
  for (const char *detail : s.details) write_row("detail", {detail});
}

static CaseState run_case(const Planned &p, int index) {
  CaseState s = {};
  s.index = index;
  s.name = case_name(p);
  s.sizes = p.sizes;
  s.random = settings.seed;
  for (const char *c = s.name; *c; c++) s.random = next_random(s.random) ^ (uint8_t)*c;
  s.needs_kernel = true;
  s.kernel_reads = -1;
  if (settings.mode == MODE_PROGRAM) printf("-- %s\n", s.name);
  fflush(stdout);

  const CaseState fresh = s;
  Case c = {&s};
  p.function(c);
  require_work_on_device(c);
  audit_case(s, fresh, p.function);
  free_buffers(s);
  // What goes wrong as the case ends must not be laid to the next one.
  if (!s.reason && !s.has_finding && !settings.audit) exchange_finding(s);
  // warplab shows the finding itself, and needs only the case.
  if (s.has_finding) fail(s, "", settings.results ? "" : "the virtual GPU found an error", nullptr);

  if (!s.reason) return s;
  walk.failed = true;
  walk.errors = s.errors;
  if (settings.results)
    write_failure(s);
  else if (!settings.record)
    print_failure(s);
  return s;
}

static bool resize(Planned &p) {
  size_t found = 0;
  for (const Size &given : settings.sizes)
    for (size_t i = 0; i < p.sizes.count; i++) {
      if (strcmp(p.sizes.items[i].name, given.name) != 0) continue;
      p.sizes.items[i].value = given.value;
      found++;
    }
  return found == settings.sizes.count;
}

void check(const char *label, CaseFunction function, Sizes sizes) {
  if (walk.failed || is_timing()) return;
  Planned p = planned(label, function, sizes);
  int index = walk.cases++;
  if (settings.mode == MODE_LIST)
    return write_row("case", {walk.group, exact(walk.weight), case_name(p)});
  if (settings.group && strcmp(settings.group, walk.group) != 0) return;
  if (settings.case_limit && index >= settings.case_limit) return;
  if (settings.sizes.count > 0) {
    if (resize(p)) walk.resized = p;
  } else if (settings.mode != MODE_CHILD || index == settings.child_case) {
    run_case(p, index);
  }
}

void check(CaseFunction function, Sizes sizes) { check("", function, sizes); }

void bench(const char *label, CaseFunction function, Sizes sizes) {
  if (walk.failed || settings.mode != MODE_BENCH) return;
  CaseState s = run_case(planned(label, function, sizes), walk.cases++);
  if (s.reason) return;
  // A function of host arrays makes its own transfers, so its kernels cannot be timed from outside.
  bool has_transfers = false;
  for (const Storage *b : s.buffers) has_transfers |= b->memory != DEVICE && b->role != OUTPUT;
  write_row("bench", {s.name, exact(has_transfers ? 0 : s.kernel_ms), exact(s.total_ms),
                      exact(s.bytes), exact(s.flops)});
}

void bench(CaseFunction function, Sizes sizes) { bench("", function, sizes); }

void chart(const char *title, const char *x_label, Measure measure) {
  static const char *const names[] = {"kernel_time", "total_time", "kernel_bandwidth",
                                      "total_bandwidth"};
  chart_measure = measure;
  if (settings.mode == MODE_SWEEP && !walk.failed)
    write_row("chart", {title, x_label, names[measure]});
}

double point(const char *series, double x, CaseFunction function, Sizes sizes) {
  if (walk.failed || settings.mode != MODE_SWEEP) return 0;
  CaseState s = run_case(planned("", function, sizes), walk.cases++);
  if (s.reason) return 0;
  double ms = measures_total() ? s.total_ms : s.kernel_ms;
  bool is_time = chart_measure == KERNEL_TIME || chart_measure == TOTAL_TIME;
  double y = is_time ? ms : ms > 0 ? s.bytes / ms / 1e6 : 0;
  write_row("point", {series, exact(x), exact(y)});
  return y;
}

void conclude(const char *format, ...) {
  if (walk.failed || settings.mode != MODE_SWEEP) return;
  LAB_FORMATTED(text, format);
  write_row("conclusion", {text});
}

static FILE *open_or_give_up(const char *path, const char *mode) {
  FILE *file = fopen(path, mode);
  if (!file) give_up("%s: %s", path, strerror(errno));
  return file;
}

static bool parse_size(const char *argument) {
  const char *equals = strchr(argument, '=');
  if (!equals) return false;
  char *end;
  long long value = strtoll(equals + 1, &end, 10);
  if (*end || value < 1 || value > INT32_MAX) return false;
  push(settings.sizes, Size{strndup(argument, equals - argument), value});
  return true;
}

// All but --seed are for warplab's own use.
static bool parse_option(const char *option, const char *value) {
  auto is = [&](const char *name) { return strcmp(option, name) == 0; };
  if (is("--seed")) {
    settings.seed = strtoull(value, nullptr, 10);
  } else if (is("--record")) {
    settings.record = open_or_give_up(value, "we");
  } else if (is("--judge")) {
    settings.mode = MODE_JUDGE;
    settings.record = open_or_give_up(value, "re");
    settings.results = stdout;
  } else if (is("--list")) {
    settings.mode = MODE_LIST;
    settings.results = stdout;
  } else if (is("--group")) {
    settings.group = *value ? value : nullptr;
  } else if (is("--cases")) {
    settings.case_limit = (int)strtol(value, nullptr, 10);
  } else if (is("--last-lines")) {
    settings.last_lines = open_or_give_up(value, "we");
  } else if (is("--trace")) {
    settings.trace = value;
  } else if (is("--gpu")) {
    settings.on_card = strcmp(value, "real") == 0;
  } else if (is("--child")) {
    settings.mode = MODE_CHILD;
    settings.child_case = (int)strtol(value, nullptr, 10);
  } else if (is("--audit")) { // its kind, and the descriptor of its record
    char *rest;
    settings.audit = (int)strtol(value, &rest, 10);
    settings.record = fdopen((int)strtol(rest, nullptr, 10), "w");
    limit_audit();
  } else if (is("--bench") || is("--sweep")) {
    settings.mode = is("--bench") ? MODE_BENCH : MODE_SWEEP;
    settings.results = open_or_give_up(value, "we");
  } else {
    return false;
  }
  return true;
}

static bool parse_arguments(int count, char **arguments) {
  settings.seed = 1;
  settings.on_card = !warplabTraceMark;
  for (int i = 1; i < count; i++) {
    if (i + 1 < count && parse_option(arguments[i], arguments[i + 1]))
      i++;
    else if (!parse_size(arguments[i]))
      return false;
  }
  return true;
}

static void require_device() {
  cudaError_t status = cudaFree(nullptr);
  if (status != cudaSuccess) give_up("no GPU can be used: %s", cudaGetErrorString(status));
}

static void write_device() {
  int device = 0, memory_khz = 0, bus_bits = 0, clock_khz = 0;
  cudaDeviceProp properties;
  (void)cudaGetDevice(&device);
  (void)cudaGetDeviceProperties(&properties, device);
  (void)cudaDeviceGetAttribute(&memory_khz, cudaDevAttrMemoryClockRate, device);
  (void)cudaDeviceGetAttribute(&bus_bits, cudaDevAttrGlobalMemoryBusWidth, device);
  (void)cudaDeviceGetAttribute(&clock_khz, cudaDevAttrClockRate, device);
  write_row("device",
            {properties.name, exact(2e3 * memory_khz * bus_bits / 8), exact(1e3 * clock_khz),
             exact(properties.multiProcessorCount), exact(properties.major),
             exact(properties.minor), exact(properties.warpSize)});
}

static void print_last_line(FILE *file, bool failed, size_t errors) {
  fprintf(file, "%s %s", walk.title, failed ? "FAILED" : "PASSED");
  if (walk.with_error_count) fprintf(file, " (%zu errors)", errors);
  fprintf(file, "\n");
}

// Only the judge can tell by what means the outputs came about, so warplab picks one of two lines.
static void print_verdict() {
  if (walk.failed || !settings.last_lines) return print_last_line(stdout, walk.failed, walk.errors);
  print_last_line(settings.last_lines, false, 0);
  print_last_line(settings.last_lines, true, 1);
  fflush(settings.last_lines);
}

static int usage(const char *program) {
  fprintf(
      stderr,
      "usage: %s [--seed N] [SIZE=VALUE...]\n"
      "Runs every case, or one at the sizes given, such as n=1000. Each case's heading names its "
      "sizes.\n",
      program);
  return 2;
}

} // namespace lab

int main(int count, char **arguments) {
  using namespace lab;
  if (!parse_arguments(count, arguments)) return usage(arguments[0]);
  // Printing must not cost a timed call a write; elsewhere, it must not be lost in a crash.
  setvbuf(stdout, nullptr, is_timing() ? _IOFBF : _IOLBF, 0);
  if (settings.mode != MODE_JUDGE && settings.mode != MODE_LIST) require_device();
  pause_audit(true);
  if (is_timing()) write_device();
  plan();
  if (settings.sizes.count > 0 && !walk.resized.function) return usage(arguments[0]);
  if (settings.sizes.count > 0) run_case(walk.resized, walk.cases);
  if (settings.results && !walk.failed) write_row("passed", {exact(walk.cases)});
  if (!settings.results && !settings.record) print_verdict();
  return walk.failed;
}
