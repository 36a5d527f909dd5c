#include "gpu/api/cudart/signals.h"

#include <signal.h>

#include "base/alloc.h"
#include "channel/channel.h"
#include "gpu/api/cudart/state.h"

static void die_by(int number) {
  output_flush_dying(&runtime.platform->output);
  sigset_t only;
  sigemptyset(&only);
  sigaddset(&only, number);
  signal(number, SIG_DFL);
  pthread_sigmask(SIG_UNBLOCK, &only, NULL);
  raise(number);
}

static void on_signal(int number) {
  if (runtime.signal) return; // the terminal and the command may both send it
  runtime.signal = number;
  if (!engine_interrupt(runtime.platform->engine)) die_by(number);
}

void signals_install(void) {
  static const int numbers[] = {SIGINT, SIGTERM};
  for (size_t i = 0; i < COUNT_OF(numbers); i++) {
    struct sigaction old, action = {.sa_handler = on_signal, .sa_flags = SA_RESTART};
    if (sigaction(numbers[i], NULL, &old) == 0 && old.sa_handler == SIG_DFL)
      sigaction(numbers[i], &action, NULL);
  }
}

void signals_end(const char *kernel, SourceLoc where) {
  channel_interrupted(kernel, where);
  die_by(runtime.signal);
}
