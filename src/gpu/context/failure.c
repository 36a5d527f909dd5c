#include "gpu/context/failure.h"

#include <stdarg.h>
#include <stdio.h>

bool failure_set(Failure *failure, FailureKind kind, const char *help, const char *format, ...) {
  *failure = (Failure){.kind = kind, .help = help};
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(failure->reason.message, sizeof failure->reason.message, format, arguments);
  va_end(arguments);
  return false;
}
