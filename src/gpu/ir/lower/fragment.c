// Fragments to and from memory: wmma.load, wmma.store, ldmatrix and stmatrix. They become the plain
// accesses of each lane, which the checkers and the profiler then see like any other.
//
// As on an H100, a fragment is made of blocks of 8 lines. With g = lane / 4 and t = lane % 4, a
// lane holds the t-th quarter of line g of each. A line runs along k in a factor, and along n in a
// sum.
#include "gpu/ir/lower/fragment.h"

typedef struct {
  unsigned lines, length; // of the whole fragment
  unsigned element_bytes;
  unsigned quarter; // the elements that a lane has of one block
  bool is_tall;     // its blocks come in pairs, one below the other
  bool is_across;   // neighbours in memory are in different lines
} FragmentLayout;

// Where a block starts: its first line, and how far along it.
static void place_block(const FragmentLayout *layout, unsigned block, unsigned *line,
                        unsigned *along) {
  unsigned stack = layout->is_tall ? 2 : 1, abreast = layout->length / (4 * layout->quarter);
  *line = 8 * (block % stack + block / (stack * abreast) * stack);
  *along = block / stack % abreast * 4 * layout->quarter;
}

static unsigned block_count(const FragmentLayout *layout) {
  return layout->lines * layout->length / layout->quarter / PTX_WARP_SIZE;
}

// Transposes a block of 16-bit elements.
static Value transpose(Lowering *l, Value word) {
  Value lane = special_register(l, "%laneid");
  Value first = COMPUTE(l, OP_add_u32, lane_place(l, constant32(l, 0), constant32(l, 8)),
                        COMPUTE(l, OP_shr_u32, lane, constant32(l, 3)));
  Value low = exchange(l, word, first);
  Value high = exchange(l, word, COMPUTE(l, OP_add_u32, first, constant32(l, 4)));
  Value selectors =
      COMPUTE(l, OP_mad_lo_u32, COMPUTE(l, OP_bfe_u32, lane, constant32(l, 2), constant32(l, 1)),
              constant32(l, 0x2222), constant32(l, 0x5410));
  return COMPUTE(l, OP_prmt_u32, low, high, selectors);
}

static void transpose_all(Lowering *l, Fragment *fragment, unsigned count) {
  for (unsigned i = 0; i < count; i++)
    fragment->registers[i] = transpose(l, fragment->registers[i]);
}

typedef struct {
  Op op;
  LoweredAddress lane_start;
  Value row_bytes; // from one row of memory to the next
} Tile;

static LoweredAddress tile_address(Lowering *l, const Tile *tile, unsigned row, unsigned bytes) {
  LoweredAddress address = tile->lane_start;
  Value down = COMPUTE(l, OP_mul_wide_u32, tile->row_bytes, constant32(l, row));
  if (row) address.start = COMPUTE(l, OP_add_u64, address.start, down);
  address.offset += bytes;
  return address;
}

// Only a factor has bytes, so these are never stored.
static Value load_bytes_across(Lowering *l, const Tile *tile, unsigned line, unsigned along) {
  Value bytes[4];
  for (unsigned i = 0; i < 4; i++)
    access_values(l, OP_LOAD, tile_address(l, tile, along + i, line), 1, 1, &bytes[i]);
  Value selectors = constant32(l, 0x4040);
  return COMPUTE(l, OP_pack_u16, COMPUTE(l, OP_prmt_u32, bytes[0], bytes[1], selectors),
                 COMPUTE(l, OP_prmt_u32, bytes[2], bytes[3], selectors));
}

// A block of 16-bit elements that lies across is accessed along memory's rows, and transposed.
static void access_blocks(Lowering *l, const FragmentLayout *layout, const Tile *tile,
                          Value *registers) {
  unsigned size = layout->element_bytes, word = size == 8 ? 8 : 4;
  unsigned words = layout->quarter * size / word, line, along;
  for (unsigned block = 0; block < block_count(layout); block++, registers += words) {
    place_block(layout, block, &line, &along);
    if (!layout->is_across)
      access_values(l, tile->op, tile_address(l, tile, line, along * size), word, words, registers);
    else if (size == 1)
      *registers = load_bytes_across(l, tile, line, along);
    else
      for (unsigned i = 0; i < words; i++)
        access_values(l, tile->op, tile_address(l, tile, along + i, line * size), word, 1,
                      &registers[i]);
  }
}

static Tile locate_tile(Lowering *l, const FragmentLayout *layout, Op op) {
  unsigned size = layout->element_bytes, row = layout->is_across ? layout->lines : layout->length;
  Tile tile = {op, read_address(l, &l->insn->operands[op == OP_LOAD], take_space(l)), NO_VALUE};
  Value stride = l->insn->operand_count > 2 ? source(l, 2, PTX_U32) : constant32(l, row);
  Value start = whole_address(l, &tile.lane_start);
  Step *rules = add_step(l, OP_MATRIX_TILE);
  add_input(rules, start);
  add_input(rules, stride);
  rules->detail.tile = (TileDetail){.element_bytes = size, .row_bytes = row * size};
  tile.row_bytes = COMPUTE(l, OP_mul_lo_u32, stride, constant32(l, size));
  Value place =
      layout->is_across && size != 2
          ? lane_place(l, constant32(l, size),
                       COMPUTE(l, OP_mul_lo_u32, tile.row_bytes, constant32(l, layout->quarter)))
          : lane_place(l, tile.row_bytes, constant32(l, (uint64_t)layout->quarter * size));
  tile.lane_start.start = COMPUTE(l, OP_add_u64, start, place);
  return tile;
}

