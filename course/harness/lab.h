// What a lab's check.cpp is written against: cases, buffers, expectations and the run's trace.
//
// check.cpp is built twice. Linked with the learner's file it is the lab's program, which runs the
// cases and can record what came back. With LAB_JUDGE it is the judge, which holds none of the
// learner's code: it makes the same inputs, takes the outputs from the record, and gives the
// verdict. For grading the program is built with LAB_RECORDER, and holds no expected values.
#pragma once
#include <cuda_runtime.h>
#include <initializer_list>
#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define LAB_PRINTF(format_at) __attribute__((format(printf, format_at, (format_at) + 1)))
// Code so marked has its caller's line, so a finding shows the line of check.cpp that names a
// buffer.
#ifdef __clang__
#define LAB_AT_CALLER __attribute__((always_inline, nodebug))
#else
#define LAB_AT_CALLER
#endif

namespace lab {

template <class T> struct List {
  T *items;
  size_t count;
  const T *begin() const { return items; }
  const T *end() const { return items + count; }
};

// ---- Buffers ------------------------------------------------------------------------------------

enum Memory { DEVICE, HOST, PINNED };
enum Role { INPUT, OUTPUT, INOUT };
enum Number { SIGNED, UNSIGNED, REAL, OPAQUE };

// A count of elements, or {rows, columns} of a row-major matrix.
struct Shape {
  size_t count, columns;
  Shape(long long elements) : count(elements), columns(0) {}
  Shape(long long rows, long long cols) : count(rows * cols), columns(cols) {}
};

struct Storage {
  const char *name;
  Role role;
  Memory memory;
  Number number;
  size_t element_bytes, count, columns;
  void *pointer, *before, *after;
  size_t bytes() const { return element_bytes * count; }
};

template <class T> struct Buffer {
  T *ptr;         // for the learner's function, inside run() only
  T *before;      // on the host: what each run starts from
  const T *after; // on the host: what the last run left in an output or inout
  size_t count;
  const Storage *storage;
};

template <class T> constexpr Number number_of(const T *) { return OPAQUE; }
constexpr Number number_of(const float *) { return REAL; }
constexpr Number number_of(const double *) { return REAL; }
constexpr Number number_of(const int *) { return SIGNED; }
constexpr Number number_of(const long *) { return SIGNED; }
constexpr Number number_of(const long long *) { return SIGNED; }
constexpr Number number_of(const unsigned char *) { return UNSIGNED; }
constexpr Number number_of(const unsigned *) { return UNSIGNED; }
constexpr Number number_of(const unsigned long *) { return UNSIGNED; }
constexpr Number number_of(const unsigned long long *) { return UNSIGNED; }

// ---- Expected values ----------------------------------------------------------------------------

struct Expected {
  double value, tolerance;
  Expected(double exact, double within = 0) : value(exact), tolerance(within) {}
};

// A sum of terms of type T, with the error that any order of adding them can have. Whole numbers
// that stay small add exactly in every order, so for them the tolerance is zero.
template <class T> struct Sum {
  double value = 0, magnitude = 0, terms = 0;
  bool whole = true;
  void add(double term) {
    value += term;
    magnitude += fabs(term);
    terms += 1;
    whole = whole && term == (double)(long long)term;
  }
  operator Expected() const {
    double epsilon = sizeof(T) == sizeof(float) ? 0x1p-23 : 0x1p-52;
    bool exact = whole && magnitude * epsilon <= 2;
    return Expected(value, exact ? 0 : (terms + 1) * epsilon * magnitude);
  }
};

// ---- The trace ----------------------------------------------------------------------------------

// The lanes of the virtual GPU that the counts come from.
#ifdef __WARPLAB_LANES
enum { COUNTED_LANES = __WARPLAB_LANES };
#else
enum { COUNTED_LANES = 32 };
#endif

struct Counts {
  double global_load_requests, global_load_sectors, global_store_requests, global_store_sectors;
  double shared_load_wavefronts, shared_store_wavefronts; // passes through the banks
  double bank_conflicts;                                  // passes beyond the fewest possible
  double global_atomics, shared_atomics;                  // per thread
  double barriers, shuffles;                              // per warp
  double global_load_bytes, global_store_bytes;           // summed over threads
};

enum Kind { CALL, COPY, LAUNCH };
enum Direction { NOWHERE, HOST_TO_HOST, HOST_TO_DEVICE, DEVICE_TO_HOST, DEVICE_TO_DEVICE };

// One end of a copy. The pitch is that of a 2-D copy.
struct Place {
  size_t address, pitch;
};

// One call of the runtime that the learner's code made.
struct Event {
  Kind kind;
  const char *name; // the function, as "cudaMemcpyAsync"; of a launch, the kernel
  long long stream; // 0 is the default stream
  size_t bytes;     // allocated, copied or set; of a launch, its dynamic shared memory
  Direction direction;
  bool pinned;     // the host side of a copy
  long long event; // recorded or waited for; 0 for none, or one that was never recorded
  Place from, to;
  dim3 grid, block;
  Counts counts;
  double blocks() const { return (double)grid.x * grid.y * grid.z; }
  double block_threads() const { return (double)block.x * block.y * block.z; }
  double threads() const { return blocks() * block_threads(); }
  double warps() const { return blocks() * ceil(block_threads() / (int)COUNTED_LANES); }
};

// ---- A case -------------------------------------------------------------------------------------

struct Size {
  const char *name;
  long long value;
};

// What a run wrote on standard output and, from a child, on standard error too.
struct Printed {
  const char *text;
  bool returned; // false if the process ended inside the learner's function,
  int status;    // with this exit status, or 128 + a signal
  bool contains(const char *part) const { return strstr(text, part) != nullptr; }
};

// A callable with its type erased. The judge's is empty, so that it links without the learner's
// file.
struct Action {
  void (*call)(void *);
  void *callable;
  template <class F> static Action of(F &callable) {
#ifdef LAB_JUDGE
    return {nullptr, &callable};
#else
    return {[](void *f) { (*(F *)f)(); }, &callable};
#endif
  }
};

struct Formula {
  Expected (*at)(void *, size_t);
  void *callable;
  template <class F> static Formula of(F &callable) {
#ifdef LAB_RECORDER
    return {nullptr, &callable};
#else
    return {[](void *f, size_t i) -> Expected { return (*(F *)f)(i); }, &callable};
#endif
  }
};

// Only a case's first failure is reported; its function still runs to the end.
class Case {
public:
  int operator[](const char *size_name) const;

