// What the chosen card or nvcc's flags do not offer: newer functions and instructions, and device
// code in another file.
#include <stdlib.h>

#include "base/pattern.h"
#include "base/strings.h"
#include "tool/toolchain/ir/nvcc/review.h"
#include "tool/toolchain/ir/options.h"

typedef struct {
  int architecture;
  const char *patterns;
} Need;

// By their mangled names. nvcc emulates the other functions on an older card.
static const Need FUNCTIONS[] = {
    {90, "_ZL*atomicAdd*6float[24]*"},
    {80, "_ZL*__reduce_*_sync* _ZL*__hfma*__nv_bfloat16* _ZN6nvcuda4wmma*__nv_bfloat16* "
         "_ZN6nvcuda4wmma*tf32* _ZN6nvcuda4wmma*Li8ELi8ELi4E*"},
    {0}};

// From the PTX manual's notes on targets. The first row that fits counts.
static const Need INSTRUCTIONS[] = {
    {100, "tcgen05.*"},
    {90, "cp.async.bulk* cp.reduce.async* st.async* stmatrix.* wgmma.* elect.sync* *::cluster* "
         "barrier.cluster* mapa.* mbarrier.try_wait* mbarrier.*expect_tx* griddepcontrol.* "
         "setmaxnreg.* fence.proxy.async* add*.bf16* sub*.bf16* mul*.bf16* set*.bf16* ex2*.bf16* "
         "tanh*.bf16* atom*.bf16* red.*.bf16*"},
    {89, "*.e4m3* *.e5m2*"},
    {80, "cp.async.* redux.sync* mbarrier.* mma.sp* mma.*.m16n8k16.* mma.*.m16n8k32.* *mma.*.f64* "
         "*.bf16* *.tf32* *.relu.* cvt.*.f16x2.f32 m[ia][nx]*.NaN* m[ia][nx]*.f16* createpolicy.* "
         "*.L2::cache_hint* *.L2::256B* discard.* applypriority.*"},
    {0}};

static int needed_for(const Need *needs, const char *name) {
  while (needs->patterns && !pattern_matches(needs->patterns, name)) needs++;
  return needs->architecture;
}

static void demand(Review *review, LLVMValueRef call, const char *name, int needed) {
  const Ir *ir = review->ir;
  int chosen = (int)strtol(ir_option(ir, OPTION_ARCHITECTURE), NULL, 10);
  if (needed <= chosen) return;
  const char *device = ir_option(ir, OPTION_DEVICE);
  const char *cause =
      device ? arena_format(ir->arena, "the %s has %d.%d\nhelp: choose a newer card with --device",
                            device, chosen / 10, chosen % 10)
             : arena_format(ir->arena, "nvcc is building for %d.%d\nhelp: pass -arch=sm_%d",
                            chosen / 10, chosen % 10, needed);
  review_error(review, ir_place(ir, call),
               "`%s` needs compute capability %d.%d or later, and %s, or put it under `#if "
               "__CUDA_ARCH__ >= %d`",
               name, needed / 10, needed % 10, cause, 10 * needed);
}

static void check_assembly(Review *review, LLVMValueRef call) {
  size_t length;
  const char *text = LLVMGetInlineAsmAsmString(LLVMGetCalledValue(call), &length);
  Strings words = {0};
  strings_split(review->ir->arena, &words, arena_string(review->ir->arena, text, length),
                " \t\n;{}$,");
  for (size_t i = 0; i < words.count; i++)
    demand(review, call, words.items[i], needed_for(INSTRUCTIONS, words.items[i]));
}

static void check_definition(Review *review, LLVMValueRef call, LLVMValueRef callee) {
  const Declaration *declared = map_get(&review->by_value, &callee, sizeof(LLVMValueRef));
  if (!declared || !LLVMIsDeclaration(callee) || ir_is_library_file(declared->place.file) ||
      !ir_option(review->ir, OPTION_WHOLE_PROGRAM))
    return;
  review_error(review, ir_place(review->ir, call),
               "device code calls `%s`, which this file does not define\n"
               "help: define it here or in a header; or pass nvcc -rdc=true (or -dc in place of "
               "-c), so that it links device code between files",
               ir_source_name(review->ir, callee));
}

// Only nvcc's assembler objects to these, and it never sees a function that no kernel calls.
static void check_kernel(Review *review, LLVMValueRef kernel) {
  Functions reached = review_reach(kernel);
  VEC_FOR_EACH (function, &reached) {
    if (!ir_is_users(review->ir, *function)) continue;
    FOR_EACH_INSTRUCTION (call, *function) {
      if (ir_callee(call))
        check_definition(review, call, ir_callee(call));
      else if (LLVMIsACallInst(call) && LLVMIsAInlineAsm(LLVMGetCalledValue(call)))
        check_assembly(review, call);
    }
  }
  VEC_FREE(&reached);
}

void review_features(Review *review) {
  FOR_EACH_FUNCTION (function, review->ir->module) {
    if (review_marks(review, function) & MARK_KERNEL) check_kernel(review, function);
    if (!ir_is_users(review->ir, function)) continue;
    FOR_EACH_INSTRUCTION (call, function) {
      LLVMValueRef callee = ir_callee(call);
      int needed = callee ? needed_for(FUNCTIONS, ir_name(callee)) : 0;
      if (needed && !ir_is_users(review->ir, callee))
        demand(review, call, ir_source_name(review->ir, callee), needed);
    }
  }
}
