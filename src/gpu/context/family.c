#include "gpu/context/family.h"

typedef struct HiddenStream {
  Stream *stream; // NULL until it is used
  bool is_unjoined;
} HiddenStream;

// A child in one block of memory. A tail launch outlives its family, so that a chain of them takes
// no more memory than one.
typedef struct {
  ChildWork child;
  Launch launch;
  max_align_t parameters[];
} KeptChild;

// The tail launches of a kernel, and theirs in turn. Each one's own come before the rest.
typedef struct TailLine {
  Stream *stream;
  VEC(ChildWork *) stack; // the next is last
  ChildWork *running;
} TailLine;

static uint64_t answer(DeviceRuntime *runtime, const DeviceCall *call) {
  Family *family = (Family *)runtime;
  return family->api->answer(family, call);
}

Family *family_create(Stream *stream, Launch *launch, const LaunchApi *api, ChildLauncher *launcher,
                      const Family *parent) {
  const Platform *platform = stream->context->platform;
  bool is_tail = parent && platform->lineage->is_tail;
  Family *family = alloc_zeroed(1, sizeof *family);
  *family = (Family){.runtime = {answer},
                     .api = api,
                     .launcher = launcher,
                     .stream = stream,
                     .launch = launch,
                     .depth = parent ? parent->depth + !is_tail : 0,
                     .serial = launch->seed,
                     .launched_by = platform->call.caller,
                     .tail_line = is_tail ? parent->tail_line : NULL,
                     .is_tail = is_tail};
  launch->device_runtime = &family->runtime;
  if (launch->checked) parent_log_attach(&family->log, launch);
  return family;
}

uint32_t family_add_stream(Family *family) {
  return (uint32_t)VEC_PUSH(&family->streams, (HiddenStream){0});
}

uint32_t family_add_event(Family *family) { return (uint32_t)VEC_PUSH(&family->events, NULL); }

void family_add(Family *family, const DeviceCall *call, uint32_t place, ChildWork child) {
  const KernelInfo *parent = kernel_info(family->launch->kernel);
  size_t bytes = child.launch ? kernel_info(child.launch->kernel)->parameter_bytes : 0;
  child.block = call->actor.block;
  child.arrival = family->children.count + family->tails.count;
  child.lineage =
      (Lineage){parent, parent->sites[call->actor.site].where, family->stream->handle.id, place,
                .is_tail = child.stream == TAIL_STREAM};
  KeptChild *own = alloc_zeroed(1, sizeof *own + bytes);
  if (child.launch) {
    own->launch = *child.launch;
    own->launch.parameters = memcpy(own->parameters, child.launch->parameters, bytes);
    child.launch = &own->launch;
  }
  own->child = child;
  if (child.stream == TAIL_STREAM) {
    VEC_PUSH(&family->tails, &own->child);
    return;
  }
  parent_log_mark(&family->log, &call->actor, &own->child.lineage);
  VEC_PUSH(&family->children, &own->child);
}

// ---- Running ----

static void follow(Stream *later, Stream *earlier) {
  NOTIFY(later->context->platform, stream_follows, later->handle.id, earlier->handle.id);
}

static bool is_idle(const Stream *stream) { return ticket_is_served(line_ticket(&stream->line)); }

static Event *event_of(Family *family, uint32_t number) {
  Event **event = &family->events.items[number];
  return *event ? *event : (*event = event_create_private(family->stream->context));
}

static void issue(Family *family, const ChildWork *child, Stream *stream) {
  Platform *platform = stream->context->platform;
  const Lineage *outer = platform->lineage;
  Call call = platform->call;
  platform->lineage = &child->lineage;
  platform->call = (Call){child->call_name, family->launched_by};
  switch (child->kind) {
  case CHILD_LAUNCH: family->launcher(stream, child->launch, family->api, family); break;
  case CHILD_COPY: stream_copy(stream, &child->to, &child->from); break;
  case CHILD_FILL: stream_fill(stream, &child->to, (FillPattern){child->value, 1}); break;
  case CHILD_RECORD: event_record(event_of(family, child->event), stream); break;
  case CHILD_AWAIT: event_await(event_of(family, child->event), stream); break;
  }
  platform->lineage = outer;
  platform->call = call;
}

