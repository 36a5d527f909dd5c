// A full-screen view with single keys. It leaves the terminal as it found it, on Ctrl-Z too.
// Without a terminal, each new body is printed in turn, and keys come from standard input.
#pragma once
#include "tool/course/style.h"

enum { KEY_NONE = 0, KEY_UP = 256, KEY_DOWN, KEY_PAGE_UP, KEY_PAGE_DOWN, KEY_ESCAPE, KEY_HANG_UP };

typedef struct {
  const char *header, *body, *footer; // the first and last have no final newline
  size_t scroll;                      // the first line of the body that is shown
  size_t page_lines;                  // set by screen_draw: how many fit
} Frame;

void screen_open(void);
void screen_close(void);
// For a child after a fork: the terminal is not its to restore.
void screen_leave_to_parent(void);
// Keeps `frame->scroll` within the body. Writes nothing if the screen would not change.
void screen_draw(Frame *frame);
// Waits for a key, until `other` (unless it is negative) can be read, or for so long.
int screen_wait(int other, int milliseconds);
