#include "tool/course/make.h"

#include <errno.h>
#include <string.h>
#include <strings.h>
#include <sys/statvfs.h>
#include <unistd.h>

#include "base/file.h"
#include "base/headroom.h"
#include "tool/course/files.h"
#include "tool/course/tree.h"
#include "tool/runner/exec.h"
#include "tool/toolchain/cache.h"
#include "tool/toolchain/clang.h"
#include "tool/toolchain/shortage.h"

enum { OUTPUT_LIMIT_BYTES = 1 << 20 };

const char *make_folder(Arena *arena, const Build *build) {
  return path_join(arena, build->temporary, "folder");
}

void make_command(Arena *arena, const Lab *lab, const char *target, ProcessSpec *process) {
  // warplab itself may have been started by a make.
  static const char *const removed[] = {"MAKEFLAGS", "MFLAGS", "MAKELEVEL", NULL};
  Strings words = {0};
  STRINGS_ADD(arena, &words, "make", "--silent", "--no-print-directory");
  strings_add_all(arena, &words, lab->make_arguments.items);
  if (target) strings_add(arena, &words, target);
  process->arguments = words.items;
  process->environment = removed;
}

// What a student's own build left behind may be stale, or made for a card.
static bool is_built(const char *name, const char *bytes) {
  return !strncmp(bytes, "\177ELF", 4) || !strncmp(bytes, "!<arch>", 7) ||
         pack_has_extension(name, ".d");
}

static bool is_fixed(Arena *arena, const Attempt *attempt, const char *name) {
  const Strings *fixed = &attempt->lab->fixed;
  for (size_t i = 0; i < fixed->count; i++) {
    const char *own = translate_text(arena, NULL, attempt->dialect, fixed->items[i]);
    if (!strcasecmp(name, own) || path_is_inside(name, own) ||
        (files_is_makefile(own) && files_is_makefile(name)))
      return true;
  }
  return false;
}

// Under the starter's spelling of its name, which is the one that the Makefile knows.
static bool add_own(Arena *arena, const Files *starter, const char *path, const char *name,
                    Files *files, Diag *diag) {
  for (size_t i = 0; i < starter->names.count; i++)
    if (!strcasecmp(name, starter->names.items[i])) name = starter->names.items[i];
  size_t length = 0;
  const char *bytes = file_read(arena, path, &length, diag);
  if (!bytes) return false;
  if (files_is_makefile(name))
    files_add_text(arena, files, name, pack_plain_text(arena, bytes, length));
  else if (!is_built(name, bytes))
    files_add_bytes(arena, files, name, bytes, length);
  return true;
}

// A submission with a Makefile stands alone. Any other is laid over the starter.
static bool gather(Arena *arena, const Attempt *attempt, Files *files, Diag *diag) {
  Files starter = {0};
  Strings names = {0};
  bool is_folder = file_is_folder(attempt->file), stands_alone = false;
  if (!is_folder) strings_add(arena, &names, path_name(attempt->file));
  if (!files_add_answer(arena, &starter, attempt->lab, attempt->dialect, "starter", diag) ||
      (is_folder && !tree_list(arena, attempt->file, &names, diag)))
    return false;
  for (size_t i = 0; i < names.count; i++) {
    const char *name = names.items[i];
    if (is_fixed(arena, attempt, name)) continue;
    stands_alone |= is_folder && files_is_makefile(name) && !strchr(name, '/');
    const char *path = is_folder ? path_join(arena, attempt->file, name) : attempt->file;
    if (!add_own(arena, &starter, path, name, files, diag)) return false;
  }
  for (size_t i = 0; i < starter.names.count; i++) {
    const char *name = starter.names.items[i], *bytes = starter.texts.items[i];
    bool is_wanted = !stands_alone || is_fixed(arena, attempt, name) || is_built(name, bytes);
    if (is_wanted && !strings_have(&files->names, name))
      files_add_bytes(arena, files, name, bytes, starter.lengths[i]);
  }
  return true;
}

static bool runs_program(const Lab *lab) {
  for (size_t i = 0; i < lab->case_count; i++)
    if (!lab->cases[i].target) return true;
  return false;
}

// A submission's Makefile can print anything.
static bool lacked_room(const Attempt *attempt, const Build *build, const char *said) {
  bool is_believed = !attempt->build.sandbox || headroom_ulimit().bytes != UINT64_MAX;
  return (is_believed && strstr(said, SHORTAGE_PHRASE)) ||
         !shortage_has_room(build->temporary, ROOM_FOR_OUTPUTS);
}

