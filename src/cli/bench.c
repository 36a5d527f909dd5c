// warplab bench: times the learner's file beside the lab's solutions, and runs the lab's sweeps.
#include <stdio.h>
#include <string.h>

#include "cli/course.h"
#include "course/bench.h"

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
  attempt.build.device = options_device(line);
  if (!attempt.build.device) return STATUS_USAGE;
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

static int bench(Arena *arena, const CommandLine *line) {
  Course course;
  const Lab **labs = NULL;
  size_t count = 0;
  int status = options_check_outputs(arena, line);
  if (!status) status = course_open(arena, line, &course);
  if (status) return status;
  bool is_all = !line->operands.count && option_given(line, &option_solution);
  if (is_all) count = course.pack->lab_count;
  if (!is_all && (status = course_labs(arena, line, &course, &labs, &count))) return status;
  process_catch_interrupts();
  json_t *document = bench_new_document(options_gpu(line));
  for (size_t i = 0; i < count && status <= STATUS_FAILED; i++) {
    int result =
        bench_one(arena, line, &course, is_all ? &course.pack->labs[i] : labs[i], document);
    if (result > status) status = result;
  }
  if (status > STATUS_FAILED) {
    json_decref(document);
    return status;
  }
  describe(line, document);
  Text page = {0};
  if (option_given(line, &option_html)) bench_render_page(&page, document);
  return options_write_json(line, document, options_write_html(line, &page, status));
}

const Command command_bench = {
    .name = "bench",
    .operands = "[LAB...]",
    .summary = "Time your file beside the lab's solutions, and run the lab's sweeps",
    .details = "Times are measured with --gpu real; on the virtual GPU they are estimates.\n"
               "Without a name it is the current lab, or with --solution every lab.",
    .most_operands = ANY_NUMBER,
    .options = OPTIONS(&option_file, &option_solution, &option_gpu, &option_device, &option_dialect,
                       &option_pack, &option_seed, &option_timeout, &option_json, &option_html),
    .run = bench};
