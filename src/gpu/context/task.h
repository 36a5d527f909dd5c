// A call of a library, as work in a stream. Its arguments are plain data, so it can wait in a queue
// or a graph; its function names the arrays that it uses, and then does the arithmetic:
//
//     static void scale(TaskRun *run, const void *arguments) {
//       const Scaling *s = arguments;
//       float *x = task_updates(run, task_vector("x", s->x, sizeof *x, s->n));
//       if (!task_begin(run, (LibraryCost){.flops = s->n})) return;
//       for (int i = 0; i < s->n; i++) x[i] *= s->alpha;
//     }
#pragma once
#include "gpu/context/stream.h"
#include "gpu/observe/library_work.h"

typedef struct TaskRun TaskRun;
// Its effect depends only on the bytes of the arguments and of the arrays that it reads.
typedef void TaskFunction(TaskRun *run, const void *arguments);

typedef struct {
  TaskFunction *function;
  void *arguments; // equal calls are told by these bytes, so zero any padding
  size_t argument_bytes;
} Task;

// An array that is not sound stops the device, as a kernel's illegal address does.
void stream_task(Stream *stream, const Task *task);
// The caller frees the copy's arguments.
Task task_copy(const Task *task);

// For a task's function:

static inline LibraryArray task_vector(const char *name, const void *pointer, size_t element_bytes,
                                       uint64_t length) {
  return (LibraryArray){name, pointer, (uint32_t)element_bytes, length, .lines = 1, .count = 1};
}

// Where the host finds the array's first element; NULL if it is empty or not sound. It may be read
// at once, to learn of other arrays. Arrays of one name that follow each other are merged.
void *task_uses(TaskRun *run, LibraryArray array);
static inline const void *task_reads(TaskRun *run, LibraryArray array) {
  array.is_read = true;
  return task_uses(run, array);
}
static inline void *task_writes(TaskRun *run, LibraryArray array) {
  array.is_written = true;
  return task_uses(run, array);
}
static inline void *task_updates(TaskRun *run, LibraryArray array) {
  array.is_read = array.is_written = true;
  return task_uses(run, array);
}

// Holds the array that was named last to a rule. Its elements are signed integers of 4 or 8 bytes,
// with no gaps, and `view` is what task_uses returned.
void task_check_indices(TaskRun *run, const void *view, IndexRule rule);

static inline int64_t index_at(const void *indices, uint32_t element_bytes, uint64_t place) {
  return element_bytes == sizeof(int32_t) ? ((const int32_t *)indices)[place]
                                          : ((const int64_t *)indices)[place];
}

// Once all arrays are named. False if nothing is to be computed: one of them is not sound, or the
// result of an equal call is still in place. A function that returns without it did no work.
bool task_begin(TaskRun *run, LibraryCost cost);
// After task_begin: room for a partial result that follows from the arguments and from the arrays
// that are only read. It may still be there from an equal call. Its size follows from the
// arguments.
Keepsake task_keepsake(TaskRun *run, uint64_t size);
// Memory that lasts until the function returns.
Arena *task_arena(TaskRun *run);
