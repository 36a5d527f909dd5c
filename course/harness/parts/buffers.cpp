// A case's buffers: random inputs and poisoned outputs go in, and what the run left comes out.

namespace lab {

// SplitMix64, so that the program and the judge agree on every platform.
static uint64_t next_random(uint64_t &state) {
  uint64_t z = state += 0x9e3779b97f4a7c15ULL;
  z = (z ^ (z >> 30)) * 0xbf58476d1ce4e5b9ULL;
  z = (z ^ (z >> 27)) * 0x94d049bb133111ebULL;
  return z ^ (z >> 31);
}

double Case::random_real(double low, double high) {
  return low + (high - low) * (double)(next_random(state->random) >> 11) * 0x1p-53;
}

long long Case::random_int(long long low, long long high) {
  return low + (long long)(next_random(state->random) % (uint64_t)(high - low + 1));
}

template <class T> static void fill_random(Case &c, const Storage &b, double low, double high) {
  for (size_t i = 0; i < b.count; i++) ((T *)b.before)[i] = (T)c.random_real(low, high);
}

static void fill_input(Case &c, const Storage &b) {
  if (b.number == OPAQUE) return;
  bool is_wide = b.element_bytes == 8;
  if (b.number == REAL && is_wide) return fill_random<double>(c, b, -1, 1);
  if (b.number == REAL) return fill_random<float>(c, b, -1, 1);
  if (b.element_bytes == 1) return fill_random<uint8_t>(c, b, 0, 256);
  if (is_wide) return fill_random<int64_t>(c, b, 0, 1000);
  fill_random<int32_t>(c, b, 0, 1000);
}

// Reals get a signalling NaN. Arithmetic changes its bits, which tells "added to" from "untouched".
static void fill_poison(const Storage &b) {
  if (b.number != REAL) memset(b.before, 0xa5, b.bytes());
  for (size_t i = 0; b.number == REAL && i < b.count; i++) {
    if (b.element_bytes == 4)
      ((uint32_t *)b.before)[i] = 0x7fa5a5a5;
    else
      ((uint64_t *)b.before)[i] = 0x7ff5a5a5a5a5a5a5;
  }
}

bool Case::needs_device_memory(const Storage &storage) {
  return settings.mode != MODE_JUDGE && storage.memory == DEVICE;
}

void Case::allocated(const Storage &storage, cudaError_t status) {
  if (status == cudaSuccess) return;
  give_up("allocating %zu bytes for `%s` failed: %s", storage.bytes(), storage.name,
          cudaGetErrorString(status));
}

Storage *Case::add_storage(const char *name, Role role, Memory memory, Number number,
                           size_t element_bytes, Shape shape) {
  Storage *b = (Storage *)zeroed(sizeof(Storage));
  *b = {name,        role,          memory,  number,  element_bytes,
        shape.count, shape.columns, nullptr, nullptr, nullptr};
  push(state->buffers, b);
  b->before = zeroed(b->bytes());
  if (role != INPUT) b->after = zeroed(b->bytes());
  if (role == OUTPUT)
    fill_poison(*b);
  else
    fill_input(*this, *b);
  if (settings.mode == MODE_JUDGE) return b;
  if (memory == HOST) b->pointer = zeroed(b->bytes());
  if (memory == PINNED) allocated(*b, cudaMallocHost(&b->pointer, b->bytes()));
  return b;
}

static void free_buffers(CaseState &s) {
  for (Storage *b : s.buffers) {
    if (b->pointer && b->memory == DEVICE) (void)cudaFree(b->pointer);
    if (b->pointer && b->memory == PINNED) (void)cudaFreeHost(b->pointer);
    if (b->memory == HOST) free(b->pointer);
    free(b->before);
    free(b->after);
  }
}

// A failed copy shows in the last error, which the run then reads.
static void upload(const Storage &b) {
  if (b.memory == DEVICE)
    (void)cudaMemcpy(b.pointer, b.before, b.bytes(), cudaMemcpyHostToDevice);
  else
    memcpy(b.pointer, b.before, b.bytes());
}

static void download(const Storage &b, void *to, size_t offset, size_t bytes) {
  const char *from = (const char *)b.pointer + offset;
  if (b.memory == DEVICE)
    (void)cudaMemcpy(to, from, bytes, cudaMemcpyDeviceToHost);
  else
    memcpy(to, from, bytes);
}

// The first element of an input that the run changed, or its count.
static size_t first_change(const Storage &b) {
  static char piece[1 << 22];
  for (size_t offset = 0; offset < b.bytes(); offset += sizeof piece) {
    size_t bytes = b.bytes() - offset < sizeof piece ? b.bytes() - offset : sizeof piece;
    const char *before = (const char *)b.before + offset;
    download(b, piece, offset, bytes);
    if (memcmp(piece, before, bytes) == 0) continue;
    size_t at = 0;
    while (piece[at] == before[at]) at++;
    return (offset + at) / b.element_bytes;
  }
  return b.count;
}

} // namespace lab
