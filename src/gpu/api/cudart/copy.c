// The many forms of cudaMemcpy and cudaMemset, each turned into a Transfer.
#include "gpu/api/cudart/copy.h"

#include "gpu/api/cudart/copy_end.h"
#include "gpu/api/cudart/registry.h"

#define PITCH_HELP "a pitch is the distance between rows in bytes, so it is at least their width"

static WorkRange place(const void *pointer, size_t row_pitch) {
  return (WorkRange){.address = (uintptr_t)pointer, .row_pitch = row_pitch};
}

static cudaError_t fail_pitch(cudaError_t code, const char *role, size_t pitch, size_t width) {
  return fail_with((FailedCall){.code = (int)code, .help = PITCH_HELP},
                   "the %s's pitch is %zu bytes, but a row has %zu", role, pitch, width);
}

// Plain copies

static cudaError_t copy(Transfer how, void *to, const void *from, size_t bytes,
                        cudaMemcpyKind kind) {
  how.to = place(to, 0);
  how.from = place(from, 0);
  how.to.extent = (Extent){bytes, 1, 1};
  return transfer_copy(how, kind);
}

cudaError_t cudaMemcpy(void *dst, const void *src, size_t count, cudaMemcpyKind kind) {
  API_CALL;
  return copy(blocking, dst, src, count, kind);
}

cudaError_t cudaMemcpyAsync(void *dst, const void *src, size_t count, cudaMemcpyKind kind,
                            cudaStream_t stream) {
  API_CALL;
  return copy(in_stream(stream), dst, src, count, kind);
}

cudaError_t cudaMemcpyPeer(void *dst, int dstDevice, const void *src, int srcDevice, size_t count) {
  API_CALL;
  TRY(check_device(dstDevice));
  TRY(check_device(srcDevice));
  return copy(blocking, dst, src, count, cudaMemcpyDeviceToDevice);
}

cudaError_t cudaMemcpyPeerAsync(void *dst, int dstDevice, const void *src, int srcDevice,
                                size_t count, cudaStream_t stream) {
  API_CALL;
  TRY(check_device(dstDevice));
  TRY(check_device(srcDevice));
  return copy(in_stream(stream), dst, src, count, cudaMemcpyDeviceToDevice);
}

// Rectangles

static cudaError_t check_copy_pitch(const WorkRange *place, const char *role, Extent extent) {
  if (!extent.rows || place->row_pitch >= extent.row_bytes) return cudaSuccess;
  if (extent.rows == 1 && place->row_pitch == 0) return cudaSuccess;
  return fail_pitch(extent.rows == 1 ? cudaErrorInvalidValue : cudaErrorInvalidPitchValue, role,
                    place->row_pitch, extent.row_bytes);
}

static cudaError_t copy_2d(Transfer how, WorkRange to, WorkRange from, Extent extent,
                           cudaMemcpyKind kind) {
  TRY(check_copy_pitch(&to, "destination", extent));
  TRY(check_copy_pitch(&from, "source", extent));
  to.extent = extent;
  return transfer_copy((Transfer){to, from, how.stream, how.mode}, kind);
}

cudaError_t cudaMemcpy2D(void *dst, size_t dpitch, const void *src, size_t spitch, size_t width,
                         size_t height, cudaMemcpyKind kind) {
  API_CALL;
  return copy_2d(blocking, place(dst, dpitch), place(src, spitch), (Extent){width, height, 1},
                 kind);
}

cudaError_t cudaMemcpy2DAsync(void *dst, size_t dpitch, const void *src, size_t spitch,
                              size_t width, size_t height, cudaMemcpyKind kind,
                              cudaStream_t stream) {
  API_CALL;
  return copy_2d(in_stream(stream), place(dst, dpitch), place(src, spitch),
                 (Extent){width, height, 1}, kind);
}

// Boxes. One that is too large for its pitches anywhere gives `misfit`.

