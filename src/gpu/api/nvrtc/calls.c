// NVRTC's entry points. Programs share nothing, so these take no lock, and several threads may
// compile at once.
#include <string.h>

#include "base/alloc.h"
#include "device/capabilities.h"
#include "gpu/api/nvrtc/compile.h"

enum { MAJOR = 13, MINOR = 0 };

const char *nvrtcGetErrorString(nvrtcResult result) {
#define NAME(result) [result] = #result
  static const char *const names[] = {
      NAME(NVRTC_SUCCESS),
      NAME(NVRTC_ERROR_OUT_OF_MEMORY),
      NAME(NVRTC_ERROR_PROGRAM_CREATION_FAILURE),
      NAME(NVRTC_ERROR_INVALID_INPUT),
      NAME(NVRTC_ERROR_INVALID_PROGRAM),
      NAME(NVRTC_ERROR_INVALID_OPTION),
      NAME(NVRTC_ERROR_COMPILATION),
      NAME(NVRTC_ERROR_BUILTIN_OPERATION_FAILURE),
      NAME(NVRTC_ERROR_NO_NAME_EXPRESSIONS_AFTER_COMPILATION),
      NAME(NVRTC_ERROR_NO_LOWERED_NAMES_BEFORE_COMPILATION),
      NAME(NVRTC_ERROR_NAME_EXPRESSION_NOT_VALID),
      NAME(NVRTC_ERROR_INTERNAL_ERROR),
  };
#undef NAME
  return (unsigned)result < COUNT_OF(names) ? names[result] : "NVRTC_ERROR unknown";
}

nvrtcResult nvrtcVersion(int *major, int *minor) {
  if (!major || !minor) return NVRTC_ERROR_INVALID_INPUT;
  *major = MAJOR;
  *minor = MINOR;
  return NVRTC_SUCCESS;
}

// Those of the cards that warplab knows, in order. `architectures` may be NULL.
static int list_architectures(int *architectures) {
  int count = 0;
  for (int number = device_next_capability(0); number;
       number = device_next_capability(number), count++)
    if (architectures) architectures[count] = number;
  return count;
}

nvrtcResult nvrtcGetNumSupportedArchs(int *count) {
  if (!count) return NVRTC_ERROR_INVALID_INPUT;
  *count = list_architectures(NULL);
  return NVRTC_SUCCESS;
}

nvrtcResult nvrtcGetSupportedArchs(int *architectures) {
  list_architectures(architectures);
  return architectures ? NVRTC_SUCCESS : NVRTC_ERROR_INVALID_INPUT;
}

static bool are_given(int count, const char *const *texts) {
  for (int i = 0; i < count; i++)
    if (!texts || !texts[i]) return false;
  return count >= 0;
}

static void keep(nvrtcProgram program, Strings *list, int count, const char *const *texts) {
  for (int i = 0; i < count; i++)
    strings_add(&program->arena, list, arena_format(&program->arena, "%s", texts[i]));
}

nvrtcResult nvrtcCreateProgram(nvrtcProgram *program, const char *source, const char *name,
                               int headerCount, const char *const *headers,
                               const char *const *headerNames) {
  if (!program) return NVRTC_ERROR_INVALID_PROGRAM;
  if (!source || !are_given(headerCount, headers) || !are_given(headerCount, headerNames))
    return NVRTC_ERROR_INVALID_INPUT;
  nvrtcProgram made = *program = alloc_zeroed(1, sizeof *made);
  made->source = arena_format(&made->arena, "%s", source);
  if (name && *name) made->name = arena_format(&made->arena, "%s", name);
  made->ptx = made->log = "";
  keep(made, &made->headers, headerCount, headers);
  keep(made, &made->header_names, headerCount, headerNames);
  return NVRTC_SUCCESS;
}

nvrtcResult nvrtcDestroyProgram(nvrtcProgram *program) {
  if (!program || !*program) return NVRTC_ERROR_INVALID_PROGRAM;
  arena_free(&(*program)->arena);
  free(*program);
  *program = NULL;
  return NVRTC_SUCCESS;
}

nvrtcResult nvrtcAddNameExpression(nvrtcProgram program, const char *expression) {
  if (!program) return NVRTC_ERROR_INVALID_PROGRAM;
  if (!expression) return NVRTC_ERROR_INVALID_INPUT;
  if (program->is_compiled) return NVRTC_ERROR_NO_NAME_EXPRESSIONS_AFTER_COMPILATION;
  keep(program, &program->expressions, 1, &expression);
  return NVRTC_SUCCESS;
}

nvrtcResult nvrtcCompileProgram(nvrtcProgram program, int optionCount, const char *const *options) {
  if (!program) return NVRTC_ERROR_INVALID_PROGRAM;
  if (!are_given(optionCount, options)) return NVRTC_ERROR_INVALID_INPUT;
  Strings given = {0};
  keep(program, &given, optionCount, options);
  return program_compile(program, &given);
}

nvrtcResult nvrtcGetLoweredName(nvrtcProgram program, const char *expression, const char **symbol) {
  if (!program) return NVRTC_ERROR_INVALID_PROGRAM;
  if (!expression || !symbol) return NVRTC_ERROR_INVALID_INPUT;
  if (!program->is_compiled) return NVRTC_ERROR_NO_LOWERED_NAMES_BEFORE_COMPILATION;
  for (size_t i = 0; i < program->symbols.count; i++) {
    if (strcmp(program->expressions.items[i], expression) != 0 || !*program->symbols.items[i])
      continue;
    *symbol = program->symbols.items[i];
    return NVRTC_SUCCESS;
  }
  return NVRTC_ERROR_NAME_EXPRESSION_NOT_VALID;
}

// A product that the program does not have is NULL, and has no bytes.
#define PRODUCT(Name, product)                                                                     \
  nvrtcResult nvrtcGet##Name##Size(nvrtcProgram program, size_t *bytes) {                          \
    if (!program) return NVRTC_ERROR_INVALID_PROGRAM;                                              \
    return give_size(product, bytes);                                                              \
  }                                                                                                \
  nvrtcResult nvrtcGet##Name(nvrtcProgram program, char *text) {                                   \
    if (!program) return NVRTC_ERROR_INVALID_PROGRAM;                                              \
    return give_text(product, text);                                                               \
  }

static nvrtcResult give_size(const char *product, size_t *bytes) {
  if (bytes) *bytes = product ? strlen(product) + 1 : 0;
  return bytes ? NVRTC_SUCCESS : NVRTC_ERROR_INVALID_INPUT;
}

static nvrtcResult give_text(const char *product, char *text) {
  if (text && product) memcpy(text, product, strlen(product) + 1);
  return text ? NVRTC_SUCCESS : NVRTC_ERROR_INVALID_INPUT;
}

PRODUCT(ProgramLog, program->log)
PRODUCT(PTX, program->ptx)
PRODUCT(CUBIN, program->is_compiled && program->is_for_card ? program->ptx : NULL)
PRODUCT(LTOIR, NULL)
