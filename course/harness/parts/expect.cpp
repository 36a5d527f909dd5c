// Compares an output with the CPU's values, and says where it is wrong and what that suggests.

namespace lab {

static double value_at(const Storage &b, const void *data, size_t i) {
  if (b.number == OPAQUE) give_up("`%s` holds no numbers: use require, not expect", b.name);
  bool is_wide = b.element_bytes == 8;
  if (b.number == REAL) return is_wide ? ((const double *)data)[i] : ((const float *)data)[i];
  if (b.number == SIGNED)
    return is_wide ? (double)((const int64_t *)data)[i] : ((const int32_t *)data)[i];
  if (b.element_bytes == 1) return ((const uint8_t *)data)[i];
  return is_wide ? (double)((const uint64_t *)data)[i] : ((const uint32_t *)data)[i];
}

static bool is_untouched(const Storage &b, size_t i) {
  size_t offset = i * b.element_bytes;
  return memcmp((char *)b.before + offset, (char *)b.after + offset, b.element_bytes) == 0;
}

// Written so that NaN fails.
static bool is_right(double got, Expected wanted) {
  return fabs(got - wanted.value) <= wanted.tolerance;
}

static const char *element_name(const Storage &b, size_t i) {
  if (b.columns) return formatted("%s[%zu][%zu]", b.name, i / b.columns, i % b.columns);
  return b.count == 1 && strchr(b.name, ' ') ? b.name : formatted("%s[%zu]", b.name, i);
}

static const char *number_text(const Storage &b, double value) {
  if (isnan(value)) return "NaN";
  return formatted("%.*g", b.number == REAL && b.element_bytes == 4 ? 8 : 17, value);
}

struct Range {
  size_t first = SIZE_MAX, last = 0;
  void add(size_t i) {
    if (i < first) first = i;
    if (i > last) last = i;
  }
  size_t length() const { return last - first + 1; }
};

struct Mismatch {
  size_t count = 0, untouched = 0, nans = 0, added_to = 0;
  Range elements, rows, columns;
  List<const char *> examples = {};
};

static void add_mismatch(Mismatch &m, const Storage &b, size_t i, Expected wanted) {
  double got = value_at(b, b.after, i);
  bool untouched = is_untouched(b, i);
  m.count++;
  m.untouched += untouched;
  m.nans += isnan(got) && !untouched;
  m.added_to += b.role == OUTPUT && !untouched && is_right(got - value_at(b, b.before, i), wanted);
  m.elements.add(i);
  if (b.columns) m.rows.add(i / b.columns);
  if (b.columns) m.columns.add(i % b.columns);
  if (m.examples.count >= (b.count <= 16 ? 16U : 3U)) return;
  const char *is = untouched && b.role == OUTPUT ? "was never written"
                   : untouched                   ? formatted("is still %s", number_text(b, got))
                                                 : formatted("is %s", number_text(b, got));
  push(m.examples,
       formatted("%s %s; expected %s", element_name(b, i), is, number_text(b, wanted.value)));
}

// A random choice, with both ends in full.
static bool is_sampled(const CaseState &s, const Storage &b, size_t i) {
  if (!s.sample || b.count <= s.sample || i < 64 || b.count - i <= 64) return true;
  uint64_t state = i ^ settings.seed;
  return next_random(state) < UINT64_MAX / b.count * s.sample;
}

static Mismatch compare(const CaseState &s, const Storage &b, Formula formula) {
  Mismatch m;
  for (size_t i = 0; i < b.count; i++) {
    double got = value_at(b, b.after, i);
    bool is_suspect = isnan(got) || (b.role == OUTPUT && b.number != REAL && is_untouched(b, i));
    // Once enough are known to be wrong, a sampled output is not worth a CPU reference of them all.
    if (!is_sampled(s, b, i) && (!is_suspect || m.count > s.sample)) continue;
    Expected wanted = formula.at(formula.callable, i);
    if (!is_right(got, wanted)) add_mismatch(m, b, i, wanted);
  }
  return m;
}

static const char *range_text(const char *noun, Range range) {
  if (range.length() == 1) return formatted("%s %zu", noun, range.first);
  return formatted("%ss %zu to %zu", noun, range.first, range.last);
}

static const char *describe(const Storage &b, const Mismatch &m) {
  if (b.count == 1) return m.examples.items[0];
  const char *fault = m.untouched < m.count ? "wrong"
                      : b.role == OUTPUT    ? "never written"
                                            : "never changed";
  const char *was = m.count == 1 ? "was" : "were";
  if (m.untouched < m.count) was = m.count == 1 ? "is" : "are";
  if (m.count == b.count)
    return formatted("all %zu elements of `%s` %s %s", m.count, b.name, was, fault);
  if (b.columns && m.count == m.rows.length() * m.columns.length())
    return formatted("%s, %s of `%s` %s %s", range_text("row", m.rows),
                     range_text("column", m.columns), b.name, was, fault);
  if (!b.columns && m.count == m.elements.length())
    return formatted("%s of `%s` %s %s", range_text("element", m.elements), b.name, was, fault);
  return formatted("%zu of the %zu elements of `%s` %s %s, from %s to %s", m.count, b.count, b.name,
                   was, fault, element_name(b, m.elements.first), element_name(b, m.elements.last));
}

static const char *likely_cause(const Storage &b, const Mismatch &m) {
  if (m.added_to == m.count)
    return "the right amount was added to what the output held before: set it to zero first";
  if (m.nans == m.count)
    return "NaN comes from 0/0, from memory that nobody wrote, or from adding to an output, which "
           "starts as NaN here and not as zero";
  if (m.untouched < m.count) return nullptr;
  if (m.count == b.count && b.memory != DEVICE)
    return "nothing reached this host array: is the result copied back to it?";
  if (m.count == b.count)
    return "no thread stored anything there: is the kernel launched, and does it store its result?";
  if (b.columns)
    return "the grid must cover every row and column: round both counts of blocks up, and check "
           "which of x and y goes with which";
  if (m.elements.last + 1 == b.count && m.count == m.elements.length())
    return b.memory == DEVICE ? "no thread reaches the end: round the number of blocks up, and use "
                                "blockIdx as well as threadIdx in the index"
                              : "the end is missing: sizes of copies are in bytes, not elements, "
                                "and the grid must be rounded up";
  return "no thread has those indices: work the index out by hand for a few blocks and threads";
}

bool Case::expect_formula(const Storage &storage, Formula formula) {
  if (!storage.after) give_up("`%s` is an input: there is nothing to expect of it", storage.name);
  state->just_failed = false;
  state->judges_means = false;
  if (failed()) return false;
  if (!formula.at) return true;
  Mismatch m = compare(*state, storage, formula);
  if (m.count == 0) return true;
  fail(*state, m.untouched == m.count ? "unwritten-output" : "wrong-output", describe(storage, m),
       likely_cause(storage, m));
  state->errors = m.count;
  state->wrong_buffer = &storage;
  if (storage.count > 1) state->details = m.examples;
  return false;
}

void Case::suspect_formula(const Storage &storage, Formula formula, const char *cause) {
  if (state->wrong_buffer != &storage || compare(*state, storage, formula).count > 0) return;
  state->help = cause;
  state->wrong_buffer = nullptr;
}

} // namespace lab
