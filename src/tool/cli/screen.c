#include "tool/cli/screen.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <termios.h>
#include <unistd.h>

#include "base/alloc.h"
#include "base/process.h"

static struct {
  bool is_full, has_keyboard, is_input_closed;
  struct termios found;
  volatile sig_atomic_t is_stale;
  Text drawn;
} screen;

// These two are called from signal handlers too.
static void take_terminal(void) {
  static const char enter[] = "\033[?1049h\033[?25l";
  struct termios keys = screen.found;
  keys.c_lflag &= ~(tcflag_t)(ICANON | ECHO);
  keys.c_cc[VMIN] = 1;
  keys.c_cc[VTIME] = 0;
  if (screen.has_keyboard) tcsetattr(STDIN_FILENO, TCSANOW, &keys);
  screen.is_stale = screen.is_full && write(STDOUT_FILENO, enter, sizeof enter - 1) > 0;
}

static void restore_terminal(void) {
  static const char leave[] = "\033[0m\033[?25h\033[?1049l";
  if (screen.has_keyboard) tcsetattr(STDIN_FILENO, TCSANOW, &screen.found);
  screen.is_stale = screen.is_full && write(STDOUT_FILENO, leave, sizeof leave - 1) > 0;
}

static void on_suspend(int number) {
  (void)number;
  int saved = errno;
  restore_terminal();
  raise(SIGSTOP);
  take_terminal();
  errno = saved;
}

static void on_fatal_signal(int number) {
  restore_terminal();
  signal(number, SIG_DFL);
  raise(number);
}

static const int FATAL_SIGNALS[] = {SIGQUIT, SIGABRT, SIGSEGV, SIGPIPE};

void screen_open(void) {
  const char *name = getenv("TERM");
  screen.has_keyboard = tcgetattr(STDIN_FILENO, &screen.found) == 0;
  screen.is_full = isatty(STDOUT_FILENO) && !(name && !strcmp(name, "dumb"));
  sigaction(SIGTSTP, &(struct sigaction){.sa_handler = on_suspend, .sa_flags = SA_RESTART}, NULL);
  for (size_t i = 0; i < COUNT_OF(FATAL_SIGNALS); i++) signal(FATAL_SIGNALS[i], on_fatal_signal);
  take_terminal();
}

void screen_leave_to_parent(void) {
  screen.is_full = screen.has_keyboard = false;
  signal(SIGTSTP, SIG_DFL);
}

void screen_close(void) {
  restore_terminal();
  screen_leave_to_parent();
  text_free(&screen.drawn);
}

// A line that is too wide is broken after a space, if there is one near the edge.
static size_t fitting_bytes(const char *text, size_t columns) {
  size_t length = 0, after_space = 0;
  for (size_t width = 0, step_columns; text[length] && text[length] != '\n';) {
    size_t bytes = style_step(text + length, &step_columns);
    if ((width += step_columns) > columns) return after_space ? after_space : length;
    if (text[length] == ' ' && 3 * width > 2 * columns) after_space = length + 1;
    length += bytes;
  }
  return length;
}

// Breaks the text into lines no wider than the screen.
static Strings fit_lines(Arena *arena, const char *text, size_t columns) {
  Strings lines = {0};
  while (*text) {
    size_t length = fitting_bytes(text, columns);
    strings_add(arena, &lines, arena_string(arena, text, length));
    text += length + (text[length] == '\n');
  }
  return lines;
}

// Each line is placed by its number, so the terminal never scrolls.
static void put_line(Text *out, size_t *row, const char *line) {
  text_format(out, "\033[%zu;1H\033[2K%s", ++*row, line);
}

static void compose(Arena *arena, Text *out, Frame *frame) {
  struct winsize size = {0};
  ioctl(STDOUT_FILENO, TIOCGWINSZ, &size);
  size_t columns = size.ws_col ? size.ws_col : 80, rows = size.ws_row ? size.ws_row : 24, row = 0;
  Strings header = fit_lines(arena, frame->header, columns),
          body = fit_lines(arena, frame->body, columns);
  Strings footer = fit_lines(arena, frame->footer, columns);
  size_t fixed = header.count + footer.count + 2, room = rows > fixed ? rows - fixed : 1;
  size_t most_scroll = body.count > room ? body.count - room : 0;
  frame->page_lines = room;
  if (frame->scroll > most_scroll) frame->scroll = most_scroll;
  size_t below = most_scroll - frame->scroll;

  for (size_t i = 0; i < header.count; i++) put_line(out, &row, header.items[i]);
  put_line(out, &row,
           frame->scroll ? arena_format(arena, "-- %zu more above (Up, Page Up)", frame->scroll)
                         : "");
  for (size_t i = frame->scroll; i < frame->scroll + room; i++)
    put_line(out, &row, i < body.count ? body.items[i] : "");
  text_format(out, "\033[0m");
  put_line(out, &row, below ? arena_format(arena, "-- %zu more below (Down, Space)", below) : "");
  for (size_t i = 0; i < footer.count; i++) put_line(out, &row, footer.items[i]);
}

void screen_draw(Frame *frame) {
  Arena arena = {0};
  Text out = {0};
  if (screen.is_full)
    compose(&arena, &out, frame);
  else
    text_format(&out, "%s\n\n%s\n%s\n\n", frame->header, frame->body, frame->footer);
  if (screen.is_stale || strcmp(out.bytes, text_string(&screen.drawn)) != 0) {
    screen.is_stale = false;
    fputs(out.bytes, stdout);
    fflush(stdout);
  }
  text_free(&screen.drawn);
  screen.drawn = out;
  arena_free(&arena);
}

// The next byte, if one comes in so long; else -1.
static int read_byte(int milliseconds) {
  struct pollfd input = {.fd = STDIN_FILENO, .events = POLLIN};
  unsigned char byte;
  if (poll(&input, 1, milliseconds) <= 0) return -1;
  ssize_t count = read(STDIN_FILENO, &byte, 1);
  if (count == 0 || (count < 0 && errno != EINTR && errno != EAGAIN)) screen.is_input_closed = true;
  return count == 1 ? byte : -1;
}

static int read_escape(void) {
  enum { SEQUENCE_MILLISECONDS = 30 };
  if (read_byte(SEQUENCE_MILLISECONDS) < 0) return KEY_ESCAPE;
  int first = read_byte(SEQUENCE_MILLISECONDS);
  for (int next = first; next >= 0 && next < '@';) next = read_byte(SEQUENCE_MILLISECONDS);
  switch (first) {
  case 'A': return KEY_UP;
  case 'B': return KEY_DOWN;
  case '5': return KEY_PAGE_UP;
  case '6': return KEY_PAGE_DOWN;
  default: return KEY_NONE;
  }
}

int screen_wait(int other, int milliseconds) {
  struct pollfd sources[] = {{.fd = screen.is_input_closed ? -1 : STDIN_FILENO, .events = POLLIN},
                             {.fd = other, .events = POLLIN}};
  if (poll(sources, 2, milliseconds) <= 0 || !sources[0].revents) return KEY_NONE;
  int byte = read_byte(0);
  if (screen.is_input_closed && screen.has_keyboard) return KEY_HANG_UP;
  return byte == '\033' ? read_escape() : byte < 0 ? KEY_NONE : byte;
}