static bool is_wmma_sum(MatrixShape shape, PtxType type) {
  if (shape.k == 4) return type == PTX_F64;
  return type == PTX_F32 || (shape.k == 16 && (type == PTX_F16 || type == PTX_S32));
}

// A sum that is wider than it is tall is kept transposed.
static FragmentLayout take_layout(Lowering *l, MatrixShape shape, bool is_store) {
  PtxType type = l->insn->types[0];
  int matrix = take_one(l, is_store ? "d" : "c a b"), order = take_one(l, "row col");
  if (matrix < 0 || order < 0 || !(matrix ? is_wmma_factor : is_wmma_sum)(shape, type))
    refuse_instruction(l);
  unsigned size = ptx_type_bits(type) / 8;
  bool is_wide = shape.n > shape.m, lines_are_columns = matrix ? matrix == 2 : is_wide;
  return (FragmentLayout){.lines = lines_are_columns ? shape.n : shape.m,
                          .length = matrix    ? shape.k
                                    : is_wide ? shape.m
                                              : shape.n,
                          .element_bytes = size,
                          .quarter = !matrix || size == 2 ? 2
                                     : size == 1          ? 4
                                                          : 1,
                          .is_tall = type != PTX_F64 && lines_are_columns == is_wide,
                          .is_across = lines_are_columns != (order == 1)};
}

// wmma.load.matrix.sync.aligned.layout.shape{.space}.type {r}, [p]{, stride}
// wmma.store.d.sync.aligned.layout.shape{.space}.type [p], {r}{, stride}
void lower_wmma_access(Lowering *l, bool is_store) {
  PtxType type = l->insn->types[0];
  FragmentLayout layout = take_layout(l, begin_matrix_instruction(l, WMMA_SHAPES), is_store);
  if (l->failed) return;
  unsigned count = fragment_size(layout.lines * layout.length, type);
  bool transposes = layout.is_across && layout.element_bytes == 2;
  add_step(l, OP_MATRIX_ORDER);
  Fragment fragment = is_store ? read_fragment(l, 1, count, type) : (Fragment){0};
  if (is_store && transposes) transpose_all(l, &fragment, count);
  Tile tile = locate_tile(l, &layout, is_store ? OP_STORE : OP_LOAD);
  access_blocks(l, &layout, &tile, fragment.registers);
  add_step(l, OP_MATRIX_ORDER);
  if (is_store) return;
  if (transposes) transpose_all(l, &fragment, count);
  write_fragment(l, &fragment, count, type);
}

// ldmatrix.sync.aligned.m8n8.count{.trans}{.shared}.b16 {r}, [p], and stmatrix with [p], {r}
// Lane 8 * i + g gives the address of line g of block i.
void lower_matrix_access(Lowering *l) {
  bool is_store = is_opcode(l, "stmatrix"), transposes = take(l, "trans");
  unsigned count = (1U << (take_one(l, "x1 x2 x4") + 1)) / 2;
  if (ptx_type_bits(l->insn->types[0]) != 16) refuse_instruction(l);
  begin_matrix_instruction(l, "m8n8");
  LoweredAddress address = read_shared_address(l, &l->insn->operands[!is_store], take_space(l));
  Value rows = address.start, starts[4];
  add_step(l, OP_MATRIX_ORDER);
  Step *rules = add_step(l, OP_MATRIX_ROWS);
  add_input(rules, rows);
  rules->detail.tile.rows = 8 * count;
  Value group = lane_place(l, constant32(l, 1), constant32(l, 0));
  Value within = lane_place(l, constant32(l, 0), constant32(l, 4));
  for (unsigned i = 0; i < count; i++)
    starts[i] = exchange(l, rows, COMPUTE(l, OP_add_u32, group, constant32(l, 8ULL * i)));
  Fragment fragment = is_store ? read_fragment(l, 1, count, PTX_B32) : (Fragment){0};
  if (is_store && transposes) transpose_all(l, &fragment, count);
  for (unsigned i = 0; i < count; i++) {
    address.start = COMPUTE(l, OP_add_u32, starts[i], within);
    access_values(l, is_store ? OP_STORE : OP_LOAD, address, 4, 1, &fragment.registers[i]);
  }
  add_step(l, OP_MATRIX_ORDER);
  if (is_store) return;
  if (transposes) transpose_all(l, &fragment, count);
  write_fragment(l, &fragment, count, PTX_B32);
}

// movmatrix.sync.aligned.m8n8.trans.b16 d, a
void lower_matrix_move(Lowering *l) {
  begin_matrix_instruction(l, "m8n8");
  if (!take(l, "trans")) refuse_instruction(l);
  l->cost.unit = UNIT_WARP;
  add_step(l, OP_MATRIX_ORDER);
  result(l, transpose(l, source(l, 1, PTX_B32)));
}
