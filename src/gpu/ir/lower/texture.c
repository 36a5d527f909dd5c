// Fetches from textures and accesses to surfaces, as gpu/ir/texture.h describes them.
#include "gpu/ir/lower/texture.h"

#include <stddef.h>

enum { AXIS_COUNT = 3 };

// "[handle, {coordinates}]", sorted out.
typedef struct {
  Value handle, axes[AXIS_COUNT];
  TextureShape shape;
} TexelPlace;

static TexelPlace take_place(Lowering *l, const PtxOperand *operand, PtxType type) {
  static const struct {
    TextureShape shape;
    unsigned axes;
    bool has_layer;
  } geometries[] = {{TEXTURE_FLAT, 1, false}, {TEXTURE_FLAT, 2, false}, {TEXTURE_VOLUME, 3, false},
                    {TEXTURE_FLAT, 1, true},  {TEXTURE_FLAT, 2, true},  {TEXTURE_CUBE, 2, true}};
  int which = take_one(l, "1d 2d 3d a1d a2d face");
  Value zero = constant32(l, 0);
  TexelPlace place = {constant64(l, 0), {zero, zero, zero}, TEXTURE_FLAT};
  if (which < 0 || operand->kind != OPERAND_ADDRESS || operand->item_count != 2)
    return refuse_instruction(l), place;
  const PtxOperand *list = &operand->items[1];
  bool is_list = list->kind == OPERAND_VECTOR, has_layer = geometries[which].has_layer;
  const PtxOperand *items = is_list ? list->items : list;
  if ((is_list ? list->item_count : 1) < geometries[which].axes + has_layer)
    return refuse_instruction(l), place;
  l->cost = (Site){0};
  place.shape = geometries[which].shape;
  place.handle = read_operand(l, &operand->items[0], PTX_U64);
  if (has_layer) place.axes[2] = read_operand(l, items, PTX_U32);
  for (unsigned axis = 0; axis < geometries[which].axes; axis++)
    place.axes[axis] = read_operand(l, &items[has_layer + axis], type);
  return place;
}

// The handle, as a value that seems to depend on the coordinates in no way that can be followed.
// So no analysis takes two fetches for one access, or thinks that it knows what one reads.
static Value obscure(Lowering *l, Value handle, const Value *coordinates, unsigned count) {
  Value all = coordinates[0], none = constant32(l, 0);
  for (unsigned k = 1; k < count; k++)
    if (!graph_is_constant(l->graph, coordinates[k]))
      all = COMPUTE(l, OP_xor_u32, all, coordinates[k]);
  return COMPUTE(l, OP_bfi_u64, all, handle, none, none);
}

// tex{.level}.geometry.v4.type.type {d}, [a, c]{, level}, and tld4.channel.2d likewise
void lower_fetch(Lowering *l) {
  const PtxOperand *to = &l->insn->operands[0];
  bool has_level = take_one(l, "base level") == 1, is_indexed = l->insn->types[1] == PTX_S32;
  int channel = is_opcode(l, "tld4") ? take_one(l, "r g b a") : -1;
  TexelPlace place = take_place(l, &l->insn->operands[1], is_indexed ? PTX_S32 : PTX_F32);
  if (!take(l, "v4") || to->kind != OPERAND_VECTOR || to->item_count != TEXTURE_CHANNELS ||
      ptx_type_bits(l->insn->types[0]) != 32 || l->insn->operand_count != 2U + has_level ||
      is_opcode(l, "tld4") != (channel >= 0) || (channel >= 0 && place.shape != TEXTURE_FLAT) ||
      (is_indexed && !strstr(l->insn->spelling, "tex.1d")))
    refuse_instruction(l);
  if (l->failed) return;
  Value inputs[FETCH_INPUTS] = {place.axes[0], place.axes[1], place.axes[2],
                                has_level ? source(l, 2, PTX_F32) : NO_VALUE};
  unsigned count = is_indexed ? 1 : FETCH_LEVEL + has_level;
  LoweredAddress address = {obscure(l, place.handle, inputs, count), 0, PTX_GLOBAL};
  Step fetch = access_at(l, OP_LOAD, address, sizeof(uint32_t), TEXTURE_CHANNELS);
  fetch.site.texture = (uint8_t)(is_indexed ? TEXTURE_BUFFER : place.shape);
  fetch.site.bytes = fetch.site.element_bytes = 1;
  fetch.site.scope = SCOPE_DEVICE;
  fetch.detail.access.fetch = (FetchDetail){fetch.site.texture, (uint8_t)(channel + 1)};
  for (unsigned k = 0; k < count; k++) add_input(&fetch, inputs[k]);
  Step *step = add_access(l, fetch);
  Value values[TEXTURE_CHANNELS];
  for (unsigned k = 0; k < TEXTURE_CHANNELS; k++) values[k] = add_output(l, step, WIDTH_32);
  for (unsigned k = 0; k < TEXTURE_CHANNELS; k++)
    write_operand(l, &to->items[k], values[k], l->insn->types[0]);
}

// Marks the last step as the program's use of an object. A card has its words at hand.
static void mark_last(Lowering *l, TextureShape shape, Unit unit) {
  Site *site = &run_last_step(graph_run(l->graph, l->run))->site;
  site->texture = (uint8_t)shape;
  site->unit = (uint8_t)unit;
}