  // Inputs start random: reals in [-1, 1), bytes 0 to 255, other integers 0 to 999. Write to
  // `before` for anything else. Outputs start poisoned. The case frees them all.
  template <class T> LAB_AT_CALLER Buffer<T> input(const char *name, Shape n, Memory in = DEVICE) {
    return buffer<T>(name, INPUT, n, in);
  }
  template <class T> LAB_AT_CALLER Buffer<T> output(const char *name, Shape n, Memory in = DEVICE) {
    return buffer<T>(name, OUTPUT, n, in);
  }
  template <class T> LAB_AT_CALLER Buffer<T> inout(const char *name, Shape n, Memory in = DEVICE) {
    return buffer<T>(name, INOUT, n, in);
  }
  double random_real(double low, double high);         // in [low, high)
  long long random_int(long long low, long long high); // in [low, high]
  // Whole numbers from -limit to limit, never 0: sums of them are exact, and every term shows.
  template <class T> void fill_whole(Buffer<T> &buffer, int limit) {
    for (size_t i = 0; i < buffer.count; i++) {
      long long value = random_int(-limit, limit - 1);
      buffer.before[i] = (T)(value < 0 ? value : value + 1);
    }
  }

  // Zeroes elements at random until about so many are left, to keep a long sum exact.
  template <class T> void thin_out(Buffer<T> &buffer, long long left) {
    long long count = (long long)buffer.count;
    for (long long i = 0; count > left && i < count - 1; i++)
      if (random_int(0, count - 1) >= left) buffer.before[i] = 0;
  }

  // Resets the buffers, calls `f`, waits for the device, and fetches the outputs. Only `f` may name
  // the learner's functions.
  template <class F> void run(F f) { run_action(Action::of(f)); }
  template <class F> Printed run_captured(F f) { return capture_action(Action::of(f)); }
  // In a new process, which `f` may end. It must be the case's only run, and fetches no outputs.
  template <class F> Printed run_in_child(F f) { return spawn_action(Action::of(f)); }
  // The check's own use of the runtime: `f` fills in a T, which the judge gets too.
  template <class T, class F> T observe(F f) {
    T value = T();
    auto fill = [&] { f(value); };
    observe_action(Action::of(fill), &value, sizeof value);
    return value;
  }