static int by_block(const void *left, const void *right) {
  const ChildWork *a = *(ChildWork *const *)left, *b = *(ChildWork *const *)right;
  if (a->block != b->block) return a->block < b->block ? -1 : 1;
  return a->arrival < b->arrival ? -1 : 1;
}

// Workers came in any order. Blocks that can signal each other keep the one in which they did come.
static void sort_by_block(const Family *family, ChildWork **children, size_t count) {
  if (kernel_info(family->launch->kernel)->polls || count < 2) return;
  qsort(children, count, sizeof(ChildWork *), by_block);
}

bool family_run(Family *family) {
  size_t count = family->children.count;
  if (family->issued < count)
    sort_by_block(family, family->children.items + family->issued, count - family->issued);
  for (; family->issued < count; family->issued++) {
    const ChildWork *child = family->children.items[family->issued];
    HiddenStream *hidden = &family->streams.items[child->stream];
    if (!hidden->stream) hidden->stream = stream_create(family->stream->context, false);
    if (!hidden->is_unjoined) {
      follow(hidden->stream, family->stream);
      VEC_PUSH(&family->unjoined, child->stream);
    }
    hidden->is_unjoined = true;
    issue(family, child, hidden->stream);
  }
  VEC_FOR_EACH (number, &family->unjoined)
    if (!is_idle(family->streams.items[*number].stream)) return false;
  VEC_FOR_EACH (number, &family->unjoined) {
    follow(family->stream, family->streams.items[*number].stream);
    family->streams.items[*number].is_unjoined = false;
  }
  family->unjoined.count = 0;
  bool has_more = family->finished < count;
  family->finished = count;
  return has_more;
}

static void stack_tails(Family *family) {
  if (!family->tails.count) return;
  if (!family->tail_line) {
    family->tail_line = alloc_zeroed(1, sizeof(TailLine));
    family->tail_line->stream = stream_create(family->stream->context, false);
    follow(family->tail_line->stream, family->stream);
  }
  sort_by_block(family, family->tails.items, family->tails.count);
  while (family->tails.count)
    VEC_PUSH(&family->tail_line->stack, family->tails.items[--family->tails.count]);
}

// Returns whether all have ended.
static bool run_tails(Family *family) {
  TailLine *line = family->tail_line;
  while (is_idle(line->stream)) {
    free(line->running);
    if (!line->stack.count) {
      follow(family->stream, line->stream);
      stream_destroy(line->stream);
      VEC_FREE(&line->stack);
      free(line);
      return true;
    }
    line->running = line->stack.items[--line->stack.count];
    line->running->lineage.parent_stream = line->stream->handle.id;
    issue(family, line->running, line->stream);
  }
  return false;
}

bool family_finish(Family *family) {
  if (!family->has_ended) family->api->finish(family);
  family->has_ended = true;
  family_run(family);
  if (family->finished < family->children.count) return false;
  stack_tails(family);
  if (family->tail_line && !family->is_tail && !run_tails(family)) return false;
  stream_advance(family->stream); // those that follow it must learn of the children

  VEC_FOR_EACH (hidden, &family->streams)
    if (hidden->stream) stream_destroy(hidden->stream);
  VEC_FOR_EACH (event, &family->events)
    if (*event) event_destroy(*event);
  VEC_FOR_EACH (child, &family->children) free(*child);
  VEC_FREE(&family->children);
  VEC_FREE(&family->tails);
  VEC_FREE(&family->streams);
  VEC_FREE(&family->unjoined);
  VEC_FREE(&family->events);
  parent_log_free(&family->log);
  free(family);
  return true;
}
