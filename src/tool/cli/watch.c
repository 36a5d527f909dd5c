// warplab watch: checks the current lab whenever its file changes, and shows one result.
//
// It compares the file's content ten times a second, because change notices and modification times
// are both unreliable under WSL and on network folders. A check runs in a child process, so that
// keys still work, and a new save can cut it short.
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/alloc.h"
#include "base/file.h"
#include "tool/cli/course.h"
#include "tool/cli/screen.h"
#include "tool/course/files.h"
#include "tool/course/guide.h"
#include "tool/course/progress.h"
#include "tool/course/verdict.h"
#include "tool/toolchain/digest.h"

enum { POLL_MILLISECONDS = 100, CONTROL_D = 4 };

typedef enum { VIEW_RESULT, VIEW_HINT, VIEW_LESSON, VIEW_LIST } View;

typedef struct {
  const CommandLine *line;
  const Course *course;
  const Lab *lab, *selected; // the second is the mark in the list
  View view;
  size_t scroll, page_lines;
  Text hints, result, incoming;
  Digest content; // of what was last checked
  bool was_blank; // at the last look the file was empty or missing
  pid_t child;    // 0 unless a check is running
  int pipe;
} Watch;

static int check_in_child(const Watch *watch, int output) {
  Arena arena = {0};
  Attempt attempt;
  int status = course_attempt(&arena, watch->line, watch->course, watch->lab, &attempt);
  if (status) return status;
  Verdict verdict = verdict_reach(&arena, &attempt);
  if (process_interrupt()) return STATUS_SIGNAL;
  Text text = {0};
  Style style = style_of(stdout);
  verdict_render(&text, style, &verdict);
  if (verdict.status == STATUS_OK) guide_afterwards(&text, style, watch->lab, attempt.dialect);
  Diag diag;
  if (verdict_was_reached(&verdict) &&
      !progress_set_done(watch->course->workspace, watch->lab, verdict.status == STATUS_OK, &diag))
    text_format(&text, "\nYour progress was not saved: %s\n", diag.message);
  dprintf(output, "%s", text.bytes);
  return verdict.status;
}

static void end_check(Watch *watch) {
  if (!watch->child) return;
  close(watch->pipe);
  kill(watch->child, SIGTERM);
  while (waitpid(watch->child, NULL, 0) < 0 && errno == EINTR) continue;
  watch->child = 0;
  watch->pipe = -1;
  text_free(&watch->incoming);
}

static void begin_check(Watch *watch) {
  end_check(watch);
  int ends[2] = {-1, -1};
  pid_t child = pipe2(ends, O_CLOEXEC) == 0 ? fork() : -1;
  if (child == 0) {
    screen_leave_to_parent();
    prctl(PR_SET_PDEATHSIG, SIGTERM);
    close(ends[0]);
    _exit(check_in_child(watch, ends[1]));
  }
  if (child < 0) {
    text_free(&watch->result);
    text_format(&watch->result, "The check could not start: %s\n", strerror(errno));
    close(ends[0]);
  } else {
    fcntl(ends[0], F_SETFL, O_NONBLOCK);
    watch->child = child;
    watch->pipe = ends[0];
  }
  close(ends[1]);
}

static void show(Watch *watch, View view) {
  watch->view = view;
  watch->scroll = view == VIEW_HINT ? SIZE_MAX : 0;
}

static void take_result(Watch *watch) {
  char bytes[4096];
  ssize_t count = -1;
  while (watch->child && (count = read(watch->pipe, bytes, sizeof bytes)) > 0)
    text_append(&watch->incoming, bytes, (size_t)count);
  if (count != 0) return;
  text_free(&watch->result);
  text_format(&watch->result, "%s",
              watch->incoming.length ? watch->incoming.bytes
                                     : "The check ended without a result.\n");
  end_check(watch);
  if (watch->view == VIEW_RESULT) watch->scroll = 0;
}

// An editor may empty or remove the file for a moment as it saves, so that takes a second look.
static bool has_changed(Watch *watch) {
  Arena arena = {0};
  size_t length = 0;
  Digest content = {0};
  Files files = {0};
  Diag missing;
  files_add_copy(&arena, &files, course_file(&arena, watch->course, watch->lab), ".", &missing);
  for (size_t i = 0; i < files.names.count; i++) {
    digest_bytes(&content, files.texts.items[i], files.lengths[i]);
    length += files.lengths[i];
  }
  bool is_blank = !length;
  bool changed = !digest_equals(content, watch->content) && (!is_blank || watch->was_blank);
  arena_free(&arena);
  watch->was_blank = is_blank;
  if (changed) watch->content = content;
  return changed;
}

static void go_to(Watch *watch, const Lab *lab) {
  Diag unsaved; // the check says so if progress cannot be saved
  watch->lab = lab;
  progress_set_current(watch->course->workspace, lab, &unsaved);
  text_free(&watch->result);
  has_changed(watch);
  begin_check(watch);
  show(watch, VIEW_RESULT);
}

static void add_hint(Watch *watch) {
  Diag diag;
  text_free(&watch->hints);
  if (!guide_next_hint(&watch->hints, style_of(stdout), watch->course->workspace, watch->lab,
                       &diag))
    text_format(&watch->hints, "%s\n", diag.message);
  show(watch, VIEW_HINT);
}

static void move(Watch *watch, bool is_down, size_t lines) {
  const Pack *pack = watch->course->pack;
  size_t at = watch->view == VIEW_LIST ? (size_t)(watch->selected - pack->labs) : watch->scroll;
  at = is_down ? at + lines : at > lines ? at - lines : 0;
  if (watch->view == VIEW_LIST)
    watch->selected = &pack->labs[at < pack->lab_count ? at : pack->lab_count - 1];
  else
    watch->scroll = at;
}

