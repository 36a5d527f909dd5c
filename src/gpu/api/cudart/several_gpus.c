#include "gpu/api/cudart/several_gpus.h"

#include <string.h>

#include "channel/channel.h"
#include "gpu/api/cudart/state.h"
#include "gpu/observe/imports.h"

#define REFUSAL "the virtual GPU does not support several GPUs, and this program "

bool call_uses_gpu(Call call) {
  return text_starts_with(call.name, "cuda") && !strstr(call.name, "Error");
}

void several_gpus_note_second(Call call) {
  if (!runtime.needs.used_second_at &&
      (strstr(call.name, "SetDevice") || strstr(call.name, "Peer")))
    runtime.needs.used_second_at = call.caller;
}

static void end_call(void *self, Call call) {
  (void)self;
  if (runtime.needs.has_made_other_calls || !call_uses_gpu(call)) return;
  if (strstr(call.name, "DeviceCount"))
    runtime.needs.counted_at = call.caller;
  else
    runtime.needs.has_made_other_calls = true;
}

static AnyFunction note_peer_call(const char *name, void *found) {
  *(bool *)found |=
      text_starts_with(name, "cuda") && strstr(name, "Peer") && !strstr(name, "CanAccess");
  return NULL;
}

// A program that was written to move data between GPUs, and left on hearing that there is one.
static bool gave_up_at_count(void) {
  bool has_peer_calls = false;
  if (runtime.needs.counted_at && !runtime.needs.has_made_other_calls)
    imports_visit(note_peer_call, &has_peer_calls, false);
  return has_peer_calls;
}

static void process_exits(void *self, int status, uint64_t unprinted_bytes) {
  (void)self;
  (void)unprinted_bytes;
  if (runtime.needs.used_second_at && (status || channel_has_errors()))
    channel_refused(REFUSAL "needs device 1", NULL,
                    (Location){.host_return = runtime.needs.used_second_at});
  if (gave_up_at_count())
    channel_refused(REFUSAL "ended on finding only one", NULL,
                    (Location){.host_return = runtime.needs.counted_at});
}

const WorkObserver several_gpus_observer = {.end_call = end_call, .process_exits = process_exits};