static void run_make(Arena *arena, const Attempt *attempt, const char *preludes, Build *build) {
  const char *folder = make_folder(arena, build);
  Text said = {0}, remarks = {0};
  RunRequest request = {
      .process = {.folder = folder,
                  .input_path = "/dev/null",
                  .output = &said,
                  .errors = &said,
                  .output_limit_bytes = OUTPUT_LIMIT_BYTES,
                  .timeout_seconds = attempt->build.timeout_seconds},
      .settings = settings_default(),
      .gpu = attempt->build.gpu,
      .sandbox = sandbox_with(arena, attempt->build.sandbox, STRINGS(preludes), STRINGS(folder))};
  request.settings.device = attempt_device(arena, attempt)->name;
  request.settings.progress = false;
  request.settings.work_limit = attempt->lab->work_limit;
  make_command(arena, attempt->lab, attempt->lab->target, &request.process);
  Strings environment = {0};
  strings_add_all(arena, &environment, request.process.environment);
  if (preludes)
    strings_add(arena, &environment, arena_format(arena, SHARED_PRELUDES "=%s", preludes));
  request.process.environment = environment.items;
  ProgramRun run;
  Diag diag;
  if (exec_command(&request, attempt->build.compile_flags, &run, &remarks, &diag)) {
    if (run.process.stopped) run_describe_ending(&remarks, &request, &run);
    build->status = run.status == STATUS_UNSUPPORTED            ? STATUS_UNSUPPORTED
                    : run.process.status || run.process.stopped ? STATUS_NO_BUILD
                                                                : STATUS_OK;
    if (build->status == STATUS_NO_BUILD && !run.process.stopped &&
        lacked_room(attempt, build, text_string(&said)))
      build->status = STATUS_FAILED;
    report_free(&run.report);
  } else {
    build->status = STATUS_FAILED;
    text_format(&remarks, "%s\n", diag.message);
  }
  if (process_interrupt()) build->status = STATUS_SIGNAL + process_interrupt();
  build->messages = arena_format(arena, "%s%s", text_string(&said), text_string(&remarks));
  text_free(&said);
  text_free(&remarks);
}

// The cases will run the program, each in a copy of the folder.
static bool check_leftovers(Arena *arena, const Lab *lab, const char *folder, Diag *diag) {
  if (runs_program(lab) && tree_file_size(path_join(arena, folder, lab->program)) < 0)
    return diag_error(diag, "no program named %s", lab->program);
  Strings names = {0};
  if (!tree_list(arena, folder, &names, diag))
    return diag_error(diag, "too many or too large files");
  for (size_t i = 0; i < names.count; i++)
    if (access(path_join(arena, folder, names.items[i]), R_OK) != 0)
      return diag_error(diag, "a file that cannot be read: %s", names.items[i]);
  return true;
}

// Or the fault would look like the Makefile's.
static bool allows_programs(Arena *arena, const char *folder, Diag *diag) {
  struct statvfs disk;
  return statvfs(folder, &disk) != 0 || !(disk.f_flag & ST_NOEXEC) ||
         diag_error(diag, "no program can run from %s: set TMPDIR to a folder on another disk",
                    path_folder(arena, folder));
}

static Build build_with(Arena *arena, const Attempt *attempt, const char *preludes) {
  const Lab *lab = attempt->lab;
  Files files = {0};
  Diag diag;
  Build build = {.messages = "",
                 .temporary = folder_make_temporary(arena, NULL, "warplab-make-", &diag)};
  const char *folder = build.temporary ? make_folder(arena, &build) : NULL;
  bool is_gathered = folder && gather(arena, attempt, &files, &diag);
  errno = 0;
  if (!is_gathered || !allows_programs(arena, build.temporary, &diag) ||
      !files_place(arena, &files, folder, build.temporary, &diag) ||
      !tree_copy(arena, path_join(arena, lab->folder, "data"), folder, &diag)) {
    build.status =
        folder && (!is_gathered || tree_refused_name(errno)) ? STATUS_NO_BUILD : STATUS_FAILED;
    build.messages = arena_format(arena, "%s\n", diag.message);
    return build;
  }
  build.executable = path_join(arena, folder, lab->program);
  build.sandbox = sandbox_with(arena, attempt->build.sandbox, STRINGS(folder), NULL);
  if (lab->target || runs_program(lab)) run_make(arena, attempt, preludes, &build);
  if (!build.status && !check_leftovers(arena, lab, folder, &diag)) {
    build.status = STATUS_NO_BUILD;
    build.messages = arena_format(arena, "%s" MAKE_LEFT "%s\n", build.messages, diag.message);
  }
  return build;
}

// A sandbox has no cache, and precompiling cuda_runtime.h is most of a small build. So the starter,
// which has the flags that submissions will have, is made once outside. Returns the folder that
// this leaves the precompiled headers in, or NULL.
static const char *share_preludes(Arena *arena, const Attempt *attempt) {
  const char *cache = cache_usual_folder(arena);
  const char *folder = cache ? path_join(arena, cache, CACHE_PRELUDES) : NULL;
  if (!folder || attempt->build.gpu == GPU_REAL || !folder_make(folder, NULL)) return NULL;
  Diag diag;
  Attempt starter = *attempt;
  starter.build.sandbox = NULL;
  if (!attempt_use_pack_file(arena, &starter, "starter", &diag)) return NULL;
  Digest digest = {0};
  for (const char *const *path = STRINGS("/proc/self/exe", starter.file, clang_find(arena, &diag));
       *path; path++)
    digest_stamp(&digest, *path);
  const char *mark = arena_format(arena, "%s/%s.made", folder, digest_name(arena, digest));
  if (file_exists(mark)) return folder;
  Build build = build_with(arena, &starter, folder);
  build_release(&build);
  if (!process_interrupt()) file_write(mark, "", 0, NULL);
  return folder;
}

Build make_build(Arena *arena, const Attempt *attempt) {
  return build_with(arena, attempt, attempt->build.sandbox ? share_preludes(arena, attempt) : NULL);
}
