// At the program's first call, before its own constructors run, the checks learn what it imports,
// and put their own functions in the way of some.
#undef NDEBUG // for the declaration
#include <assert.h>

#include "gpu/observe/check/host/dossier.h"
#include "gpu/observe/check/host/host_access.h"
#include "gpu/observe/check/host/host_objects.h"

// A program that checks its results with `assert` ends there, just when a warning would help.
static void fail_assertion(const char *condition, const char *file, unsigned line,
                           const char *function) {
  api_errors_flush(host_checks_of_process());
  dossiers_close(host_checks_of_process());
  unread_result_check_end(host_checks_of_process(), true);
  __assert_fail(condition, file, line, function);
}

static AnyFunction visit_import(const char *name, void *checks) {
  if (!strcmp(name, "__assert_fail")) return (AnyFunction)fail_assertion;
  return unread_result_note_import(name, checks);
}

static void begin_call(void *self, Call call) {
  HostChecks *checks = self;
  (void)call;
  if (checks->has_replaced_imports || checks != host_checks_of_process()) return;
  checks->has_replaced_imports = true;
  heap_blocks_follow();
  imports_visit(visit_import, checks, false);
}

const WorkObserver host_imports_check = {.begin_call = begin_call};
