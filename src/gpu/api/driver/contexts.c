// The calls on contexts: the cards' primary ones, which the runtime uses too, those that a program
// creates, and each thread's stack of them.
#include "gpu/api/cudart/resolve.h"
#include "gpu/api/driver/entry.h"

enum { API_VERSION = 3020 };

static bool is_primary(CUcontext context) { return context->handle.id < runtime.cards.installed; }

static cudaError_t call_in(CUcontext context, cudaError_t (*call)(void)) {
  CUcontext outer = driver_switch(context);
  cudaError_t error = call();
  driver_switch(outer);
  return error;
}

// Primary contexts

CUresult cuDevicePrimaryCtxRetain(CUcontext *context, CUdevice device) {
  DRIVER_CALL(INIT);
  DRIVER_TRY(check_given(context, "result"));
  DRIVER_TRY(check_device(device));
  (*context = context_state((unsigned)device))->holders++;
  return CUDA_SUCCESS;
}

CUresult cuDevicePrimaryCtxRelease(CUdevice device) {
  DRIVER_CALL(INIT);
  DRIVER_TRY(check_device(device));
  CUcontext context = context_state((unsigned)device);
  if (!context->holders)
    return driver_result(fail(cudaErrorDeviceUninitialized, "the context was not retained"));
  if (context->holders == 1 && !context->is_runtimes) DRIVER_TRY(call_in(context, cudaDeviceReset));
  context->holders--;
  return CUDA_SUCCESS;
}
ALSO_V2(cuDevicePrimaryCtxRelease);

CUresult cuDevicePrimaryCtxReset(CUdevice device) {
  DRIVER_CALL(INIT);
  DRIVER_TRY(check_device(device));
  return driver_result(call_in(context_state((unsigned)device), cudaDeviceReset));
}
ALSO_V2(cuDevicePrimaryCtxReset);

CUresult cuDevicePrimaryCtxGetState(CUdevice device, unsigned *flags, int *isActive) {
  DRIVER_CALL(INIT);
  DRIVER_TRY(check_device(device));
  if (!flags || !isActive) return driver_result(fail_null("result"));
  CUcontext context = context_state((unsigned)device);
  *flags = context->preferences.flags;
  *isActive = context->holders || context->is_runtimes;
  return CUDA_SUCCESS;
}

// The stack

static void push(CUcontext context) {
  if (runtime_thread.current) VEC_PUSH(&runtime_thread.suspended, runtime_thread.current);
  driver_switch(context);
}

static CUcontext pop(void) {
  __typeof__(runtime_thread.suspended) *stack = &runtime_thread.suspended;
  CUcontext popped = driver_switch(stack->count ? stack->items[--stack->count] : NULL);
  if (!stack->count) VEC_FREE(stack); // the thread may be about to end
  return popped;
}

CUresult cuCtxGetCurrent(CUcontext *context) {
  DRIVER_CALL(INIT);
  DRIVER_TRY(check_given(context, "result"));
  *context = runtime_thread.current;
  return CUDA_SUCCESS;
}

CUresult cuCtxSetCurrent(CUcontext context) {
  DRIVER_CALL(INIT);
  if (context) DRIVER_TRY(check_context(context));
  (void)(context ? driver_switch(context) : pop());
  return CUDA_SUCCESS;
}

CUresult cuCtxPushCurrent(CUcontext context) {
  DRIVER_CALL(INIT);
  DRIVER_TRY(check_given(context, "context"));
  DRIVER_TRY(check_context(context));
  push(context);
  return CUDA_SUCCESS;
}
ALSO_V2(cuCtxPushCurrent);

CUresult cuCtxPopCurrent(CUcontext *context) {
  DRIVER_CALL(INIT);
  if (!runtime_thread.current) return driver_result(check_current_context());
  CUcontext popped = pop();
  if (context) *context = popped;
  return CUDA_SUCCESS;
}
ALSO_V2(cuCtxPopCurrent);

// A program's own

static void destroy(CUcontext context) {
  call_in(context, cudaDeviceReset);
  context->holders = 0;
  context->is_runtimes = false;
  handle_destroy(&runtime.cards.contexts, &context->handle);
  if (runtime_thread.current == context) pop();
}

static cudaError_t create(CUcontext *context, unsigned flags, CUdevice device) {
  TRY(check_given(context, "new context"));
  TRY(check_device(device));
  push(cards_create_context((unsigned)device));
  runtime_thread.current->holders = 1;
  cudaError_t error = cudaSetDeviceFlags(flags);
  if (error)
    destroy(runtime_thread.current);
  else
    *context = runtime_thread.current;
  return error;
}

