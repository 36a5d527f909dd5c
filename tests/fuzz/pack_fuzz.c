// The input is files, with a form feed after each: lab.ini, pack.ini, hints.md, workspace.json,
// and the text of every file of progress. An empty or missing one gets a sound file's text.
#include "tool/course/pack.h"

#include "channel/json.h"
#include "fuzz.h"
#include "tool/course/guide.h"
#include "tool/course/progress.h"

#define LAB "pack/1_chapter/01_lab/"

static void write_fixed_files(void) {
  static bool written;
  const char *const *path = STRINGS(LAB "lab.cu", LAB "check.cpp", LAB "lesson.md",
                                    LAB "starter/Makefile", LAB "cases/few.in");
  for (; !written && *path; path++) fuzz_write(*path, fuzz_text(""));
  written = true;
}

static Input take_file(Arena *arena, Input *input, const char *sound) {
  Input part = fuzz_take_part(arena, input);
  return part.length ? part : fuzz_text(sound);
}

// Settings that can be read must lead to our pack, and nowhere outside the scratch folder.
static bool names_another_pack(Input settings) {
  json_t *parsed = json_loads(settings.bytes + strcspn(settings.bytes, "{"), 0, NULL);
  const char *pack = json_string_at(parsed, "pack");
  bool is_other = parsed && (!pack || strcmp(pack, "pack") != 0);
  json_decref(parsed);
  return is_other;
}

static void check_path(const char *path) {
  assert(!path || (*path && *path != '/' && !strstr(path, "..")));
}

static void check_lab(const Lab *lab) {
  assert(*lab->title && fuzz_is_utf8(lab->title) && lab->pack->name && *lab->pack->title);
  assert(lab->points >= 0 && lab->work_limit > 0);
  assert((lab->kind == LAB_FUNCTION) == (lab->case_count == 0));
  check_path(lab->program);
  for (const LabCase *one = lab->cases; one < lab->cases + lab->case_count; one++) {
    assert(*one->name && *one->group && *one->expected && one->weight > 0);
    check_path(one->input);
    check_path(one->expected);
    check_path(one->output_file);
  }
}

static void show_progress(const Workspace *workspace) {
  const Lab *lab = workspace->pack->labs, *current = progress_current(workspace);
  assert(current == (progress_is_done(workspace, lab) ? NULL : lab));
  Style style = {.colour = true, .columns = 40};
  Text out = {0};
  Diag diag = {0};
  guide_list(&out, style, workspace->pack, workspace, current);
  guide_progress_bar(&out, style, workspace);
  size_t shown = progress_hints_shown(workspace, lab);
  assert(guide_hints(&out, style, lab, workspace->dialect, shown + 1, &diag) || *diag.message);
  text_free(&out);
}

void fuzz(Arena *arena, Input input) {
  write_fixed_files();
  fuzz_write(LAB "lab.ini", take_file(arena, &input, "[lab]\ntitle = A\n"));
  fuzz_write("pack/pack.ini", take_file(arena, &input, "[pack]\nformat = 1\ntitle = A\n"));
  fuzz_write(LAB "hints.md", fuzz_take_part(arena, &input));
  Input settings = take_file(arena, &input, "{\"format\": 1, \"pack\": \"pack\"}");
  if (names_another_pack(settings)) return;
  fuzz_write("work/.warplab/workspace.json", settings);

  Diag diag = {0};
  const Workspace *workspace = workspace_open(arena, "work", &diag);
  assert(workspace || *diag.message);
  if (!workspace) return;
  check_lab(workspace->pack->labs);
  fuzz_write("work/.warplab/progress/lab.done", input);
  fuzz_write("work/.warplab/progress/lab.hints", input);
  fuzz_write("work/.warplab/progress/lab.current", input);
  show_progress(workspace);
}
