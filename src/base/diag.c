#include "base/diag.h"

#include <stdarg.h>
#include <stdio.h>

bool diag_error(Diag *diag, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(diag->message, sizeof diag->message, format, arguments);
  va_end(arguments);
  return false;
}
