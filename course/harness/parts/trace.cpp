// Reads a run's events from the trace that warplab hands to the judge, and answers questions on
// them. A row is: case, run, kind, stream, bytes, direction, pinned, event, from, to, grid, block,
// the counts, the name.

namespace lab {

enum { MOST_TRACED_CALLS = 10000 }; // in one run; the virtual GPU drops the rest

static Event parse_event(char *row) {
  Event e = {};
  e.kind = (Kind)strtol(row, &row, 10);
  e.stream = strtoll(row, &row, 10);
  e.bytes = strtoull(row, &row, 10);
  e.direction = (Direction)strtol(row, &row, 10);
  e.pinned = strtol(row, &row, 10) != 0;
  e.event = strtoll(row, &row, 10);
  for (Place *place : {&e.from, &e.to})
    for (size_t *field : {&place->address, &place->pitch}) *field = strtoull(row, &row, 10);
  for (dim3 *shape : {&e.grid, &e.block})
    for (unsigned *side : {&shape->x, &shape->y, &shape->z}) *side = strtoul(row, &row, 10);
  double counts[sizeof(Counts) / sizeof(double)];
  for (double &count : counts) count = strtod(row, &row);
  memcpy(&e.counts, counts, sizeof counts);
  row += strspn(row, " ");
  e.name = strndup(row, strcspn(row, "\n"));
  return e;
}

static void load_events(CaseState &s) {
  s.events.count = 0;
  if (!settings.trace) return;
  FILE *file = fopen(settings.trace, "r");
  if (!file) give_up("%s: %s", settings.trace, strerror(errno));
  char *line = nullptr;
  size_t capacity = 0;
  while (getline(&line, &capacity, file) > 0) {
    char *row = line;
    if (strtol(row, &row, 10) == s.index && strtol(row, &row, 10) == s.runs)
      push(s.events, parse_event(row));
  }
  free(line);
  fclose(file);
}

bool Case::has_trace() const {
  state->judges_means = settings.trace && !failed();
  return state->judges_means;
}

bool Case::traced() const { return has_trace() && !state->has_finding; }
List<Event> Case::trace() const { return state->events; }

int Case::calls(const char *function) const {
  int count = 0;
  for (const Event &e : trace()) count += e.kind != LAUNCH && strcmp(e.name, function) == 0;
  return count;
}

int Case::copies(Direction direction) const {
  int count = 0;
  for (const Event &e : trace()) count += e.kind == COPY && e.direction == direction;
  return count;
}

int Case::launches() const {
  int count = 0;
  for (const Event &e : trace()) count += e.kind == LAUNCH;
  return count;
}

Counts Case::counts() const {
  double sums[sizeof(Counts) / sizeof(double)] = {}, one[sizeof(Counts) / sizeof(double)];
  for (const Event &e : trace()) {
    memcpy(one, &e.counts, sizeof one);
    for (size_t i = 0; i < sizeof one / sizeof *one; i++) sums[i] += one[i];
  }
  Counts total;
  memcpy(&total, sums, sizeof total);
  return total;
}

Event Case::widest_launch() const {
  Event widest = {};
  widest.grid = widest.block = dim3(0, 0, 0);
  for (const Event &e : trace())
    if (e.kind == LAUNCH && e.threads() > widest.threads()) widest = e;
  return widest;
}

// No launch at all is work on the host, which has its own message.
void Case::require_parallel() {
  Event e = widest_launch();
  state->judges_means = true;
  require(launches() == 0 || (e.blocks() > 1 && e.threads() >= 256),
          "the result is right, but the widest launch is only <<<%.0f, %.0f>>>", e.blocks(),
          e.block_threads());
  help("a block runs on one SM, and the rest of the card stands idle: share the work among many "
       "blocks of 128 threads or more");
  if (failed() || state->has_finding || !state->spread_reason) return;
  require(!*state->spread_reason, "the result is right, but %s", state->spread_reason);
  help("%s", state->spread_help);
}

double Case::copied_bytes(Direction direction) const {
  double bytes = 0;
  for (const Event &e : trace()) bytes += e.direction == direction ? (double)e.bytes : 0;
  return bytes;
}

void Case::require_all_freed() {
  int made = 0, freed = 0;
  for (const Event &e : trace()) {
    if (e.kind != CALL || e.bytes == 0) continue;
    made += strcasestr(e.name, "alloc") != nullptr;
    freed += strstr(e.name, "Free") != nullptr;
  }
  state->judges_means = true;
  require(!traced() || freed >= made, "the function leaks memory: %d allocated, %d freed", made,
          freed);
  help("give each allocation back before the function returns, or every call uses up more of the "
       "card");
}

// A right kernel may store an element twice, as `c[i] = a[i]; c[i] += b[i];` does. The program asks
// too, or it would go on to sizes at which the repeats take minutes.
void Case::require_no_repeats(double output_bytes) {
  double stored = counts().global_store_bytes;
  if (settings.mode == MODE_PROGRAM && warplabStoredBytes) stored = (double)warplabStoredBytes();
  state->judges_means = true;
  require(state->has_finding || stored < 2.5 * output_bytes,
          "the numbers are right, but threads repeat each other's work: on average, each element "
          "is stored %.1f times",
          stored / output_bytes);
}

// Right numbers earn nothing if the host worked them out.
static void fail_host_work(CaseState &s, const char *evidence) {
  fail(s, "host-work", formatted("the work was done on the host: %s", evidence),
       "the result must be worked out by a kernel: a __global__ function, launched with "
       "<<<blocks, threads>>>. The host may check it afterwards");
}

// The plain cases, which need no audit.
static void require_work_on_device(Case &c) {
  CaseState &s = *c.state;
  if (!c.traced() || !s.needs_kernel) return;
  double input_bytes = 0;
  for (const Storage *b : s.buffers) input_bytes += b->role == OUTPUT ? 0 : (double)b->bytes();
  Counts counts = c.counts();
  double wanted = s.kernel_reads < 0 ? input_bytes : s.kernel_reads;
  double read = 32 * (counts.global_load_sectors + counts.global_atomics);
  if (c.launches() == 0) fail_host_work(s, "no kernel was launched");
  if (counts.global_store_requests + counts.global_atomics == 0)
    fail_host_work(s, "no kernel stored anything");
  if (wanted > 4096 && s.events.count < MOST_TRACED_CALLS && read < 0.75 * wanted)
    fail_host_work(s, formatted("kernels read %.0f of the %.0f bytes of input", read, wanted));
}

} // namespace lab