static cudaError_t place_box(cudaPitchedPtr pitched, cudaPos at, cudaExtent box, const char *role,
                             cudaError_t misfit, WorkRange *out) {
  size_t slice_pitch = pitched.pitch * pitched.ysize;
  *out = place(pitched.ptr, pitched.pitch);
  out->slice_pitch = slice_pitch;
  if (pitched.ptr) out->address += at.x + at.y * pitched.pitch + at.z * slice_pitch;
  if (!box.width || !box.height || !box.depth) return cudaSuccess;
  if ((box.height > 1 || box.depth > 1) && at.x + box.width > pitched.pitch)
    return fail_pitch(box.width > pitched.pitch ? misfit : cudaErrorInvalidValue, role,
                      pitched.pitch, at.x + box.width);
  if (box.depth > 1 && at.y + box.height > pitched.ysize)
    return fail(box.height > pitched.ysize ? misfit : cudaErrorInvalidValue,
                "the %s's slices have %zu rows (its ysize), but %zu are needed", role,
                pitched.ysize, at.y + box.height);
  return cudaSuccess;
}

cudaError_t copy_box(Transfer how, const cudaMemcpy3DParms *box) {
  if (!box) return fail_null("parameters");
  cudaMemcpy3DParms plain = *box, *p = &plain;
  TRY(copy_box_unfold(p));
  bool has_array = box->srcArray || box->dstArray;
  cudaError_t misfit = has_array ? cudaErrorInvalidValue : cudaErrorInvalidPitchValue;
  TRY(place_box(p->dstPtr, p->dstPos, p->extent, "destination", misfit, &how.to));
  TRY(place_box(p->srcPtr, p->srcPos, p->extent, "source", misfit, &how.from));
  how.to.extent = (Extent){p->extent.width, p->extent.height, p->extent.depth};
  return transfer_copy(how, p->kind);
}

cudaError_t cudaMemcpy3D(const cudaMemcpy3DParms *p) {
  API_CALL;
  return copy_box(blocking, p);
}

cudaError_t cudaMemcpy3DAsync(const cudaMemcpy3DParms *p, cudaStream_t stream) {
  API_CALL;
  return copy_box(in_stream(stream), p);
}

static cudaError_t copy_peer_box(Transfer how, const cudaMemcpy3DPeerParms *p) {
  if (!p) return fail_null("parameters");
  TRY(check_device(p->dstDevice));
  TRY(check_device(p->srcDevice));
  return copy_box(how,
                  &(cudaMemcpy3DParms){p->srcArray, p->srcPos, p->srcPtr, p->dstArray, p->dstPos,
                                       p->dstPtr, p->extent, cudaMemcpyDeviceToDevice});
}

cudaError_t cudaMemcpy3DPeer(const cudaMemcpy3DPeerParms *p) {
  API_CALL;
  return copy_peer_box(blocking, p);
}

cudaError_t cudaMemcpy3DPeerAsync(const cudaMemcpy3DPeerParms *p, cudaStream_t stream) {
  API_CALL;
  return copy_peer_box(in_stream(stream), p);
}

// Fills

static cudaError_t fill(Transfer how, cudaPitchedPtr to, int value, cudaExtent box) {
  TRY(place_box(to, (cudaPos){0}, box, "destination", cudaErrorInvalidValue, &how.to));
  how.to.extent = (Extent){box.width, box.height, box.depth};
  TRY(transfer_fill(how, (FillPattern){(uint8_t)value, 1}));
  how.to.region = memory_find(runtime.platform->memory, how.to.address);
  if (how.to.region) NOTIFY(runtime.platform, fill_asked, &how.to, value, runtime.platform->call);
  return cudaSuccess;
}

static cudaError_t fill_rows(Transfer how, void *to, size_t pitch, int value, size_t width,
                             size_t rows) {
  return fill(how, (cudaPitchedPtr){to, pitch, width, rows}, value, (cudaExtent){width, rows, 1});
}

cudaError_t cudaMemset(void *devPtr, int value, size_t count) {
  API_CALL;
  return fill_rows(blocking, devPtr, 0, value, count, 1);
}

cudaError_t cudaMemsetAsync(void *devPtr, int value, size_t count, cudaStream_t stream) {
  API_CALL;
  return fill_rows(in_stream(stream), devPtr, 0, value, count, 1);
}