static void toggle(Watch *watch, View view) {
  watch->selected = watch->lab;
  show(watch, watch->view == view ? VIEW_RESULT : view);
}

static void go_to_next(Watch *watch) {
  const Lab *next = progress_next(watch->course->workspace, watch->lab);
  if (next) go_to(watch, next);
}

// Returns false to quit.
static bool handle_key(Watch *watch, int key) {
  switch (key) {
  case 'q':
  case CONTROL_D:
  case KEY_HANG_UP: return false;
  case 'h': add_hint(watch); break;
  case 'e': toggle(watch, VIEW_LESSON); break;
  case 'l': toggle(watch, VIEW_LIST); break;
  case 'n': go_to_next(watch); break;
  case 'r':
  case KEY_ESCAPE: show(watch, VIEW_RESULT); break;
  case '\n':
  case '\r':
    if (watch->view == VIEW_LIST) go_to(watch, watch->selected);
    break;
  case 'j':
  case KEY_DOWN: move(watch, true, 1); break;
  case 'k':
  case KEY_UP: move(watch, false, 1); break;
  case ' ':
  case KEY_PAGE_DOWN: move(watch, true, watch->page_lines); break;
  case 'b':
  case KEY_PAGE_UP: move(watch, false, watch->page_lines); break;
  default: break;
  }
  return true;
}

static void compose_body(Watch *watch, Text *body, Style style) {
  const Course *course = watch->course;
  Diag diag;
  if (watch->view == VIEW_RESULT) text_format(body, "%s", text_string(&watch->result));
  if (watch->view == VIEW_HINT) text_format(body, "%s", text_string(&watch->hints));
  if (watch->view == VIEW_LESSON &&
      !guide_page(body, style, watch->lab, course->dialect, "lesson.md", &diag))
    text_format(body, "%s\n", diag.message);
  if (watch->view != VIEW_LIST) return;
  size_t line = guide_list(body, style, course->pack, course->workspace, watch->selected);
  watch->scroll = line > watch->page_lines / 2 ? line - watch->page_lines / 2 : 0;
}

static void compose_status(const Watch *watch, Text *footer, Style style) {
  const Workspace *workspace = watch->course->workspace;
  if (watch->view == VIEW_LIST)
    text_format(footer, "Up, Down and Enter choose a lab.");
  else if (watch->child)
    style_format(footer, style, INK_CYAN, "Checking...");
  else if (!progress_is_done(workspace, watch->lab))
    style_format(footer, style, INK_RED,
                 "Not passed yet. Read the lesson (e), edit the file, and save.");
  else
    style_format(footer, style, INK_GREEN,
                 progress_next(workspace, watch->lab)
                     ? "Passed. Press n when you are ready to go on."
                     : "Passed, and every lab is done.");
}

static void compose_footer(const Watch *watch, Text *footer, Style style) {
  static const char *const keys[][2] = {{"r", "result"}, {"h", "hint"}, {"e", "lesson"},
                                        {"l", "list"},   {"n", "next"}, {"q", "quit"}};
  compose_status(watch, footer, style);
  text_format(footer, "\n");
  guide_progress_bar(footer, style, watch->course->workspace);
  text_format(footer, "\n");
  for (size_t i = watch->view == VIEW_RESULT; i < COUNT_OF(keys); i++) {
    style_format(footer, style, INK_BOLD, "%s", keys[i][0]);
    text_format(footer, ":%s  ", keys[i][1]);
  }
}

static void draw(Watch *watch) {
  Arena arena = {0};
  Style style = style_of(stdout);
  Text header = {0}, body = {0}, footer = {0};
  style_format(&header, style, INK_BOLD, "%s", watch->lab->name);
  text_format(&header, ": %s\nEdit %s", watch->lab->title,
              course_file(&arena, watch->course, watch->lab));
  compose_body(watch, &body, style);
  compose_footer(watch, &footer, style);
  Frame frame = {header.bytes, text_string(&body), footer.bytes, watch->scroll, 0};
  screen_draw(&frame);
  watch->scroll = frame.scroll;
  watch->page_lines = frame.page_lines;
  text_free(&header);
  text_free(&body);
  text_free(&footer);
  arena_free(&arena);
}

static int watch_labs(Arena *arena, const CommandLine *line) {
  Course course;
  const Lab *lab = NULL;
  int status = course_open(arena, line, &course);
  if (!status) status = course_need_workspace(&course);
  if (!status)
    status = course_lab(arena, &course, line->operands.count ? *line->operands.items : NULL, &lab);
  if (status) return status;
  Watch watch = {.line = line, .course = &course, .pipe = -1};
  process_catch_interrupts();
  screen_open();
  go_to(&watch, lab);
  do {
    take_result(&watch);
    if (has_changed(&watch)) {
      begin_check(&watch);
      show(&watch, VIEW_RESULT);
    }
    draw(&watch);
  } while (handle_key(&watch, screen_wait(watch.pipe, POLL_MILLISECONDS)) && !process_interrupt());
  screen_close();
  end_check(&watch);
  text_free(&watch.hints);
  text_free(&watch.result);
  return process_interrupt() ? STATUS_SIGNAL + process_interrupt() : STATUS_OK;
}

const Command command_watch = {
    .name = "watch",
    .operands = "[LAB]",
    .summary = "Work through the labs: check your file each time you save it",
    .details = "Keys: h hint, e lesson, l list, n next lab, r back to the result, q quit.",
    .most_operands = 1,
    .options = OPTIONS(&option_gpu, &option_device, &option_seed, &option_timeout),
    .run = watch_labs};