static void load_words(Lowering *l, Value handle, size_t offset, TextureShape shape,
                       Value words[4]) {
  access_values(l, OP_LOAD, (LoweredAddress){handle, offset, PTX_CONST}, sizeof(uint32_t), 4,
                words);
  mark_last(l, shape, UNIT_NONE);
}

// txq.size.b32 d, [a]
void lower_texture_query(Lowering *l) {
  int axis = take_one(l, "width height depth");
  Value handle = read_address(l, &l->insn->operands[1], PTX_CONST).start, sizes[4];
  if (axis < 0) refuse_instruction(l);
  if (l->failed) return;
  load_words(l, handle, offsetof(Texture, size), TEXTURE_FLAT, sizes);
  result(l, sizes[axis]);
}

typedef enum { BOUNDARY_TRAP, BOUNDARY_CLAMP, BOUNDARY_ZERO } Boundary;

// Gives the address, and whether the place is outside the surface.
static Value locate_in_surface(Lowering *l, TexelPlace place, unsigned bytes, Boundary boundary,
                               Value *is_outside) {
  enum { LOW, HIGH, ROW_BYTES, PITCH_BYTES };
  Value layout[4], sizes[4], zero = constant32(l, 0), stray_low = zero, stray_high = zero;
  load_words(l, place.handle, offsetof(Texture, distance), TEXTURE_SURFACE, layout);
  load_words(l, place.handle, offsetof(Texture, size), TEXTURE_SURFACE, sizes);
  sizes[0] = layout[ROW_BYTES];
  for (unsigned axis = AXIS_COUNT; axis-- > 0;) {
    Value *at = &place.axes[axis];
    if (boundary == BOUNDARY_CLAMP) {
      Value last = COMPUTE(l, OP_sub_u32, sizes[axis], constant32(l, 1));
      if (!axis) last = COMPUTE(l, OP_and_u32, last, constant32(l, ~(bytes - 1)));
      *at = COMPUTE(l, OP_max_s32, COMPUTE(l, OP_min_s32, *at, last), zero);
    }
    Value strays = COMPUTE(l, OP_le_u32, sizes[axis], *at);
    Value mark = constant32(l, OUTSIDE_MARK | axis << OUTSIDE_AXIS_SHIFT);
    stray_low = COMPUTE(l, OP_selp_u32, *at, stray_low, strays);
    stray_high =
        COMPUTE(l, OP_selp_u32, COMPUTE(l, OP_or_u32, mark, sizes[axis]), stray_high, strays);
    *is_outside = axis == AXIS_COUNT - 1 ? strays : COMPUTE(l, OP_or_pred, *is_outside, strays);
  }
  Value row = COMPUTE(l, OP_mad_lo_u32, place.axes[2], sizes[1], place.axes[1]);
  Value distance = COMPUTE(l, OP_add_u64, COMPUTE(l, OP_pack_u32, layout[LOW], layout[HIGH]),
                           COMPUTE(l, OP_mul_wide_u32, row, layout[PITCH_BYTES]));
  Value address = COMPUTE(l, OP_add_u64, COMPUTE(l, OP_add_u64, place.handle, distance),
                          COMPUTE(l, OP_widen_u32, place.axes[0]));
  if (boundary == BOUNDARY_ZERO) return address;
  return COMPUTE(l, OP_selp_u64, COMPUTE(l, OP_pack_u32, stray_low, stray_high), address,
                 *is_outside);
}

// suld.b.geometry{.vector}.type.boundary {d}, [a, c], and sust with the operands swapped
void lower_surface_access(Lowering *l) {
  bool stores = is_opcode(l, "sust");
  const PtxOperand *data = &l->insn->operands[stores];
  unsigned count = 1U << (take_one(l, "v2 v4") + 1), bytes = ptx_type_bits(l->insn->types[0]) / 8;
  int boundary = take_one(l, "trap clamp zero");
  take_one(l, "ca cg cs cv wb wt");
  TexelPlace place = take_place(l, &l->insn->operands[!stores], PTX_S32);
  bool is_list = data->kind == OPERAND_VECTOR;
  if (!take(l, "b") || boundary < 0 || !bytes || bytes * count > 16 ||
      (is_list ? data->item_count : 1) != count)
    refuse_instruction(l);
  if (l->failed) return;
  const PtxOperand *items = is_list ? data->items : data;
  PtxType type = l->insn->types[0];
  Value is_outside = NO_VALUE, values[MAX_OUTPUTS];
  Value address = locate_in_surface(l, place, bytes * count, (Boundary)boundary, &is_outside);
  uint32_t after = NO_RUN;
  if (boundary == BOUNDARY_ZERO) {
    for (unsigned k = 0; !stores && k < count; k++)
      write_operand(l, &items[k], graph_constant(l->graph, width_of(type), 0), type);
    branch_to(l, is_outside, after = graph_add_run(l->graph, l->function_index));
  }
  for (unsigned k = 0; stores && k < count; k++) values[k] = read_operand(l, &items[k], type);
  access_values(l, stores ? OP_STORE : OP_LOAD, (LoweredAddress){address, 0, PTX_GLOBAL}, bytes,
                count, values);
  mark_last(l, TEXTURE_SURFACE, UNIT_MEMORY);
  for (unsigned k = 0; !stores && k < count; k++) write_operand(l, &items[k], values[k], type);
  if (after == NO_RUN) return;
  jump_to(l, after);
  l->run = after;
}
