// NVTX's marks, ranges and names. They do nothing, as on a card with no profiler attached. Valid C.
#pragma once
#include <stddef.h>
#include <stdint.h>

#define NVTX_VERSION 3
#define NVTX_SUCCESS 0
#define NVTX_FAIL 1
#define NVTX_NO_PUSH_POP_TRACKING (-2)
#define NVTX_EVENT_ATTRIB_STRUCT_SIZE ((uint16_t)sizeof(nvtxEventAttributes_t))

typedef uint64_t nvtxRangeId_t;
typedef struct nvtxDomainRegistration_st *nvtxDomainHandle_t;
typedef struct nvtxStringRegistration_st *nvtxStringHandle_t;

typedef enum nvtxColorType_t { NVTX_COLOR_UNKNOWN, NVTX_COLOR_ARGB } nvtxColorType_t;

typedef enum nvtxMessageType_t {
  NVTX_MESSAGE_UNKNOWN,
  NVTX_MESSAGE_TYPE_ASCII,
  NVTX_MESSAGE_TYPE_UNICODE,
  NVTX_MESSAGE_TYPE_REGISTERED
} nvtxMessageType_t;

typedef enum nvtxPayloadType_t {
  NVTX_PAYLOAD_UNKNOWN,
  NVTX_PAYLOAD_TYPE_UNSIGNED_INT64,
  NVTX_PAYLOAD_TYPE_INT64,
  NVTX_PAYLOAD_TYPE_DOUBLE,
  NVTX_PAYLOAD_TYPE_UNSIGNED_INT32,
  NVTX_PAYLOAD_TYPE_INT32,
  NVTX_PAYLOAD_TYPE_FLOAT
} nvtxPayloadType_t;

typedef union nvtxMessageValue_t {
  const char *ascii;
  const wchar_t *unicode;
  nvtxStringHandle_t registered;
} nvtxMessageValue_t;

typedef struct nvtxEventAttributes_v2 {
  uint16_t version, size;
  uint32_t category;
  int32_t colorType;
  uint32_t color;
  int32_t payloadType, reserved0;
  union {
    uint64_t ullValue;
    int64_t llValue;
    double dValue;
    uint32_t uiValue;
    int32_t iValue;
    float fValue;
  } payload;
  int32_t messageType;
  nvtxMessageValue_t message;
} nvtxEventAttributes_t;

// Defines a function that ignores its one, two or three arguments.
#define WARPLAB_IGNORED(Type, name) Type name __attribute__((unused))
#define WARPLAB_NOTHING_1(Result, name, A) static __inline__ Result name(WARPLAB_IGNORED(A, __a))
#define WARPLAB_NOTHING_2(Result, name, A, B)                                                      \
  static __inline__ Result name(WARPLAB_IGNORED(A, __a), WARPLAB_IGNORED(B, __b))
#define WARPLAB_NOTHING_3(Result, name, A, B, C)                                                   \
  static __inline__ Result name(WARPLAB_IGNORED(A, __a), WARPLAB_IGNORED(B, __b),                  \
                                WARPLAB_IGNORED(C, __c))

// The calls that take a text come with A for char and with W for wchar_t.
#define WARPLAB_NVTX_TEXT_CALLS(suffix, Text)                                                      \
  WARPLAB_NOTHING_1(void, nvtxMark##suffix, Text) {}                                               \
  WARPLAB_NOTHING_1(int, nvtxRangePush##suffix, Text) { return NVTX_NO_PUSH_POP_TRACKING; }        \
  WARPLAB_NOTHING_1(nvtxRangeId_t, nvtxRangeStart##suffix, Text) { return 0; }                     \
  WARPLAB_NOTHING_1(nvtxDomainHandle_t, nvtxDomainCreate##suffix, Text) { return NULL; }           \
  WARPLAB_NOTHING_2(nvtxStringHandle_t, nvtxDomainRegisterString##suffix, nvtxDomainHandle_t,      \
                    Text) {                                                                        \
    return NULL;                                                                                   \
  }                                                                                                \
  WARPLAB_NOTHING_2(void, nvtxNameCategory##suffix, uint32_t, Text) {}                             \
  WARPLAB_NOTHING_2(void, nvtxNameOsThread##suffix, uint32_t, Text) {}                             \
  WARPLAB_NOTHING_3(void, nvtxDomainNameCategory##suffix, nvtxDomainHandle_t, uint32_t, Text) {}

WARPLAB_NVTX_TEXT_CALLS(A, const char *)
WARPLAB_NVTX_TEXT_CALLS(W, const wchar_t *)
#undef WARPLAB_NVTX_TEXT_CALLS

WARPLAB_NOTHING_1(void, nvtxInitialize, const void *) {}
WARPLAB_NOTHING_1(void, nvtxMarkEx, const nvtxEventAttributes_t *) {}
WARPLAB_NOTHING_1(int, nvtxRangePushEx, const nvtxEventAttributes_t *) {
  return NVTX_NO_PUSH_POP_TRACKING;
}
static __inline__ int nvtxRangePop(void) { return NVTX_NO_PUSH_POP_TRACKING; }
WARPLAB_NOTHING_1(nvtxRangeId_t, nvtxRangeStartEx, const nvtxEventAttributes_t *) { return 0; }
WARPLAB_NOTHING_1(void, nvtxRangeEnd, nvtxRangeId_t) {}

WARPLAB_NOTHING_2(void, nvtxDomainMarkEx, nvtxDomainHandle_t, const nvtxEventAttributes_t *) {}
WARPLAB_NOTHING_2(int, nvtxDomainRangePushEx, nvtxDomainHandle_t, const nvtxEventAttributes_t *) {
  return NVTX_NO_PUSH_POP_TRACKING;
}
WARPLAB_NOTHING_1(int, nvtxDomainRangePop, nvtxDomainHandle_t) { return NVTX_NO_PUSH_POP_TRACKING; }
WARPLAB_NOTHING_2(nvtxRangeId_t, nvtxDomainRangeStartEx, nvtxDomainHandle_t,
                  const nvtxEventAttributes_t *) {
  return 0;
}
WARPLAB_NOTHING_2(void, nvtxDomainRangeEnd, nvtxDomainHandle_t, nvtxRangeId_t) {}
WARPLAB_NOTHING_1(void, nvtxDomainDestroy, nvtxDomainHandle_t) {}

#define nvtxMark nvtxMarkA
#define nvtxRangePush nvtxRangePushA
#define nvtxRangeStart nvtxRangeStartA
#define nvtxDomainCreate nvtxDomainCreateA
#define nvtxDomainRegisterString nvtxDomainRegisterStringA
#define nvtxNameCategory nvtxNameCategoryA
#define nvtxNameOsThread nvtxNameOsThreadA
#define nvtxDomainNameCategory nvtxDomainNameCategoryA
