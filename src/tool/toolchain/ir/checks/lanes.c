// Finds the HIP code that takes a wavefront for 32 lanes: a ballot that is cut to 32 bits, a lane's
// bit from a shift of 32, and a mask of 32. The calls are known by the tags of
// include/warplab/warp.h.
#include "tool/toolchain/ir/checks/checks.h"

static bool is_integer(LLVMValueRef value, unsigned bits) {
  LLVMTypeRef type = LLVMTypeOf(value);
  return LLVMGetTypeKind(type) == LLVMIntegerTypeKind && LLVMGetIntTypeWidth(type) == bits;
}

static bool gives_lane_bits(LLVMValueRef value) {
  return strstr(ir_callee_name(value), "B9lane_bits");
}

// Also from a variable, or with some of its lanes masked off.
static bool is_ballot(LLVMValueRef value) {
  if (ir_opcode(value) == LLVMAnd) {
    LLVMValueRef a = LLVMGetOperand(value, 0), b = LLVMGetOperand(value, 1);
    return !LLVMIsAConstant(a) && !LLVMIsAConstant(b) && (is_ballot(a) || is_ballot(b));
  }
  if (LLVMIsALoadInst(value) && LLVMIsAAllocaInst(ir_without_casts(LLVMGetOperand(value, 0))))
    FOR_EACH_USER(user, LLVMGetOperand(value, 0)) {
      if (LLVMIsAStoreInst(user) && gives_lane_bits(LLVMGetOperand(user, 0))) return true;
    }
  return gives_lane_bits(value);
}

typedef struct {
  bool votes;        // the function has a ballot
  bool splits_votes; // and takes its halves apart, so it knows what it does
  bool is_lane;      // of the last search
} LaneUse;

static bool is_constant(LLVMValueRef value, int64_t number) {
  return LLVMIsAConstantInt(value) && LLVMConstIntGetSExtValue(value) == number;
}

static bool visit_count(void *context, LLVMValueRef value) {
  LaneUse *use = context;
  LLVMOpcode opcode = ir_opcode(value);
  bool is_remainder = opcode == LLVMURem || opcode == LLVMSRem;
  const char *callee = ir_callee_name(value);
  use->is_lane |= strstr(callee, "9__lane_id") ||
                  (use->votes && (is_remainder || opcode == LLVMAnd || strstr(callee, "tid.x")));
  if (is_remainder) use->is_lane |= is_constant(LLVMGetOperand(value, 1), 64);
  if (opcode == LLVMAnd) use->is_lane |= is_constant(LLVMGetOperand(value, 1), 63);
  return !use->is_lane && !is_remainder && opcode != LLVMAnd && !*callee;
}

// As in `ballot & ((1 << lane) - 1)`.
static bool is_widened(LLVMValueRef value) {
  FOR_EACH_USER(user, value) {
    if (is_integer(user, 64) && LLVMIsACastInst(user)) return true;
    if ((ir_opcode(user) == LLVMSub || ir_opcode(user) == LLVMXor) && is_widened(user)) return true;
  }
  return false;
}

static bool makes_lane_bit(const Ir *ir, LaneUse *use, LLVMValueRef shift) {
  if (ir_opcode(shift) != LLVMShl || !is_integer(shift, 32) ||
      !LLVMIsAConstantInt(LLVMGetOperand(shift, 0)))
    return false;
  Map seen = {0};
  use->is_lane = false;
  ir_visit_sources(ir, LLVMGetOperand(shift, 1), &seen, visit_count, use);
  map_free(&seen);
  return use->is_lane;
}

void ir_test_lanes(const Ir *ir, LLVMValueRef function) {
  LaneUse use = {0};
  FOR_EACH_INSTRUCTION (value, function) {
    use.votes |= gives_lane_bits(value);
    use.splits_votes |= ir_opcode(value) == LLVMLShr && is_ballot(LLVMGetOperand(value, 0));
  }
  FOR_EACH_INSTRUCTION (value, function) {
    bool cuts = LLVMIsATruncInst(value) && is_integer(value, 32) && !use.splits_votes &&
                is_ballot(LLVMGetOperand(value, 0));
    if (!(cuts || makes_lane_bit(ir, &use, value)) || !ir_is_users(ir, value)) continue;
    ir_go_before(ir, value);
    ir_add_test(ir, cuts ? "check.ballot.b64" : "check.bit.u32", LLVMGetOperand(value, !cuts),
                ir_word(ir, cuts || (use.votes && is_widened(value))), "");
  }
}

bool ir_refuse_narrow_masks(const Ir *ir) {
  Map lines = {0};
  FOR_EACH_FUNCTION (function, ir->module) {
    if (!strstr(ir_name(function), "B11narrow_mask")) continue;
    FOR_EACH_USER(call, function) {
      if (!ir_callee(call) || !ir_is_users(ir, call)) continue;
      IrPlace place = ir_place(ir, call);
      const char *line = arena_format(ir->arena, "%s:%u", place.file, place.line);
      if (!map_get_name(&lines, line))
        ir_diagnose(ir, place, "error",
                    "the mask must be a 64-bit integer on AMD's GPUs, whatever their width\nhelp: "
                    "write `~0ull` for all lanes, or use the call without `_sync` and a mask");
      map_put_name(&lines, line, &lines);
    }
  }
  bool is_legal = !lines.count;
  map_free(&lines);
  return is_legal;
}
