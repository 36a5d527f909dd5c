#include "gpu/api/cudart/peers.h"

#include "gpu/api/cudart/capture.h"
#include "gpu/context/allocation.h"

static cudaError_t check_pair(int device, int peer, const void *result) {
  if (!result) return fail_null("result");
  TRY(check_device(device));
  return check_device(peer);
}

cudaError_t cudaDeviceCanAccessPeer(int *canAccess, int device, int peer) {
  API_QUERY;
  TRY(check_pair(device, peer, canAccess));
  *canAccess = device != peer;
  return cudaSuccess;
}

cudaError_t cudaDeviceGetP2PAttribute(int *value, cudaDeviceP2PAttr attr, int from, int to) {
  API_QUERY;
  TRY(check_pair(from, to, value));
  if (from == to) return fail(cudaErrorInvalidDevice, "a device is not its own peer");
  if (attr < cudaDevP2PAttrPerformanceRank || attr > cudaDevP2PAttrOnlyPartialNativeAtomicSupported)
    return fail(cudaErrorInvalidValue, "a link has no attribute %d", (int)attr);
  *value = attr == cudaDevP2PAttrAccessSupported || attr == cudaDevP2PAttrNativeAtomicSupported;
  return cudaSuccess;
}

cudaError_t cudaDeviceEnablePeerAccess(int peer, unsigned flags) {
  API_CALL;
  TRY(check_device(peer));
  TRY(check_flags(flags, 0));
  unsigned card = runtime.context->card;
  if ((unsigned)peer == card)
    return fail(cudaErrorPeerAccessUnsupported, "a device is not its own peer");
  CardSet *peers = &runtime.platform->cards[peer].peers;
  // Programs enable access again on purpose, and let this pass.
  if (*peers & card_bit(card)) return fail_quietly(cudaErrorPeerAccessAlreadyEnabled);
  *peers |= card_bit(card);
  allocation_update_peers(runtime.platform);
  return cudaSuccess;
}

cudaError_t cudaDeviceDisablePeerAccess(int peer) {
  API_CALL;
  TRY(check_device(peer));
  unsigned card = runtime.context->card;
  CardSet *peers = &runtime.platform->cards[peer].peers;
  if (!(*peers & card_bit(card)))
    return fail(cudaErrorPeerAccessNotEnabled, "device %u has no access to device %d to lose", card,
                peer);
  *peers &= (CardSet)~card_bit(card);
  allocation_update_peers(runtime.platform);
  return cudaSuccess;
}

void peers_reset(unsigned card) {
  for (unsigned other = 0; other < MOST_CARDS; other++)
    runtime.platform->cards[other].peers &= other == card ? 0 : (CardSet)~card_bit(card);
  allocation_update_peers(runtime.platform);
}

static CardSet card_of(const WorkRange *range) {
  return range_is_host_visible(range) ? 0 : card_bit(range->region->card);
}

static void order(Stream *earlier, Stream *later) {
  Event *mark = event_create_private(earlier->context);
  event_record(mark, earlier);
  event_await(mark, later);
  event_destroy(mark);
}

static void join(Stream *stream, CardSet cards, bool comes_after) {
  if (!(cards & ~card_bit(stream->context->card))) return;
  FOR_EACH_LIVE (Stream, other, &runtime.platform->streams) {
    if (other == stream || !(cards & card_bit(other->context->card)) || capture_includes(other))
      continue;
    order(comes_after ? other : stream, comes_after ? stream : other);
  }
}

void peers_hold(Stream *stream, const WorkRange *to, const WorkRange *from) {
  join(stream, card_of(to) | card_of(from), true);
}

void peers_release(Stream *stream, const WorkRange *to, const WorkRange *from) {
  join(stream, card_of(to) | card_of(from), false);
}
