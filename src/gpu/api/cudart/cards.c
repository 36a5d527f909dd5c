#include "gpu/api/cudart/cards.h"

#include <stdio.h>
#include <stdlib.h>

ContextState *cards_create_context(unsigned card) {
  ContextState *state = handle_create(&runtime.cards.contexts, sizeof *state);
  if (!state->context) state->context = context_create(runtime.platform, card);
  state->context->card = card;
  return state;
}

void cards_install(void) {
  unsigned count = runtime.cards.installed = settings_card_count(runtime.platform->settings);
  for (unsigned card = 0; card < count; card++) {
    Context *context = cards_create_context(card)->context;
    if (count > 1) stream_legacy(context); // so that its number is the card's
  }
}

// With one card the variables are ignored: they then describe the real cards, as under Slurm.
static const char *visible_list(void) {
  if (runtime.cards.installed == 1) return "0";
  const char *list = runtime.hip_names ? getenv("HIP_VISIBLE_DEVICES") : NULL;
  if (!list) list = getenv("CUDA_VISIBLE_DEVICES");
  if (!list && runtime.hip_names) list = getenv("ROCR_VISIBLE_DEVICES");
  return list ? list : "0,1,2,3,4,5,6,7";
}

unsigned cards_visible(void) {
  Cards *cards = &runtime.cards;
  if (!cards->has_read_list)
    cards->visible = cards_listed(visible_list(), cards->installed, cards->slots);
  cards->has_read_list = true;
  return cards->visible;
}

CardIdentity cards_identity(unsigned card) { return card_identity(runtime.cards.slots[card]); }

cudaError_t check_any_device(void) {
  if (cards_visible()) return cudaSuccess;
  return fail(cudaErrorNoDevice, "the list of visible devices, \"%s\", leaves none of the %u",
              visible_list(), runtime.cards.installed);
}

cudaError_t check_device(int device) {
  TRY(check_any_device());
  unsigned card = (unsigned)device, visible = cards_visible();
  runtime.needs.has_named_card = true;
  if (card < visible) return cudaSuccess;
  char help[128] = "devices are numbered from 0";
  if (visible < runtime.cards.installed) {
    snprintf(help, sizeof help, "CUDA_VISIBLE_DEVICES hides some, and numbers the rest from 0");
  } else if (card < MOST_CARDS) {
    snprintf(help, sizeof help,
             "devices are numbered from 0; for more of them, give warplab `--gpus %u`", card + 1);
    if (!runtime.needs.missed_at) runtime.needs.missed_at = runtime.platform->call.caller;
    if (card > runtime.needs.missed_card) runtime.needs.missed_card = card;
  }
  fail_with((FailedCall){.code = cudaErrorInvalidDevice, .help = help},
            "there is no device %d; the program has %u", device, visible);
  return cudaErrorInvalidDevice;
}

cudaError_t check_current_context(void) {
  const ContextState *current = runtime_thread.current;
  if (!runtime_thread.is_in_driver || runtime.hip_names) return cudaSuccess;
  if (!current)
    return fail_with((FailedCall){.code = cudaErrorDeviceUninitialized,
                                  .help = "call `cuCtxCreate`, or `cuDevicePrimaryCtxRetain` and "
                                          "`cuCtxSetCurrent`; each thread has its own current one"},
                     "this thread has no current context");
  if (current->holders || current->is_runtimes) return cudaSuccess;
  return fail(cudaErrorContextIsDestroyed, "this thread's current context was destroyed");
}

cudaError_t check_same_context(const Context *found, const char *noun, const Context *expected,
                               const char *other) {
  if (found == expected) return cudaSuccess;
  FailedCall failure = {.code = cudaErrorInvalidResourceHandle,
                        .help = "a stream or an event belongs to the device that was current when "
                                "it was created: call `cudaSetDevice` before creating it, and "
                                "again before each launch"};
  if (found->card != expected->card)
    return fail_with(failure, "the %s belongs to device %u, but %s is on device %u", noun,
                     found->card, other, expected->card);
  failure.help = "use each with the context that was current when it was created";
  return fail_with(failure, "the %s belongs to another context than %s", noun, other);
}
