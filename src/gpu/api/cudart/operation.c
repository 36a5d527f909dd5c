#include "gpu/api/cudart/operation.h"

#include "gpu/api/cudart/callback.h"
#include "gpu/api/cudart/copy.h"
#include "gpu/api/cudart/graph_memory.h"
#include "gpu/api/cudart/launch.h"
#include "gpu/api/cudart/pool.h"
#include "gpu/api/cudart/resolve.h"

const char *operation_noun(cudaGraphNodeType type) {
  switch (type) {
  case cudaGraphNodeTypeKernel: return "kernel";
  case cudaGraphNodeTypeMemcpy: return "copy";
  case cudaGraphNodeTypeMemset: return "fill";
  case cudaGraphNodeTypeHost: return "host function";
  case cudaGraphNodeTypeGraph: return "child graph";
  case cudaGraphNodeTypeWaitEvent: return "wait for an event";
  case cudaGraphNodeTypeEventRecord: return "record of an event";
  case cudaGraphNodeTypeMemAlloc: return "allocation";
  case cudaGraphNodeTypeMemFree: return "free";
  case cudaGraphNodeTypeConditional: return "conditional node";
  default: return "empty node";
  }
}

static cudaError_t fill(Transfer how, const Fill *fill) {
  const cudaMemsetParams *rows = &fill->rows;
  how.to =
      (WorkRange){(uintptr_t)rows->dst, .row_pitch = rows->pitch, .slice_pitch = fill->slice_pitch};
  how.to.extent = (Extent){rows->width * rows->elementSize, rows->height, fill->slices};
  return transfer_fill(how, (FillPattern){rows->value, rows->elementSize});
}

static cudaError_t check_fill(const Fill *checked) {
  const cudaMemsetParams *rows = &checked->rows;
  unsigned size = rows->elementSize;
  if (size != 1 && size != 2 && size != 4)
    return fail(cudaErrorInvalidValue, "elementSize is %u; it must be 1, 2 or 4", size);
  if (!rows->width || !rows->height || rows->width > SIZE_MAX / size)
    return fail_with(
        (FailedCall){.code = cudaErrorInvalidValue, .help = "a plain array has a height of 1"},
        "the fill is %zu elements wide and %zu high", rows->width, rows->height);
  if (rows->height > 1 && rows->pitch < rows->width * size)
    return fail(cudaErrorInvalidValue, "the pitch is %zu bytes, but a row has %zu", rows->pitch,
                rows->width * size);
  return fill((Transfer){.mode = TRANSFER_ONLY_CHECKED}, checked);
}

static cudaError_t check_copy(const cudaMemcpy3DParms *copy) {
  cudaExtent box = copy->extent;
  if (box.width && box.height && box.depth)
    return copy_box((Transfer){.mode = TRANSFER_ONLY_CHECKED}, copy);
  return fail_with((FailedCall){.code = cudaErrorInvalidValue,
                                .help = "a plain array has a height and a depth of 1"},
                   "the extent (%zu,%zu,%zu) holds no bytes", box.width, box.height, box.depth);
}

cudaError_t operation_check(const NodeOperation *operation) {
  if (operation->task.function) return cudaSuccess; // its arrays are checked when it runs
  switch (operation->type) {
  case cudaGraphNodeTypeKernel: return launch_check_node(operation);
  case cudaGraphNodeTypeMemcpy: return check_copy(&operation->copy);
  case cudaGraphNodeTypeMemset: return check_fill(&operation->fill);
  case cudaGraphNodeTypeHost: return operation->host.fn ? cudaSuccess : fail_null("function");
  case cudaGraphNodeTypeGraph:
    TRY(graph_check(operation->child));
    return graph_forbid_copies(operation->child, "be a child");
  case cudaGraphNodeTypeWaitEvent:
  case cudaGraphNodeTypeEventRecord: return event_resolve(operation->event, &(Event *){NULL});
  case cudaGraphNodeTypeMemFree: return graph_memory_check_free(operation->freed);
  default: return cudaSuccess;
  }
}

cudaError_t operation_run(const NodeOperation *operation, Stream *stream) {
  Transfer how = {.stream = (cudaStream_t)stream, .mode = TRANSFER_IN_GRAPH};
  const cudaMemAllocNodeParams *allocation = &operation->allocation;
  Event *event = NULL;
  if (operation->task.function) {
    stream_task(stream, &operation->task);
    return cudaSuccess;
  }
  switch (operation->type) {
  case cudaGraphNodeTypeKernel: return launch_node(operation, stream);
  case cudaGraphNodeTypeMemcpy: return copy_box(how, &operation->copy);
  case cudaGraphNodeTypeMemset: return fill(how, &operation->fill);
  case cudaGraphNodeTypeHost: return callback_submit(stream, operation->host);
  case cudaGraphNodeTypeWaitEvent:
    TRY(event_resolve(operation->event, &event));
    event_await(event, stream);
    return cudaSuccess;
  case cudaGraphNodeTypeEventRecord:
    TRY(event_resolve(operation->event, &event));
    event_record(event, stream);
    return cudaSuccess;
  case cudaGraphNodeTypeMemAlloc:
    return pool_allocate_in(pool_of_graphs(), stream, (uintptr_t)allocation->dptr,
                            allocation->bytesize, &(void *){NULL});
  case cudaGraphNodeTypeMemFree: return pool_free_in(stream, operation->freed);
  default: return cudaSuccess;
  }
}