CUresult cuCtxCreate(CUcontext *context, unsigned flags, CUdevice device) {
  DRIVER_CALL(INIT);
  return driver_result(create(context, flags, device));
}
ALSO_V2(cuCtxCreate);

CUresult cuCtxCreate_v4(CUcontext *context, CUctxCreateParams *params, unsigned flags,
                        CUdevice device) {
  DRIVER_CALL(INIT);
  if (params && (params->numExecAffinityParams || params->cigParams))
    return driver_result(fail(cudaErrorUnsupportedExecAffinity, "a context has its whole card"));
  return driver_result(create(context, flags, device));
}

static cudaError_t check_own(CUcontext context) {
  TRY(check_given(context, "context"));
  TRY(check_context(context));
  if (!is_primary(context)) return cudaSuccess;
  return fail_with((FailedCall){.code = cudaErrorDeviceUninitialized,
                                .help = "call `cuDevicePrimaryCtxRelease`"},
                   "a primary context cannot be destroyed");
}

CUresult cuCtxDestroy(CUcontext context) {
  DRIVER_CALL(INIT);
  DRIVER_TRY(check_own(context));
  destroy(context);
  return CUDA_SUCCESS;
}
ALSO_V2(cuCtxDestroy);

CUresult cuCtxAttach(CUcontext *context, unsigned flags) {
  DRIVER_CALL(CONTEXT);
  DRIVER_TRY(check_given(context, "result"));
  DRIVER_TRY(check_flags(flags, 0));
  (*context = context_state(runtime.context->number))->holders++;
  return CUDA_SUCCESS;
}

CUresult cuCtxDetach(CUcontext context) {
  DRIVER_CALL(INIT);
  DRIVER_TRY(check_context(context));
  if (context->holders == 1 && !is_primary(context))
    destroy(context);
  else if (context->holders)
    context->holders--;
  return CUDA_SUCCESS;
}

// Questions about one. NULL stands for the current one.

static cudaError_t resolve(CUcontext *context, const void *result) {
  TRY(check_given(result, "result"));
  TRY(*context ? check_context(*context) : check_current_context());
  if (!*context) *context = context_state(runtime.context->number);
  return cudaSuccess;
}

CUresult cuCtxGetDevice_v2(CUdevice *device, CUcontext context) {
  DRIVER_CALL(INIT);
  // This is how programs ask whether there is a context, so it is no finding.
  if (!context && !runtime_thread.current && !runtime.hip_names) return CUDA_ERROR_INVALID_CONTEXT;
  DRIVER_TRY(resolve(&context, device));
  *device = (CUdevice)context->context->card;
  return CUDA_SUCCESS;
}

CUresult cuCtxGetDevice(CUdevice *device) {
  DRIVER_CALL(INIT);
  return cuCtxGetDevice_v2(device, NULL);
}

CUresult cuCtxGetId(CUcontext context, unsigned long long *id) {
  DRIVER_CALL(INIT);
  DRIVER_TRY(resolve(&context, id));
  *id = context->handle.id + 1;
  return CUDA_SUCCESS;
}

CUresult cuCtxGetApiVersion(CUcontext context, unsigned *version) {
  DRIVER_CALL(INIT);
  DRIVER_TRY(resolve(&context, version));
  *version = API_VERSION;
  return CUDA_SUCCESS;
}

CUresult cuCtxSynchronize_v2(CUcontext context) {
  DRIVER_CALL(INIT);
  DRIVER_TRY(resolve(&context, &context));
  return driver_result(call_in(context, cudaDeviceSynchronize));
}

CUresult cuStreamGetCtx(CUstream stream, CUcontext *context) {
  DRIVER_CALL(INIT);
  Stream *resolved = NULL;
  DRIVER_TRY(check_given(context, "result"));
  DRIVER_TRY(stream_resolve(stream, &resolved));
  *context = context_state(resolved->context->number);
  return CUDA_SUCCESS;
}

CUresult cuCtxEnablePeerAccess(CUcontext peer, unsigned flags) {
  DRIVER_CALL(CONTEXT);
  DRIVER_TRY(check_context(peer));
  return driver_result(cudaDeviceEnablePeerAccess((int)peer->context->card, flags));
}

CUresult cuCtxDisablePeerAccess(CUcontext peer) {
  DRIVER_CALL(CONTEXT);
  DRIVER_TRY(check_context(peer));
  return driver_result(cudaDeviceDisablePeerAccess((int)peer->context->card));
}