cudaError_t cudaMemset2D(void *devPtr, size_t pitch, int value, size_t width, size_t height) {
  API_CALL;
  return fill_rows(blocking, devPtr, pitch, value, width, height);
}

cudaError_t cudaMemset2DAsync(void *devPtr, size_t pitch, int value, size_t width, size_t height,
                              cudaStream_t stream) {
  API_CALL;
  return fill_rows(in_stream(stream), devPtr, pitch, value, width, height);
}

cudaError_t cudaMemset3D(cudaPitchedPtr pitched, int value, cudaExtent extent) {
  API_CALL;
  return fill(blocking, pitched, value, extent);
}

cudaError_t cudaMemset3DAsync(cudaPitchedPtr pitched, int value, cudaExtent extent,
                              cudaStream_t stream) {
  API_CALL;
  return fill(in_stream(stream), pitched, value, extent);
}

// Symbols

cudaError_t cudaGetSymbolAddress(void **devPtr, const void *symbol) {
  API_CALL;
  Region *region = NULL;
  if (!devPtr) return fail_null("result");
  TRY(registry_variable(symbol, &region));
  *devPtr = (void *)(uintptr_t)region->address;
  return cudaSuccess;
}

cudaError_t cudaGetSymbolSize(size_t *size, const void *symbol) {
  API_CALL;
  Region *region = NULL;
  if (!size) return fail_null("result");
  TRY(registry_variable(symbol, &region));
  *size = region->size;
  return cudaSuccess;
}

cudaError_t copy_find_symbol(SymbolPart part, cudaMemcpyKind usual, void **address) {
  Region *region = NULL;
  TRY(registry_variable(part.symbol, &region));
  if (part.offset > region->size || part.bytes > region->size - part.offset)
    return fail(cudaErrorInvalidValue, "it needs %zu bytes from byte %zu on, but `%s` has only %zu",
                part.bytes, part.offset, region->name, (size_t)region->size);
  bool is_write = usual == cudaMemcpyHostToDevice;
  if (part.kind != usual && part.kind != cudaMemcpyDeviceToDevice && part.kind != cudaMemcpyDefault)
    return fail(cudaErrorInvalidMemcpyDirection, "the direction must be %s",
                is_write ? "cudaMemcpyHostToDevice" : "cudaMemcpyDeviceToHost");
  *address = (void *)(uintptr_t)(region->address + part.offset);
  return cudaSuccess;
}

static cudaError_t copy_symbol(Transfer how, SymbolPart part, const void *other,
                               cudaMemcpyKind usual) {
  void *address = NULL;
  if (part.bytes == 0) return cudaSuccess;
  TRY(copy_find_symbol(part, usual, &address));
  return usual == cudaMemcpyHostToDevice ? copy(how, address, other, part.bytes, part.kind)
                                         : copy(how, (void *)other, address, part.bytes, part.kind);
}

cudaError_t cudaMemcpyToSymbol(const void *symbol, const void *src, size_t count, size_t offset,
                               cudaMemcpyKind kind) {
  API_CALL;
  SymbolPart part = {symbol, offset, count, kind};
  return copy_symbol(blocking, part, src, cudaMemcpyHostToDevice);
}

cudaError_t cudaMemcpyToSymbolAsync(const void *symbol, const void *src, size_t count,
                                    size_t offset, cudaMemcpyKind kind, cudaStream_t stream) {
  API_CALL;
  SymbolPart part = {symbol, offset, count, kind};
  return copy_symbol(in_stream(stream), part, src, cudaMemcpyHostToDevice);
}

cudaError_t cudaMemcpyFromSymbol(void *dst, const void *symbol, size_t count, size_t offset,
                                 cudaMemcpyKind kind) {
  API_CALL;
  SymbolPart part = {symbol, offset, count, kind};
  return copy_symbol(blocking, part, dst, cudaMemcpyDeviceToHost);
}

cudaError_t cudaMemcpyFromSymbolAsync(void *dst, const void *symbol, size_t count, size_t offset,
                                      cudaMemcpyKind kind, cudaStream_t stream) {
  API_CALL;
  SymbolPart part = {symbol, offset, count, kind};
  return copy_symbol(in_stream(stream), part, dst, cudaMemcpyDeviceToHost);
}
