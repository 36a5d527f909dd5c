// Objects and libraries come in, and an executable goes out.
#include <stdlib.h>

#include "base/file.h"
#include "tool/toolchain/compile.h"
#include "tool/toolchain/device_link.h"
#include "tool/toolchain/install.h"
#include "tool/toolchain/linked_files.h"
#include "tool/toolchain/messages.h"
#include "tool/toolchain/refusal.h"

static const char *input_path(BuildStep *step, const BuildStep *input) {
  return input->product.path ? input->product.path : path_absolute(&step->arena, input->input);
}

static Strings library_folders(BuildStep *step) {
  Arena *arena = &step->arena;
  Strings folders = {0};
  for (const char *const *flag = step->plan->request->link_flags; flag && *flag; flag++)
    if ((*flag)[1] == 'L') strings_add(arena, &folders, path_absolute(arena, *flag + 2));
  return folders;
}

// Every file that the linker could take for a library counts, whether or not it exists today.
static void depend_on_library(BuildStep *step, const Strings *given_folders, const char *name) {
  Arena *arena = &step->arena;
  Strings folders = {0}, *files = &step->product.depends.files;
  strings_add_all(arena, &folders, given_folders->items);
  strings_split(arena, &folders, getenv("LIBRARY_PATH"), ":");
  STRINGS_ADD(arena, &folders, "/usr/local/lib", "/usr/lib");
  for (size_t i = 0; i < folders.count; i++) {
    const char *stem = path_join(arena, folders.items[i], *name == ':' ? name + 1 : "lib");
    if (*name == ':')
      strings_add(arena, files, stem);
    else
      STRINGS_ADD(arena, files, arena_format(arena, "%s%s.a", stem, name),
                  arena_format(arena, "%s%s.so", stem, name));
  }
}

// The program is run from the cache, so it remembers where its shared libraries are.
static void add_run_path(BuildStep *step, Strings *command, const char *folder) {
  STRINGS_ADD(&step->arena, command, "-Xlinker", "-rpath", "-Xlinker", folder);
}

static void add_libraries(BuildStep *step, Strings *command) {
  Arena *arena = &step->arena;
  const BuildRequest *request = step->plan->request;
  if (request->gpu == GPU_VIRTUAL) {
    const char *runtime = install_path(arena, "lib/libwarplab.so");
    STRINGS_ADD(arena, command, runtime, "-pthread", "-pie");
    strings_add(arena, &step->product.depends.files, runtime);
    add_run_path(step, command, path_folder(arena, runtime));
    add_run_path(step, command, install_path(arena, INSTALL_DRIVER_FOLDER));
  }
  Strings folders = library_folders(step);
  for (size_t i = 0; i < folders.count; i++) {
    strings_add(arena, command, arena_format(arena, "-L%s", folders.items[i]));
    add_run_path(step, command, folders.items[i]);
  }
  for (const char *const *flag = request->link_flags; flag && *flag; flag++) {
    const char *name = *flag + 2;
    if ((*flag)[1] != 'l' || (request->gpu == GPU_VIRTUAL && refusal_is_vendor_library(name)))
      continue;
    strings_add(arena, command, *flag);
    depend_on_library(step, &folders, name);
  }
}

static Strings link_command(BuildStep *step, const BuildStep *inputs, size_t count) {
  Arena *arena = &step->arena;
  Strings command = {0};
  if (step->plan->card)
    compile_real_begin_command(arena, step->plan, &command);
  else
    strings_add(arena, &command, step->plan->linker);
  // A linker takes from an archive only what the objects before it need.
  for (int is_late = 0; is_late <= 1; is_late++) {
    for (const BuildStep *input = inputs; input < inputs + count; input++) {
      if ((input->product.path == NULL) != is_late) continue;
      const char *path = input_path(step, input);
      strings_add(arena, &command, path);
      if (is_late) strings_add(arena, &step->product.depends.files, path);
      if (is_late && strstr(path_name(path), ".so"))
        add_run_path(step, &command, path_folder(arena, path));
    }
  }
  add_libraries(step, &command);
  return command;
}

// Newer linkers follow a source line with its place in the object, as in "a.cu:2:(.text+0x35): ".
static const char *without_offset(Arena *arena, const char *line) {
  const char *start = strstr(line, ":(.text"), *end = start ? strstr(start, "): ") : NULL;
  return end ? arena_format(arena, "%.*s%s", (int)(start - line), line, end + 1) : line;
}

// The linker speaks of objects in the cache, and the user knows only their sources.
static void explain_failure(BuildStep *step, const BuildStep *inputs, size_t count) {
  Arena *arena = &step->arena;
  char *said = messages_plain(arena, text_move(arena, &step->messages));
  for (size_t i = 0; i < count; i++)
    said = text_replace(arena, said, input_path(step, &inputs[i]), inputs[i].input);
  if (strstr(said, "undefined reference to `main'") ||
      strstr(said, "undefined reference to 'main'")) {
    step_fail(step, STATUS_NO_BUILD,
              "the program has no main function; write one, or also name the file that has it");
    return;
  }
  const char *refusal = step->plan->card ? NULL : refusal_from_messages(arena, said);
  for (const char *line; (line = strsep(&said, "\n"));)
    if (*line && !strstr(line, "linker command failed") && !strstr(line, "ld returned"))
      text_format(&step->messages, "%s\n", without_offset(arena, line));
  step_refuse(step, refusal);
}

// The dependencies are the objects and libraries that came from elsewhere.
static bool check_inputs(BuildStep *step, Strings *command) {
  Arena *arena = &step->arena;
  const char *openmp = NULL;
  step_refuse(step, linked_files_check(arena, &step->product.depends.files, &openmp));
  if (openmp) {
    strings_add(arena, command, openmp);
    add_run_path(step, command, path_folder(arena, openmp));
  }
  return !step->status;
}

static void check_device_code(BuildStep *step, const char *executable) {
  if (step->plan->card) return;
  const char *error = device_link_check(&step->arena, executable, &step->product.depends.files);
  if (!error) return;
  text_format(&step->messages, "%s", error);
  step->status = STATUS_NO_BUILD;
}

void link_program(BuildStep *step, const BuildStep *inputs, size_t count) {
  Arena *arena = &step->arena;
  // Objects in the cache are named by their content, so the command is a whole key.
  Strings command = link_command(step, inputs, count);
  Digest key = step->plan->tools;
  digest_strings(&key, command.items);
  if (!step_begin(step, key)) return;
  const char *name = path_name(step->input);
  const char *executable =
      step_path(step, arena_format(arena, "%.*s", (int)(path_extension(name) - name), name));
  if (file_is_folder(executable)) executable = step_path(step, "program"); // the source is ".cu"
  STRINGS_ADD(arena, &command, "-o", executable);
  if ((step->plan->card || check_inputs(step, &command)) && step_run(step, command.items))
    check_device_code(step, executable);
  else if (step->status == STATUS_NO_BUILD)
    explain_failure(step, inputs, count);
  step_end(step, executable);
}
