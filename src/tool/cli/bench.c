// warplab bench: times the learner's file beside the lab's solutions, and runs the lab's sweeps.
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

#include "base/file.h"
#include "tool/cli/course.h"
#include "tool/course/bench.h"

static int bench_one(Arena *arena, const CommandLine *line, const Course *course, const Lab *lab,
                     json_t *document) {
  Attempt attempt;
  int status = course_attempt(arena, line, course, lab, &attempt);
  if (status) return status;
  if (lab->kind != LAB_FUNCTION)
    return cli_fail(STATUS_FAILED,
                    "%s is a whole program, which bench does not time; `warplab run %s "
                    "--profile` does",
                    lab->name, lab->name);
  const char *problem = NULL;
  status = bench_lab(arena, &attempt, !option_given(line, &option_solution), document, &problem);
  if (status >= STATUS_SIGNAL) return status;
  if (problem) {
    fprintf(stderr, "%s%s", problem, strchr(problem, '\n') ? "" : "\n");
  } else if (!options_json_takes_output(line)) {
    const json_t *labs = json_object_get(document, "labs");
    Text text = {0};
    bench_render(&text, style_of(stdout), json_array_get(labs, json_array_size(labs) - 1));
    text_format(&text, "\n");
    course_print(&text);
  }
  return status;
}

static void describe(const CommandLine *line, const json_t *document) {
  Text description = {0}, text = {0};
  bench_describe(&description, document);
  if (description.length && !options_json_takes_output(line))
    style_wrap(&text, style_of(stdout), "", description.bytes);
  course_print(&text);
  text_free(&description);
}

// The device is the first thing that a timed program reports.
static bool has_times(const json_t *document) { return json_string_at(document, "device"); }

static int write_page(const CommandLine *line, const json_t *document, int status) {
  Text page = {0};
  if (option_given(line, &option_html)) bench_render_page(&page, document);
  return options_write_html(line, &page, status);
}

// A pipe or a terminal would get the document again and again.
static bool is_replaceable(const char *path) {
  struct stat facts;
  return path && strcmp(path, "-") != 0 && !path_is_inside(path, "/dev") &&
         (stat(path, &facts) != 0 || S_ISREG(facts.st_mode));
}

// A run takes minutes, and a scheduler may kill it without warning.
static void save_so_far(const CommandLine *line, json_t *document) {
  if (!has_times(document)) return;
  if (is_replaceable(option_value(line, &option_json)))
    options_write_json(line, json_incref(document), STATUS_OK);
  if (is_replaceable(option_value(line, &option_html))) write_page(line, document, STATUS_OK);
}

// With --solution alone, all that can be timed.
static int choose_labs(Arena *arena, const CommandLine *line, const Course *course,
                       const Lab ***labs, size_t *count) {
  if (line->operands.count || !option_given(line, &option_solution))
    return course_labs(arena, line, course, labs, count);
  const Pack *pack = course->pack;
  *labs = ARENA_NEW(arena, const Lab *, pack->lab_count);
  for (const Lab *lab = pack->labs; lab < pack->labs + pack->lab_count; lab++)
    if (lab->kind == LAB_FUNCTION) (*labs)[(*count)++] = lab;
  return *count
             ? STATUS_OK
             : cli_fail(STATUS_FAILED, "every lab is a whole program, which bench does not time");
}

static int bench(Arena *arena, const CommandLine *line) {
  Course course;
  const Lab **labs = NULL;
  size_t count = 0;
  int status = options_check_outputs(arena, line);
  if (!status) status = course_open(arena, line, &course);
  if (!status) status = choose_labs(arena, line, &course, &labs, &count);
  if (status) return status;
  process_catch_interrupts();
  json_t *document = bench_new_document(options_gpu(line));
  for (size_t i = 0; i < count && status <= STATUS_FAILED; i++) {
    save_so_far(line, document);
    int result = bench_one(arena, line, &course, labs[i], document);
    if (result > status) status = result;
  }
  if (status > STATUS_FAILED && !has_times(document)) {
    json_decref(document);
    return status;
  }
  json_object_set_new(document, "complete", json_boolean(status <= STATUS_FAILED));
  describe(line, document);
  return options_write_json(line, document, write_page(line, document, status));
}

const Command command_bench = {
    .name = "bench",
    .operands = "[LAB...]",
    .summary = "Time your file beside the lab's solutions, and run the lab's sweeps",
    .details = "Times are measured with --gpu real; on the virtual GPU they are estimates.\n"
               "Without a name it is the current lab, or with --solution every lab.\n"
               "--json and --html are written after each lab, so an interrupt loses little.",
    .most_operands = ANY_NUMBER,
    .options = OPTIONS(&option_file, &option_solution, &option_gpu, &option_device, &option_dialect,
                       &option_pack, &option_seed, &option_timeout, &option_json, &option_html),
    .run = bench};
