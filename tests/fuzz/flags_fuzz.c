// The input is a compiler's arguments, one a line. After a form feed comes every options file's
// text.
#include "tool/standin/flags.h"

#include "base/alloc.h"
#include "fuzz.h"

static Input options_file;

static char *read_options(Arena *arena, const char *path, size_t *length, Diag *diag) {
  if (length) *length = options_file.length;
  if (*path) return arena_string(arena, options_file.bytes, options_file.length);
  diag_error(diag, "no such file");
  return NULL;
}

static void check_list(const Strings *list) {
  for (size_t i = 0; i < list->count; i++) assert(*list->items[i]);
}

static void check_call(const CompilerCall *call) {
  assert(call->phase <= PHASE_HELP);
  for (size_t i = 0; i < call->item_count; i++) {
    assert(call->items[i].text);
    // The compiler must not take a file for a flag.
    assert(call->items[i].kind == ITEM_FLAG || *call->items[i].text != '-');
  }
  check_list(&call->source_flags);
  check_list(&call->host_flags);
  check_list(&call->run_arguments);
  const char *const values[] = {call->output,      call->output_folder, call->keep_folder,
                                call->standard,    call->host_compiler, call->rule_file,
                                call->rule_target, call->unsupported};
  for (size_t i = 0; i < COUNT_OF(values); i++) assert(!values[i] || *values[i]);
}

void fuzz(Arena *arena, Input input) {
  Input line = fuzz_take_part(arena, &input);
  options_file = input;
  Strings arguments = {0};
  for (const char *next = line.bytes;; next++) {
    size_t length = strcspn(next, "\n");
    strings_add(arena, &arguments, arena_string(arena, next, length));
    if (!*(next += length)) break;
  }
  for (Driver driver = DRIVER_NVCC; driver <= DRIVER_HIPCC; driver++) {
    CompilerCall call;
    Diag diag = {0};
    if (flags_parse(arena, driver, arguments.items, read_options, &call, &diag))
      check_call(&call);
    else
      assert(*diag.message);
  }
}
