#include "gpu/api/libraries/cufft/transform.h"

#include <dlfcn.h>
#include <limits.h>
#include <math.h>
#include <stdio.h>

#include "gpu/api/libraries/cufft/lines/lines.h"
#include "gpu/api/libraries/library.h"

FftSide fft_side(const FftTransform *transform, bool is_output) {
  const FftShape *shape = &transform->shape;
  bool is_real = fft_is_real(shape->type, is_output);
  FftSide side = {.is_double = fft_is_double(shape->type), .parts = is_real ? 1 : 2};
  memcpy(side.extents, shape->extents, sizeof side.extents);
  memcpy(side.strides, shape->strides[is_output], sizeof side.strides);
  int64_t half = shape->extents[FFT_LAST_AXIS] / 2 + 1, stride = 1;
  if (fft_is_real(shape->type, !is_output)) side.extents[FFT_LAST_AXIS] = half;
  bool is_padded = is_real && transform->input == transform->output;
  for (int axis = FFT_LAST_AXIS; axis >= 0 && !shape->has_strides; axis--) {
    side.strides[axis] = stride;
    stride *= axis == FFT_LAST_AXIS && is_padded ? 2 * half : side.extents[axis];
  }
  return side;
}

static uint64_t span_of(const FftSide *side) {
  uint64_t span = 1;
  for (int axis = 0; axis < FFT_AXES; axis++)
    span += (uint64_t)((side->extents[axis] - 1) * side->strides[axis]);
  return span;
}

// First all from its first element to its last, and then those that are used. A LibraryArray has
// room for two axes beside a row, so there is one for each place along any others.
static void name_side(TaskRun *run, FftSide *side, LibraryArray use) {
  LibraryArray whole = task_vector(use.name, use.pointer, fft_element_bytes(side), span_of(side));
  whole.help = "a real transform of n has n / 2 + 1 complex results, and in place each real row is "
               "padded to that size; the arrays must be in device memory, and hold the whole batch";
  if (!(side->bytes = task_uses(run, whole))) return;
  uint64_t extents[FFT_AXES + 1] = {1, 1, 1, 1, 1}, strides[FFT_AXES + 1] = {1};
  for (int axis = FFT_LAST_AXIS, level = 0; axis >= 0; axis--) {
    if (side->extents[axis] == 1) continue;
    if ((uint64_t)side->strides[axis] != strides[level] * extents[level])
      strides[++level] = (uint64_t)side->strides[axis];
    extents[level] *= (uint64_t)side->extents[axis];
  }
  use.element_bytes = whole.element_bytes;
  use.length = extents[0];
  use.lines = extents[1], use.line_stride = strides[1];
  use.count = extents[2], use.stride = strides[2];
  use.shape = use.length > 1 && use.lines > 1 ? ARRAY_BY_ROWS : ARRAY_VECTOR;
  for (uint64_t i = 0; i < extents[3] * extents[4]; i++) {
    uint64_t offset = i % extents[3] * strides[3] + i / extents[3] * strides[4];
    use.pointer = (const char *)whole.pointer + offset * use.element_bytes;
    task_uses(run, use);
  }
}

typedef struct {
  FftLine *transform;
  FftKind kind;
  int axis, n;
  const FftSide *to, *from;
  _Atomic bool has_failed;
} FftPass;

// So many neighbouring lines share the cache's lines, where they run across the rows.
enum { GROUP = 8, LONGEST_GROUPED = 1 << 14, ELEMENTS_AT_ONCE = 1 << 15 };

static char *line_start(const FftSide *side, int along, uint64_t line) {
  int64_t offset = 0, rest = (int64_t)line;
  for (int axis = FFT_LAST_AXIS; axis >= 0; axis--) {
    if (axis == along) continue;
    offset += rest % side->extents[axis] * side->strides[axis];
    rest /= side->extents[axis];
  }
  return side->bytes + offset * fft_element_bytes(side);
}

#define MOVE(Real, parts)                                                                          \
  for (int64_t i = 0; i < length; i++)                                                             \
    for (uint64_t line = 0; line < count; line++)                                                  \
      for (int part = 0; part < (parts); part++) {                                                 \
        Real *there = (Real *)starts[line] + i * stride * (parts) + part;                          \
        double *here = lines + line * room + i * (parts) + part;                                   \
        if (stores)                                                                                \
          *there = (Real)*here;                                                                    \
        else                                                                                       \
          *here = *there;                                                                          \
      }

// Between `count` lines of an array, and doubles that start `room` apart.
static inline void move_lines(const FftSide *side, int axis, uint64_t first, uint64_t count,
                              double *lines, size_t room, bool stores) {
  char *starts[GROUP];
  int64_t length = side->extents[axis], stride = side->strides[axis];
  for (uint64_t line = 0; line < count; line++) starts[line] = line_start(side, axis, first + line);
  if (side->is_double && side->parts == 2) MOVE(double, 2)
  if (side->is_double && side->parts == 1) MOVE(double, 1)
  if (!side->is_double && side->parts == 2) MOVE(float, 2)
  if (!side->is_double && side->parts == 1) MOVE(float, 1)
}

