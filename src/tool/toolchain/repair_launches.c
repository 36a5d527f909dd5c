#include "tool/toolchain/repair_launches.h"

#include <ctype.h>
#include <string.h>

#include "base/alloc.h"
#include "base/pattern.h"
#include "base/text.h"
#include "tool/toolchain/characters.h"

// As clang 19 says it, and as later ones do.
#define LAUNCH_COMPLAINTS "*__cudaPushCallConfiguration'?in?__[gd]* *kernel?launch?from?__device__*"

#define REFERENCE_COMPLAINT "*reference?to?__global__?function*in?__[gd]*"

static const char *const DEVICE_CALLS[] = {"cudaGetLastError",
                                           "cudaPeekAtLastError",
                                           "cudaGetErrorName",
                                           "cudaGetErrorString",
                                           "cudaStreamCreateWithFlags",
                                           "cudaStreamDestroy",
                                           "cudaStreamWaitEvent",
                                           "cudaEventCreateWithFlags",
                                           "cudaEventDestroy",
                                           "cudaEventRecord",
                                           "cudaEventRecordWithFlags",
                                           "cudaDeviceSynchronize",
                                           "cudaMalloc",
                                           "cudaFree",
                                           "cudaMemcpyAsync",
                                           "cudaMemcpy2DAsync",
                                           "cudaMemsetAsync",
                                           "cudaMemset2DAsync",
                                           "cudaRuntimeGetVersion",
                                           "cudaGetDevice",
                                           "cudaGetDeviceCount",
                                           "cudaDeviceGetAttribute",
                                           "cudaDeviceGetLimit",
                                           "cudaFuncGetAttributes",
                                           "cudaOccupancyMaxActiveBlocksPerMultiprocessor"};

static const char *before_blanks(const char *first, const char *at) {
  while (at > first && (isspace((unsigned char)at[-1]) || at[-1] == '\\')) at--;
  return at;
}

// From just after a closing bracket to its opening one.
static const char *before_brackets(const char *first, const char *at) {
  char closing = at[-1], opening = closing == ')' ? '(' : closing == ']' ? '[' : '<';
  for (int depth = 0; at > first;) {
    at--;
    depth += (*at == closing) - (*at == opening);
    if (!depth) break;
  }
  return at;
}

// The start of what names the kernel, as in `ns::kernel<T>`, `table[i]`, `self->kernel` or `(*p)`.
static const char *start_of_kernel(const char *first, const char *chevrons) {
  for (const char *at = chevrons;;) {
    at = before_blanks(first, at);
    if (at > first && at[-1] == ')') return before_brackets(first, at);
    while (at > first && strchr(">]", at[-1]))
      at = before_blanks(first, before_brackets(first, at));
    const char *end = at;
    while (at > first && (isalnum((unsigned char)at[-1]) || at[-1] == '_')) at--;
    const char *link = at; // on this line, since the one before may end in a comment
    while (link > first && isblank((unsigned char)link[-1])) link--;
    bool is_pasted = link - first >= 2 && text_starts_with(link - 2, "##");
    if (at == end || link - first < 2) return at;
    if (text_starts_with(link - 2, "::") && !isalnum((unsigned char)link[-3]) &&
        !strchr("_>", link[-3]))
      return link - 2;
    if (is_pasted || text_starts_with(link - 2, "::") || text_starts_with(link - 2, "->"))
      at = link - 2;
    else if (link[-1] == '.')
      at = link - 1;
    else
      return at;
  }
}

// The first place from `at` on, outside parentheses, that starts with `text`; or NULL.
static const char *find_unbracketed(const char *at, const char *text) {
  for (int depth = 0; *at; at = characters_skip_piece(at)) {
    depth += (*at == '(') - (*at == ')');
    if (!depth && text_starts_with(at, text)) return at;
  }
  return NULL;
}

// Just after a name and its template arguments.
static const char *end_of_name(const char *at) {
  while (isalnum((unsigned char)*at) || *at == '_' || *at == ':') at++;
  if (*at != '<' || text_starts_with(at, "<<<")) return at;
  for (int depth = 0; *at && (depth += (*at == '<') - (*at == '>'));) at++;
  return at + (*at == '>');
}

static void hide(const Complaint *c, const char *start, const char *end, const char *first) {
  VEC_PUSH(c->edits,
           (Edit){start, 0, arena_format(c->arena, " __warplab_unseen([&] { return %s", first)});
  VEC_PUSH(c->edits, (Edit){end, 0, "; })"});
}

// The configuration moves out of the chevrons, where clang 22 would lose it.
static bool hide_launch(const Complaint *c) {
  const char *opening = strstr(c->at, "<<<");
  if (!opening || start_of_kernel(c->source, opening) > c->at) return false;
  const char *inside = opening + strlen("<<<"), *closing = find_unbracketed(inside, ">>>");
  const char *end = closing ? find_unbracketed(closing, ")") : NULL;
  if (!end) return false;
  size_t length = (size_t)(closing - inside);
  hide(c, start_of_kernel(c->source, opening), end + 1,
       arena_format(c->arena, "__warplab_configure(%.*s), ", (int)length, inside));
  VEC_PUSH(c->edits, (Edit){inside, length, "1, 1"});
  return true;
}

// A complaint points at the chevrons, or into what names the kernel.
void repair_launch(const Complaint *c) {
  bool is_reference = pattern_matches(REFERENCE_COMPLAINT, c->error);
  if (c->is_hip || c->message != c->error ||
      !(is_reference || pattern_matches(LAUNCH_COMPLAINTS, c->error)))
    return;
  if (hide_launch(c) || !is_reference) return;
  const char *end = end_of_name(c->at), *start = start_of_kernel(c->source, end);
  const char *name = arena_string(c->arena, c->at, strcspn(c->at, "<>(), \t\n;:"));
  if (*name && strstr(c->error, arena_format(c->arena, "'%s", name)))
    hide(c, start - (start > c->source && start[-1] == '&'), end, "");
}

bool repair_needs_device_runtime(const char *messages) {
  if (pattern_matches(LAUNCH_COMPLAINTS " " REFERENCE_COMPLAINT " *'cudaGraphSetConditional'*",
                      messages))
    return true;
  if (!pattern_matches("*__host__?function?from?__[gd]* *__host__?function*?in?__*", messages))
    return false;
  Arena arena = {0};
  bool is_named = false;
  for (size_t i = 0; i < COUNT_OF(DEVICE_CALLS); i++)
    is_named |= strstr(messages, arena_format(&arena, "'%s'", DEVICE_CALLS[i])) != NULL;
  arena_free(&arena);
  return is_named;
}
