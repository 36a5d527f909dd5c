// The arguments of gcc, g++ or the like come in, and that compiler runs with warplab's toolkit
// where they named a vendor's. What it reads and what it says may lead to a refusal.
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "base/file.h"
#include "base/map.h"
#include "base/pattern.h"
#include "base/status.h"
#include "channel/terminal.h"
#include "tool/standin/standin.h"
#include "tool/standin/toolkit.h"
#include "tool/toolchain/characters.h"
#include "tool/toolchain/device_link.h"
#include "tool/toolchain/file_names.h"
#include "tool/toolchain/install.h"
#include "tool/toolchain/linked_files.h"
#include "tool/toolchain/refusal.h"

typedef struct {
  Strings arguments;                 // the user's, with a vendor's folders and libraries replaced
  Strings files, folders, libraries; // for the linker
  const char *output;
  Strings sources;
  bool links, needs_runtime, lists_headers;
  bool is_static, is_part; // a part of a program: a shared library, or objects joined by -r
} HostCall;

// A course may have a libcuda.a or a libcublas_helpers.a of its own.
static bool is_users_own(Arena *arena, const char *library) {
  const char *real = path_resolve(arena, library);
  return real &&
         !pattern_matches(
             "/usr/* /opt/* */warplab/toolkit/* */stubs/* */libcudart.* */libcudart_static.a",
             real) &&
         !refusal_is_vendor_folder(arena, path_join(arena, path_folder(arena, real), "../include"));
}

// The argument, or what takes its place if it names one of the vendors' libraries.
static const char *replace_library(Arena *arena, const HostCall *call, const char *argument) {
  Strings found = {0}, names = {0};
  const char *name = path_name(argument);
  if (text_starts_with(argument, "-l")) {
    strings_add(arena, &names, argument + 2);
    linked_files_find_libraries(arena, &found, &call->folders, &names);
  } else if (*argument != '-' && pattern_matches("lib*.a lib*.so lib*.so.*", name)) {
    strings_add(arena, &names, arena_string(arena, name + 3, strcspn(name + 3, ".")));
    strings_add(arena, &found, argument);
  }
  if (!names.count || !refusal_is_vendor_library(names.items[0])) return argument;
  return found.count && is_users_own(arena, found.items[0]) ? found.items[0] : "-lcudart";
}

static void add_argument(Arena *arena, HostCall *call, const char *argument) {
  const char *folder = text_starts_with(argument, "-I")         ? argument + 2
                       : text_starts_with(argument, "-isystem") ? argument + 8
                                                                : NULL;
  if (folder && refusal_is_vendor_folder(arena, folder)) return;
  argument = replace_library(arena, call, argument);
  bool is_source = pattern_matches_any_case(HOST_SOURCE_NAMES, argument);
  if (!strcmp(argument, "-lcudart"))
    call->needs_runtime = true;
  else if (text_starts_with(argument, "-l"))
    strings_add(arena, &call->libraries, argument + 2);
  else if (*argument != '-')
    strings_add(arena, is_source ? &call->sources : &call->files, argument);
  if (pattern_matches("-[cSEM] -MM -fsyntax-only", argument)) call->links = false;
  call->is_static |= pattern_matches("-static -static-pie -r", argument);
  call->is_part |= pattern_matches("-shared -r", argument);
  call->lists_headers |= !strcmp(argument, "-H");
  strings_add(arena, &call->arguments, argument);
}

static HostCall read_call(Arena *arena, const char *const *arguments) {
  HostCall call = {.links = true};
  // Every -L holds for every -l, whatever their order.
  for (const char *const *next = arguments; *next; next++)
    if (text_starts_with(*next, "-L") && ((*next)[2] || next[1]))
      strings_add(arena, &call.folders, (*next)[2] ? *next + 2 : next[1]);
  for (; *arguments; arguments++) {
    const char *argument = *arguments, *value = arguments[1];
    if (value && pattern_matches("-[ILl] -isystem", argument)) {
      add_argument(arena, &call, arena_format(arena, "%s%s", argument, *++arguments));
    } else if (value && pattern_matches("-[ox] -M[FTQ] -X* -include", argument)) {
      if (!strcmp(argument, "-o")) call.output = value;
      STRINGS_ADD(arena, &call.arguments, argument, *++arguments);
    } else {
      add_argument(arena, &call, argument);
    }
  }
  call.links &= call.sources.count || call.files.count;
  return call;
}