static void transform_lines(void *context, uint64_t begin, uint64_t end) {
  FftPass *pass = context;
  uint64_t group = pass->from->strides[pass->axis] > 1 && pass->n <= LONGEST_GROUPED ? GROUP : 1;
  size_t room = 2 * (size_t)pass->n + GROUP;
  double *from = malloc(2 * group * room * sizeof *from);
  for (uint64_t count; from && begin < end; begin += count) {
    double *to = from + group * room;
    count = end - begin < group ? end - begin : group;
    move_lines(pass->from, pass->axis, begin, count, from, room, false);
    for (uint64_t line = 0; line < count; line++)
      if (!pass->transform(pass->kind, to + line * room, from + line * room, pass->n))
        pass->has_failed = true;
    move_lines(pass->to, pass->axis, begin, count, to, room, true);
  }
  if (!from) pass->has_failed = true;
  free(from);
}

static FftLine *load_lines(void) {
  static FftLine *transform;
  Dl_info own;
  char path[PATH_MAX];
  if (transform || !dladdr(&transform, &own)) return transform;
  snprintf(path, sizeof path, "%.*swarplab/fft.so", (int)(basename(own.dli_fname) - own.dli_fname),
           own.dli_fname);
  void *module = dlopen(path, RTLD_NOW | RTLD_LOCAL);
  if (!module) runtime_refuse(dlerror(), NULL, (SourceLoc){0});
  return transform = (FftLine *)dlsym(module, FFT_LINE_SYMBOL);
}

static void transform_along(int axis, FftKind kind, const FftShape *shape, const FftSide *to,
                            const FftSide *from) {
  FftPass pass = {load_lines(), kind, axis, (int)shape->extents[axis], to, from, false};
  uint64_t lines = 1;
  for (int other = 0; other < FFT_AXES; other++)
    lines *= other == axis ? 1 : (uint64_t)to->extents[other];
  library_share_out(lines,
                    align_up(ELEMENTS_AT_ONCE / (size_t)pass.n + 1, lines > GROUP ? GROUP : 1),
                    transform_lines, &pass);
  if (pass.has_failed) runtime_refuse_feature("a transform this long in this computer's memory");
}

// Whether each line of the result takes the place of its own input, and of no other line's.
static bool lines_coincide(const FftSide *a, const FftSide *b) {
  for (int axis = 0; axis < FFT_LAST_AXIS; axis++)
    if (a->extents[axis] > 1 && a->strides[axis] * a->parts != b->strides[axis] * b->parts)
      return false;
  int64_t stride = a->strides[FFT_LAST_AXIS];
  return stride == b->strides[FFT_LAST_AXIS] && (stride == 1 || a->parts == b->parts);
}

static bool has_large_prime(int64_t n) {
  enum { LARGEST_DIRECT = 127 };
  for (int p = 2; p <= LARGEST_DIRECT && n > 1; p++)
    while (n % p == 0) n /= p;
  return n > 1;
}

// A card does a short axis in one kernel, a long one in several, and one with a large prime factor
// as a convolution. Between real and complex, several axes take one more.
static LibraryCost cost_of(const FftShape *shape) {
  enum { BITS_OF_ONE_KERNEL = 14, BITS_OF_EACH_KERNEL = 10 };
  double points = 1, kernels = 0;
  for (int axis = 1; axis < FFT_AXES; axis++) {
    double bits = log2((double)shape->extents[axis]);
    points *= (double)shape->extents[axis];
    kernels += (has_large_prime(shape->extents[axis]) ? 3 : 1) *
               (bits > BITS_OF_ONE_KERNEL ? ceil(bits / BITS_OF_EACH_KERNEL) : bits > 0);
  }
  bool is_real = fft_is_real(shape->type, false) || fft_is_real(shape->type, true);
  kernels += is_real && shape->extents[1] * shape->extents[2] > 1;
  return (LibraryCost){
      .flops = (is_real ? 2.5 : 5) * points * log2(points) * (double)shape->extents[0],
      .arithmetic = fft_is_double(shape->type) ? ARITHMETIC_DOUBLE : ARITHMETIC_FLOAT,
      .efficiency = 0.5,
      .extra_passes = fmax(kernels - 1, 0),
      .extra_kernels = fmax(kernels - 1, 0)};
}

// As on a card, a real result of several dimensions overwrites the input.
void fft_run(TaskRun *run, const void *arguments) {
  const FftTransform *transform = arguments;
  const FftShape *shape = &transform->shape;
  FftSide input = fft_side(transform, false), output = fft_side(transform, true);
  bool to_real = output.parts == 1, from_real = input.parts == 1;
  name_side(run, &input,
            (LibraryArray){"idata", transform->input, .is_read = true,
                           .is_written = to_real && shape->extents[1] * shape->extents[2] > 1});
  name_side(run, &output, (LibraryArray){"odata", transform->output, .is_written = true});
  if (!task_begin(run, cost_of(shape))) return;
  if (input.bytes == output.bytes && !lines_coincide(&input, &output))
    input.bytes =
        arena_copy(task_arena(run), input.bytes, span_of(&input) * fft_element_bytes(&input));

  FftKind kind = to_real || (!from_real && transform->direction > 0) ? FFT_INVERSE : FFT_FORWARD;
  const FftSide *spectrum = to_real ? &input : &output;
  if (!to_real)
    transform_along(FFT_LAST_AXIS, from_real ? FFT_FROM_REAL : kind, shape, &output, &input);
  for (int axis = 1; axis < FFT_LAST_AXIS; axis++)
    if (shape->extents[axis] > 1) transform_along(axis, kind, shape, spectrum, spectrum);
  if (to_real) transform_along(FFT_LAST_AXIS, FFT_TO_REAL, shape, &output, &input);
}
