#include "tool/toolchain/repair.h"

#include <stdlib.h>

#include "base/file.h"
#include "channel/paths.h"
#include "tool/toolchain/messages.h"
#include "tool/toolchain/nvcc_rules.h"
#include "tool/toolchain/repair_launches.h"

typedef struct {
  const char *path, *copy, *text;
  Edits edits;
} Source;

typedef VEC(Source) Sources;

// A message can name any file, through #line. Only those that the compiler read are opened.
static bool was_read(BuildStep *step, const char *path) {
  const char *real = path_resolve(&step->arena, path);
  const Strings *files = &step->product.depends.files;
  for (size_t i = 0; real && i < files->count; i++) {
    if (strcmp(path_name(files->items[i]), path_name(path)) != 0) continue;
    const char *other = path_resolve(&step->arena, files->items[i]);
    if (other && strcmp(other, real) == 0) return true;
  }
  return false;
}

// The text is that of the last round's copy, if there is one.
static Source *find_source(BuildStep *step, Sources *sources, const char *path) {
  VEC_FOR_EACH (source, sources) {
    if (strcmp(source->path, path) == 0) return source;
  }
  if (!was_read(step, path) || strchr(path, ';')) return NULL;
  Digest name = {0};
  digest_string(&name, path_resolve(&step->arena, path));
  const char *copy = step_path(step, digest_name(&step->arena, name));
  const char *text = paths_read_source(&step->arena, file_exists(copy) ? copy : path);
  if (!text) return NULL;
  VEC_PUSH(sources, (Source){path, copy, text, {0}});
  return &VEC_LAST(sources);
}

static const char *find_place(const char *text, unsigned long line, unsigned long column) {
  for (; text && line > 1; line--)
    if ((text = strchr(text, '\n'))) text++;
  return text && column && column <= strcspn(text, "\n") ? text + column - 1 : NULL;
}

// place = path ":" line ":" column. The line is cut off after the path.
static void consider(BuildStep *step, Sources *sources, char *place, Complaint complaint,
                     Text *warnings) {
  unsigned long numbers[2];
  for (int i = 1; i >= 0; i--) {
    char *colon = strrchr(place, ':');
    if (!colon) return;
    *colon = '\0';
    numbers[i] = strtoul(colon + 1, NULL, 10);
  }
  Source *source = find_source(step, sources, place);
  if (!source || !(complaint.at = find_place(source->text, numbers[0], numbers[1]))) return;
  complaint.source = source->text;
  complaint.edits = &source->edits;
  repair_launch(&complaint);
  if (complaint.only_launches) return;
  const char *warning = repair_rules_apply(&complaint);
  if (!warning || strings_have(&step->plan->flags, "-w")) return;
  const char *line =
      arena_format(&step->arena, "%s:%lu: warning: %s\n", place, numbers[0], warning);
  if (!strstr(text_string(warnings), line)) text_format(warnings, "%s", line);
}

// An error inside a macro is repaired in the macro, which a note points at.
static void read_messages(BuildStep *step, Sources *sources, bool only_launches, Text *warnings) {
  Complaint complaint = {.arena = &step->arena,
                         .message = "",
                         .only_launches = only_launches,
                         .is_hip = nvcc_rules_is_hip(step)};
  char *rest = messages_plain(&step->arena, text_string(&step->messages));
  bool in_error = false;
  for (char *line; (line = strsep(&rest, "\n")) && rest;) {
    char *error = strstr(line, ": error: "), *mark = error ? error : strstr(line, ": note: ");
    if (strstr(line, ": warning: ")) in_error = false;
    if (!mark || !(in_error |= error != NULL)) continue;
    const char *next = strstr(rest, ": error: ");
    if (error)
      complaint.notes =
          arena_string(&step->arena, rest, next ? (size_t)(next - rest) : strlen(rest));
    if (error) complaint.error = error + 1;
    if (!strstr(mark, "expanded from macro")) complaint.message = mark + 1;
    *mark = '\0';
    consider(step, sources, line, complaint, warnings);
  }
}

static int by_place(const void *left, const void *right) {
  const Edit *a = left, *b = right;
  if (a->at != b->at) return a->at < b->at ? -1 : 1;
  return a->length != b->length ? (a->length < b->length ? -1 : 1) : strcmp(a->with, b->with);
}

// Several complaints may ask for the same edit.
static bool write_copy(Source *source) {
  Edits *edits = &source->edits;
  qsort(edits->items, edits->count, sizeof(Edit), by_place);
  Text text = {0};
  const char *done = source->text;
  VEC_FOR_EACH (edit, edits) {
    if (edit->at < done || (edit > edits->items && by_place(edit - 1, edit) == 0)) continue;
    text_format(&text, "%.*s%s", (int)(edit->at - done), done, edit->with);
    done = edit->at + edit->length;
  }
  text_format(&text, "%s", done);
  bool is_written = file_write(source->copy, text.bytes, text.length, NULL);
  text_free(&text);
  return is_written;
}

// nvcc reads no device code in its host pass. So a function may be marked for the device only
// `#ifdef __CUDA_ARCH__`, which clang's host pass takes if it judges only the code that it makes.
static bool defer_errors(BuildStep *step) {
  static const char FLAG[] = "-fgpu-defer-diag";
  if (!step->has_only_host_errors || nvcc_rules_is_hip(step) ||
      strings_have(&step->repairs, FLAG) ||
      !strstr(text_string(&step->messages), "__host__ function"))
    return false;
  strings_add(&step->arena, &step->repairs, FLAG);
  return true;
}

static bool add_device_runtime(BuildStep *step) {
  static const char HEADER[] = "warplab/device_runtime.h";
  if (nvcc_rules_is_hip(step) || strings_have(&step->repairs, HEADER) ||
      !repair_needs_device_runtime(messages_plain(&step->arena, text_string(&step->messages))))
    return false;
  STRINGS_ADD(&step->arena, &step->repairs, "-include", HEADER);
  return true;
}

bool repair_sources(BuildStep *step, Text *warnings) {
  bool has_new_header = add_device_runtime(step);
  Sources sources = {0};
  read_messages(step, &sources, has_new_header, warnings);
  bool has_edits = false;
  VEC_FOR_EACH (source, &sources) {
    bool is_new = !file_exists(source->copy);
    bool is_edited = source->edits.count && write_copy(source);
    if (is_edited && is_new)
      STRINGS_ADD(&step->arena, &step->repairs, "-Xclang", "-remap-file", "-Xclang",
                  arena_format(&step->arena, "%s;%s", source->path, source->copy));
    has_edits |= is_edited;
    VEC_FREE(&source->edits);
  }
  VEC_FREE(&sources);
  return has_edits || has_new_header || defer_errors(step);
}