  // `f(i)` gives element i: a number, an Expected or a Sum. It is called in rising order of i.
  template <class T, class F> bool expect(const Buffer<T> &buffer, F f) {
    return expect_formula(*buffer.storage, Formula::of(f));
  }
  // After a failed expect of this buffer: if it holds `f(i)` instead, `cause` is the likely cause.
  template <class T, class F> void suspect(const Buffer<T> &buffer, F f, const char *cause) {
    suspect_formula(*buffer.storage, Formula::of(f), cause);
  }
  // Later expects work out about so many elements. The rest need only be written, and not NaN.
  void sample(size_t elements);
  // Fails unless `holds`, which it returns. The reason says what is so, and gives no advice.
  bool require(bool holds, const char *reason, ...) LAB_PRINTF(3);
  // The likely cause or the remedy, if the expect or require just before was the one that failed.
  void help(const char *format, ...) LAB_PRINTF(2);
  bool failed() const;
  bool has_finding() const; // an error finding, whose own advice beats a guess from the numbers
  void note(const char *format, ...) LAB_PRINTF(2); // shown with the result, pass or fail

  // The last run's trace. Only the judge of a run on the virtual GPU has one.
  bool traced() const;
  bool has_trace() const; // even after an error finding, for a requirement that names its cause
  List<Event> trace() const;
  int calls(const char *function) const;
  int copies(Direction direction) const;
  double copied_bytes(Direction direction) const;
  int launches() const;
  Counts counts() const;       // over all launches
  Event widest_launch() const; // the one with the most threads
  // Fails unless some launch has several blocks and at least 8 warps' worth of threads in all, and
  // the work is spread over them.
  void require_parallel();
  // These do nothing without a trace. The first fails unless every allocation was freed, the second
  // if threads stored so much more than these bytes that they must be repeating each other's work.
  void require_all_freed();
  void require_no_repeats(double output_bytes);

  // A case fails unless its outputs come from kernels that read all inputs and inouts. These change
  // that.
  void kernels_read(double bytes);
  void no_kernel_needed();

  // Before run(), for bench: the bytes that must be read plus written, and the arithmetic.
  void work(double bytes, double flops = 0);
  double kernel_ms() const; // of the last run, between two events; 0 in the judge

  struct CaseState *state;

private:
  template <class T> LAB_AT_CALLER Buffer<T> buffer(const char *name, Role r, Shape n, Memory in) {
    Storage *s = add_storage(name, r, in, number_of((const T *)nullptr), sizeof(T), n);
    if (needs_device_memory(*s)) allocated(*s, cudaMalloc(&s->pointer, s->bytes()));
    return {(T *)s->pointer, (T *)s->before, (const T *)s->after, s->count, s};
  }
  Storage *add_storage(const char *name, Role role, Memory memory, Number number,
                       size_t element_bytes, Shape shape);
  static bool needs_device_memory(const Storage &storage);
  static void allocated(const Storage &storage, cudaError_t status);
  void run_action(Action action);
  Printed capture_action(Action action);
  Printed spawn_action(Action action);
  void observe_action(Action action, void *value, size_t bytes);
  bool expect_formula(const Storage &storage, Formula formula);
  void suspect_formula(const Storage &storage, Formula formula, const char *cause);
};

// ---- The plan -----------------------------------------------------------------------------------

using CaseFunction = void (*)(Case &);
using Sizes = std::initializer_list<Size>;

// Each check.cpp defines this, and calls the functions below from it.
void plan();

bool on_card();
// The program's last line is "TITLE PASSED" or "TITLE FAILED", perhaps with "(N errors)".
void title(const char *text, bool with_error_count = false);
// The cases that follow earn their share of the lab's points together: this weight, over that of
// all groups. A name that was used before adds to that group.
void group(const char *name, double weight = 1);
// A number in [low, high] that depends on the seed, for a size that cannot be known in advance.
int random_size(int low, int high);
// Smallest first: the run stops at the first case that fails.
void check(CaseFunction function, Sizes sizes = {});
void check(const char *label, CaseFunction function, Sizes sizes = {});
// A row of `warplab bench`.
void bench(CaseFunction function, Sizes sizes = {});
void bench(const char *label, CaseFunction function, Sizes sizes = {});

// KERNEL is the time between two events around the call. TOTAL is the host's time for the call, the
// wait for it, and the copies of DEVICE buffers there and back.
enum Measure { KERNEL_TIME, TOTAL_TIME, KERNEL_BANDWIDTH, TOTAL_BANDWIDTH };
// Starts a chart of a sweep. KERNEL_BANDWIDTH is drawn against the device's peak.
void chart(const char *title, const char *x_label, Measure measure);
// Times a case, and returns its value in ms or GB/s; 0 when the sweep is not being run.
double point(const char *series, double x, CaseFunction function, Sizes sizes = {});
void conclude(const char *format, ...) LAB_PRINTF(1); // a sentence under the chart

} // namespace lab

// warplab builds the harness once for all labs. A plain nvcc or hipcc line gets it from here.
#ifndef LAB_HARNESS_LINKED
#include "lab.cpp" // NOLINT(bugprone-suspicious-include)
#endif
