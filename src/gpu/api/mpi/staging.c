#include "gpu/api/mpi/staging.h"

#include "gpu/api/cudart/transfer.h"

// As on a real machine, MPI's copies wait for none of the program's work.
static void copy_now(uint64_t to, uint64_t from, uint64_t bytes) {
  ContextState *state = context_state(runtime.context->number);
  if (!state->mpi_stream)
    (state->mpi_stream = stream_create(runtime.context, false))->is_implicit = true;
  Transfer copy = {.to = {to, .extent = {bytes, 1, 1}},
                   .from.address = from,
                   .stream = (cudaStream_t)state->mpi_stream,
                   .mode = TRANSFER_ASYNC};
  if (!transfer_copy(copy, cudaMemcpyDefault))
    runtime_wait_quietly(WAIT_FOR_STREAM, state->mpi_stream->handle.id);
}

StagedBuffer staging_begin(uint64_t address, uint64_t bytes, bool is_written, bool has_gaps) {
  StagedBuffer buffer = {address, bytes, alloc_zeroed(bytes + 1, 1), NULL, is_written};
  const Region *region = memory_find(runtime.platform->memory, address);
  if (!is_written) {
    copy_now((uintptr_t)buffer.copy, address, bytes);
  } else if (region && bytes <= region->address + region->size - address) {
    // A message may be shorter than its buffer, and a reduction in place reads it.
    memory_read(buffer.copy, region, address - region->address, bytes);
    if (has_gaps) buffer.before = memcpy(alloc_zeroed(bytes + 1, 1), buffer.copy, bytes);
  }
  return buffer;
}

// The gaps may be another message's, or a kernel's. Datatypes are nearly always made of words.
static void store_changes(const StagedBuffer *buffer) {
  uint64_t step = (buffer->address | buffer->bytes) % 4 ? 1 : 4;
  for (uint64_t begin = 0, end = 0; begin < buffer->bytes; begin = end += step) {
    while (end < buffer->bytes && memcmp(buffer->copy + end, buffer->before + end, step) != 0)
      end += step;
    if (end > begin)
      copy_now(buffer->address + begin, (uintptr_t)buffer->copy + begin, end - begin);
  }
}

void staging_end(StagedBuffer *buffer) {
  if (buffer->before)
    store_changes(buffer);
  else if (buffer->copy && buffer->is_written)
    copy_now(buffer->address, (uintptr_t)buffer->copy, buffer->bytes);
  free(buffer->copy);
  free(buffer->before);
}
