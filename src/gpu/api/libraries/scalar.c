#include "gpu/api/libraries/scalar.h"

bool scalar_take(LibraryScalar *scalar, const char *name, bool is_on_device,
                 LibraryStatus invalid) {
  if (!scalar->pointer) {
    library_fail(invalid, "pass the address of a variable that holds the factor",
                 "`%s` is a null pointer", name);
    return false;
  }
  if (is_on_device) return true;
  if (memory_is_device_address((uintptr_t)scalar->pointer)) {
    library_fail(invalid,
                 "pass the address of a host variable, or set the handle's pointer mode to that of "
                 "the device; on a card, the program crashes here",
                 "`%s` points to device memory, but the pointer mode says that it is on the host",
                 name);
    return false;
  }
  memcpy(scalar->bytes, scalar->pointer, number_type(scalar->type).bytes);
  scalar->pointer = NULL;
  return true;
}

void scalar_fetch(TaskRun *run, LibraryScalar *scalar, const char *name) {
  if (!scalar->pointer) return;
  LibraryArray array = task_vector(name, scalar->pointer, number_type(scalar->type).bytes, 1);
  array.help = SCALAR_MODE_HELP;
  const void *value = task_reads(run, array);
  if (value) memcpy(scalar->bytes, value, array.element_bytes);
}
