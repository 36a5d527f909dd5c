#include "gpu/observe/check/kernel/textures.h"

#include <inttypes.h>

#include "gpu/engine/texture/fetch.h"
#include "gpu/observe/check/kernel/words.h"
#include "gpu/observe/check/wording.h"

typedef struct {
  Inspection *inspection;
  const Fault *fault;
  const Region *region;
  const Site *site;
  const char *noun; // "texture" or "surface"
  Finding *finding;
} Scene;

static void locate(const Scene *s, const char *what) {
  add_location(s->finding, s->site->where,
               SAY(s->inspection, "%s %s %s", say_thread(s->inspection, &s->fault->actor),
                   say_verb(s->site), what));
}

static void describe_outside(const Scene *s) {
  static const char *const units[] = {"byte", "row", "layer or slice"};
  uint32_t high = (uint32_t)(s->fault->address >> 32), size = high % (1U << OUTSIDE_AXIS_SHIFT);
  unsigned axis = (high - OUTSIDE_MARK) >> OUTSIDE_AXIS_SHIFT;
  if (!size) {
    s->finding->kind = FINDING_API_ERROR;
    s->finding->message = "a surface is used that has no array";
    s->finding->help = "bind a reference with `cudaBindSurfaceToArray` before the launch, and "
                       "destroy an object only after its last use";
    return locate(s, "it");
  }
  s->finding->message = SAY(s->inspection, "%s outside a surface",
                            s->site->access == ACCESS_STORE ? "write" : "read");
  locate(s, SAY(s->inspection, "%s %" PRId32 ", but %s %" PRIu32, units[axis],
                (int32_t)s->fault->address, axis ? "there are" : "a row has", size));
  s->finding->help =
      "guard the access with the width and height, or pass `cudaBoundaryModeZero` or "
      "`cudaBoundaryModeClamp`; x counts bytes, and y counts rows";
}

static void describe_wrong_shape(const Scene *s, const Texture *texture) {
  static const struct {
    const char *over, *read_by;
  } shapes[] = {[TEXTURE_BUFFER] = {"linear memory", "`tex1Dfetch`"},
                [TEXTURE_FLAT] = {"pitched memory or an array of one or two dimensions",
                                  "`tex1D` or `tex2D`"},
                [TEXTURE_VOLUME] = {"an array of three dimensions", "`tex3D`"},
                [TEXTURE_CUBE] = {"a cubemap", "`texCubemap`"},
                [TEXTURE_SURFACE] = {"a surface", "`surf2Dread` or its like"}};
  s->finding->message =
      SAY(s->inspection, "this function cannot read a texture of %s", shapes[texture->shape].over);
  locate(s, "it, and gets 0 as on a card");
  add_host_location(s->finding, s->region->allocated_by, "created here");
  s->finding->help = SAY(s->inspection, "read it with %s", shapes[texture->shape].read_by);
}

static void describe_bad_object(const Scene *s) {
  const Texture *texture =
      texture_in(memory_find(s->inspection->launch->memory, s->fault->address));
  s->finding->kind = FINDING_API_ERROR;
  if (texture && s->region) {
    describe_wrong_shape(s, texture);
  } else if (s->region && s->region->kind == REGION_CONSTANT && s->region->freed) {
    s->finding->kind = FINDING_USE_AFTER_FREE;
    s->finding->message = SAY(s->inspection, "a %s object is used after it was destroyed", s->noun);
    locate(s, "it");
    add_host_location(s->finding, s->region->freed_by, "destroyed here");
    add_host_location(s->finding, s->region->allocated_by, "created here");
    s->finding->help = "destroy it only after the last kernel that uses it";
  } else if (s->region && s->region->kind == REGION_CONSTANT) {
    s->finding->message = SAY(s->inspection, "the texture `%s` is not bound", s->region->name);
    locate(s, "it");
    s->finding->help = "call `cudaBindTexture` or its like before the launch, and check that it "
                       "succeeds";
  } else {
    s->finding->message = SAY(s->inspection, "this is not a %s object", s->noun);
    locate(s, SAY(s->inspection, "through the handle 0x%" PRIx64, s->fault->address));
    add_launch(s->inspection, s->finding, "launched here");
    s->finding->help =
        SAY(s->inspection, "pass what `cudaCreate%sObject` gave, and check that it succeeded",
            s->site->texture == TEXTURE_SURFACE ? "Surface" : "Texture");
  }
}

static void describe_bad_memory(const Scene *s) {
  uint64_t offset = s->fault->address - s->region->address;
  if (s->fault->kind == FAULT_FREED) {
    s->finding->kind = FINDING_USE_AFTER_FREE;
    s->finding->message = SAY(s->inspection, "a %s is used after its memory was freed", s->noun);
    locate(s, "it");
    s->finding->help = SAY(s->inspection,
                           "a %s is only a view of its memory or array: free that after the last "
                           "kernel that uses it",
                           s->noun);
  } else if (s->fault->kind == FAULT_MISALIGNED) {
    s->finding->kind = FINDING_MISALIGNED;
    s->finding->message = SAY(
        s->inspection, "x is not a multiple of the %" PRIu32 " bytes of this access to a surface",
        s->fault->bytes);
    locate(s, SAY(s->inspection, "byte %" PRIu64 " of a row",
                  s->region->pitch ? offset % s->region->pitch : offset));
    s->finding->help = "a surface's x counts bytes: pass `x * sizeof(element)`";
  } else {
    s->finding->message = SAY(s->inspection, "a %s is larger than its memory", s->noun);
    locate(s, SAY(s->inspection, "byte %" PRIu64 ", but there are only %" PRIu64, offset,
                  s->region->size));
    s->finding->help = "compare the size, or the width, height and pitch, that the texture was "
                       "given with what was allocated; its width counts texels, not bytes";
  }
  add_region(s->inspection, s->finding, s->region);
}

bool textures_describe_fault(Inspection *inspection, const Fault *fault, const Region *region,
                             Finding *finding) {
  const Site *site = site_at(inspection, fault->actor.site);
  if (!site->texture || fault->kind == FAULT_OTHER_CARD) return false;
  bool is_surface = site->texture == TEXTURE_SURFACE;
  Scene scene = {inspection, fault, region, site, is_surface ? "surface" : "texture", finding};
  uint32_t high = (uint32_t)(fault->address >> 32);
  if (is_surface && site->unit == UNIT_MEMORY && high - OUTSIDE_MARK < 3U << OUTSIDE_AXIS_SHIFT)
    describe_outside(&scene);
  else if (!region || region->kind == REGION_CONSTANT || fault->kind == FAULT_UNMAPPED)
    describe_bad_object(&scene);
  else
    describe_bad_memory(&scene);
  return true;
}
