#include "gpu/api/cudart/several_gpus.h"

#include <string.h>

#include "channel/channel.h"
#include "gpu/api/cudart/runtime.h"
#include "gpu/observe/imports.h"

#define REFUSAL "the virtual GPU does not support several GPUs, and this program "

static const void *used_second_at, *counted_at; // in the program's code, or NULL
static bool has_made_other_calls;               // than the count, and those about errors

void several_gpus_note_second(Call call) {
  if (!used_second_at && (strstr(call.name, "SetDevice") || strstr(call.name, "Peer")))
    used_second_at = call.caller;
}

static void end_call(Call call) {
  if (has_made_other_calls || !call_uses_gpu(call)) return;
  if (strstr(call.name, "DeviceCount"))
    counted_at = call.caller;
  else
    has_made_other_calls = true;
}

static AnyFunction note_peer_call(const char *name, void *found) {
  *(bool *)found |=
      text_starts_with(name, "cuda") && strstr(name, "Peer") && !strstr(name, "CanAccess");
  return NULL;
}

// A program that was written to move data between GPUs, and left on hearing that there is one.
static bool gave_up_at_count(void) {
  bool has_peer_calls = false;
  if (counted_at && !has_made_other_calls) imports_visit(note_peer_call, &has_peer_calls, false);
  return has_peer_calls;
}

static void process_exits(int status, uint64_t unprinted_bytes) {
  (void)unprinted_bytes;
  if (used_second_at && (status || channel_has_errors()))
    channel_refused(REFUSAL "needs device 1", NULL, (Location){.host_return = used_second_at});
  if (gave_up_at_count())
    channel_refused(REFUSAL "ended on finding only one", NULL,
                    (Location){.host_return = counted_at});
}

const WorkObserver several_gpus_observer = {.end_call = end_call, .process_exits = process_exits};
