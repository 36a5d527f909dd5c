// warplab list: the labs, and which are done.
#include <stdio.h>

#include "base/file.h"
#include "tool/cli/course.h"
#include "tool/course/guide.h"
#include "tool/course/progress.h"

static const Option option_names = {.name = "--names",
                                    .help = "print only the names, one on a line"};

static json_t *list_json(Arena *arena, const Course *course) {
  const Workspace *workspace = course->workspace;
  json_t *labs = json_array();
  for (const Lab *lab = course->pack->labs; lab < course->pack->labs + course->pack->lab_count;
       lab++) {
    const char *file = workspace
                           ? workspace_file(arena, workspace, lab)
                           : arena_format(arena, "%s/%s/%s", lab->chapter_folder, lab->name,
                                          translate_starter_name(arena, lab, course->dialect));
    const char *title = translate_text(arena, lab, course->dialect, lab->title);
    json_array_append_new(labs, json_pack("{ss so so so sb}", "name", lab->name, "chapter",
                                          json_text(lab->chapter), "title", json_text(title),
                                          "file", json_text(file), "done",
                                          workspace && progress_is_done(workspace, lab)));
  }
  return json_pack("{si ss so}", "format", 1, "dialect", dialect_name(course->dialect), "labs",
                   labs);
}

static void print_list(const Course *course) {
  const Workspace *workspace = course->workspace;
  Text text = {0};
  guide_list(&text, style_of(stdout), course->pack, workspace,
             workspace ? progress_current(workspace) : NULL);
  text_format(&text, "\n");
  if (workspace)
    guide_progress_bar(&text, style_of(stdout), workspace);
  else
    text_format(&text, "`warplab init DIR` makes a workspace with these labs.");
  text_format(&text, "\n");
  course_print(&text);
}

static int list(Arena *arena, const CommandLine *line) {
  Course course;
  int status = options_check_outputs(arena, line);
  if (!status) status = course_open(arena, line, &course);
  if (status) return status;
  bool has_output = !options_json_takes_output(line),
       only_names = option_given(line, &option_names);
  for (size_t i = 0; has_output && only_names && i < course.pack->lab_count; i++)
    puts(course.pack->labs[i].name);
  if (has_output && !only_names) print_list(&course);
  return options_write_json(line, list_json(arena, &course), STATUS_OK);
}

const Command command_list = {.name = "list",
                              .summary = "Show the labs, and which are done",
                              .options = OPTIONS(&option_names, &option_pack, &option_json),
                              .run = list};
