#include "gpu/api/cudart/several_gpus.h"

#include <stdio.h>

#include "channel/channel.h"
#include "gpu/api/cudart/state.h"

static void begin_work(void *self, const Work *work) {
  (void)self, (void)work;
  runtime.needs.has_used_card = true;
}

static void allocated(void *self, Region *region, Call call) {
  (void)self, (void)region, (void)call;
  runtime.needs.has_used_card = true;
}

static bool has_chosen_card(void) {
  FOR_EACH_LIVE (ContextState, state, &runtime.cards.contexts)
    if (state->is_runtimes || state->holders) return true;
  return false;
}

static void refuse(const UnmetNeeds *needs) {
  char message[96], help[32];
  snprintf(message, sizeof message, "this program needs several GPUs, at least %u, and has %u",
           needs->missed_card + 1, runtime.cards.installed);
  snprintf(help, sizeof help, "give warplab `--gpus %u`", needs->missed_card + 1);
  channel_refused(message, help, NULL, (Location){.host_return = needs->missed_at});
}

// A program that knows the count and still names a missing card has a bug, and a finding for it.
// One that left on learning the count may have had other reasons, so it keeps its status.
static void process_exits(void *self, int status, uint64_t unprinted_bytes) {
  (void)self, (void)unprinted_bytes;
  const UnmetNeeds *needs = &runtime.needs;
  const Settings *settings = runtime.platform->settings;
  unsigned cards = runtime.cards.installed;
  bool is_explained = needs->has_counted && settings->check;
  if (needs->missed_at && !is_explained && (status || channel_has_errors()))
    refuse(needs);
  else if (needs->has_counted && !needs->has_used_card && !has_chosen_card() &&
           (status || !needs->has_named_card) && cards < MOST_CARDS && !settings->is_lab &&
           !runtime.is_guest) {
    fflush(stdout);
    fprintf(stderr,
            "warplab: the program counted %u GPU%s and ended without using any; if it needs "
            "more, give warplab `--gpus %u`\n",
            cards, cards == 1 ? "" : "s",
            cards == 1  ? 2
            : cards < 4 ? 4
                        : MOST_CARDS);
  }
}

const WorkObserver several_gpus_observer = {
    .begin_work = begin_work, .allocated = allocated, .process_exits = process_exits};