static Strings make_command(Arena *arena, const char *compiler, const HostCall *call,
                            const char *openmp) {
  Strings command = {0};
  STRINGS_ADD(arena, &command, compiler, "-isystem", toolkit_path(arena, "include"), "-isystem",
              toolkit_path(arena, "cccl"));
  if (!standin_hip_device()->sm->is_amd) strings_add(arena, &command, "-D__WARPLAB_NVIDIA");
  // Findings in host code need its lines.
  if (call->sources.count) STRINGS_ADD(arena, &command, "-g1", "-H");
  if (call->sources.count && terminal_wants_colour(stderr))
    strings_add(arena, &command, "-fdiagnostics-color=always");
  if (call->links) STRINGS_ADD(arena, &command, "-L", toolkit_path(arena, "lib64"));
  // It comes first, or a -lgomp would answer omp_get_thread_num about threads that are not its own.
  if (openmp)
    STRINGS_ADD(arena, &command, "-Wl,--push-state,--no-as-needed", openmp, "-Wl,--pop-state",
                "-Xlinker", "-rpath", "-Xlinker", path_folder(arena, openmp));
  // The runtime is only a shared library, whatever is asked for.
  for (const char **argument = call->arguments.items; argument && *argument; argument++) {
    if (call->links && !strcmp(*argument, "-lcudart"))
      STRINGS_ADD(arena, &command, "-Wl,--push-state,-Bdynamic", *argument, "-Wl,--pop-state");
    else if (!call->needs_runtime || strcmp(*argument, "-static") != 0)
      strings_add(arena, &command, *argument);
  }
  if (call->links && !call->is_static)
    STRINGS_ADD(arena, &command, "-Xlinker", "-rpath", "-Xlinker",
                install_path(arena, INSTALL_DRIVER_FOLDER));
  return command;
}

// Moves what -H printed to `files`, and returns the rest. It prints each header after a dot for
// each level, and gcc then repeats those that have no guard.
static const char *take_headers(Arena *arena, const char *said, Strings *files) {
  Map listed = {0};
  char *kept = arena_alloc(arena, strlen(said) + 2), *end = kept;
  bool is_heading = false;
  char *last_line = kept;
  for (char *rest = arena_format(arena, "%s", said); rest && *rest;) {
    const char *line = strsep(&rest, "\n"), *path = line + strspn(line, ".");
    if (path > line && *path++ == ' ') {
      if (!map_get_name(&listed, path)) strings_add(arena, files, path);
      map_put_name(&listed, path, &listed);
    } else if (map_get_name(&listed, line)) {
      if (is_heading) *(end = last_line) = '\0';
      is_heading = false;
    } else {
      last_line = end;
      end = stpcpy(stpcpy(end, line), "\n");
      is_heading = true;
    }
  }
  map_free(&listed);
  return kept;
}

// Or make would take it for up to date.
static void remove_output(const char *path) {
  if (path && !pattern_matches("/dev/*", path)) unlink(path);
}

static int check_device_code(Arena *arena, const HostCall *call) {
  const char *output = call->output ? call->output : "a.out";
  if (!call->links || !call->needs_runtime || call->is_part || pattern_matches("/dev/*", output))
    return STATUS_OK;
  const char *error = device_link_check(arena, output, &call->files);
  if (!error) return STATUS_OK;
  fputs(error, stderr);
  remove_output(output);
  return STATUS_FAILED;
}

int standin_host_compiler(Arena *arena, const char *name, const char *const *arguments,
                          Strings *files) {
  HostCall call = read_call(arena, arguments);
  const char *openmp = NULL, *refusal = NULL;
  if (call.links) {
    linked_files_find_libraries(arena, &call.files, &call.folders, &call.libraries);
    refusal = linked_files_check(arena, &call.files, &openmp);
  }
  if (refusal) return standin_refuse(refusal);
  Text errors = {0};
  ProcessSpec spec = {.arguments = make_command(arena, name, &call, openmp).items,
                      .errors = &errors};
  ProcessResult result;
  Diag diag;
  if (!process_run(&spec, &result, &diag)) return standin_fail("warplab", "%s", diag.message);
  Strings headers = {0};
  const char *said = take_headers(arena, text_string(&errors), &headers);
  if (files) *files = headers;
  strings_add_all(arena, &call.sources, headers.items);
  if (result.status) refusal = refusal_from_messages(arena, said);
  if (*said) said = characters_explain(arena, said, &call.sources, false);
  if (!refusal) refusal = refusal_from_headers(arena, &call.sources);
  if (!refusal) fputs(call.lists_headers ? text_string(&errors) : said, stderr);
  text_free(&errors);
  if (!refusal) return result.status ? result.status : check_device_code(arena, &call);
  if (!result.status) remove_output(call.output);
  return standin_refuse(refusal);
}
