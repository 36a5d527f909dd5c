// Has clang call ir_rewrite before it optimizes, and ir_revisit as it does. LLVM's C API has no way
// to add a pass, ask an analysis or split a block, so this much is C++.
#include <llvm/Analysis/LazyValueInfo.h>
#include <llvm/Analysis/ScalarEvolution.h>
#include <llvm/IR/MDBuilder.h>
#include <llvm/IR/Module.h>
#include <llvm/Passes/PassBuilder.h>
#if LLVM_VERSION_MAJOR >= 22
#include <llvm/Plugins/PassPlugin.h>
#else
#include <llvm/Passes/PassPlugin.h>
#endif
#include <llvm/Support/CommandLine.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/ModuleUtils.h>

extern "C" {
#include "tool/toolchain/ir/rewrite.h"
}

namespace {

llvm::cl::list<std::string> options("warplab", llvm::cl::desc("A word for ir_rewrite"));

std::vector<const char *> words() {
  std::vector<const char *> all;
  for (const std::string &word : options) all.push_back(word.c_str());
  all.push_back(nullptr);
  return all;
}

struct Rewrite : llvm::PassInfoMixin<Rewrite> {
  static bool isRequired() { return true; }

  static llvm::PreservedAnalyses run(llvm::Module &module, llvm::ModuleAnalysisManager &) {
    // Any gentler way out has clang add an error of its own, or report a crash.
    if (!ir_rewrite(llvm::wrap(&module), words().data())) std::_Exit(1);
    return llvm::PreservedAnalyses::none();
  }
};

void find_range(void *manager, LLVMValueRef of, LLVMValueRef at, int64_t bounds[2]) {
  auto &analyses = *static_cast<llvm::FunctionAnalysisManager *>(manager);
  llvm::Value *value = llvm::unwrap(of);
  auto *instruction = llvm::unwrap<llvm::Instruction>(at);
  auto &evolution = analyses.getResult<llvm::ScalarEvolutionAnalysis>(*instruction->getFunction());
  llvm::ConstantRange range =
      analyses.getResult<llvm::LazyValueAnalysis>(*instruction->getFunction())
          .getConstantRange(value, instruction, false)
          .intersectWith(evolution.getSignedRange(evolution.getSCEV(value)),
                         llvm::ConstantRange::Signed);
  bounds[0] = range.getSignedMin().getSExtValue();
  bounds[1] = range.getSignedMax().getSExtValue();
}

struct Revisit : llvm::PassInfoMixin<Revisit> {
  IrStage stage;

  explicit Revisit(IrStage own) : stage(own) {}
  static bool isRequired() { return true; }

  llvm::PreservedAnalyses call(llvm::Module *module, llvm::Value *function, IrRanges ranges) const {
    return ir_revisit(stage, llvm::wrap(module), llvm::wrap(function), words().data(), &ranges)
               ? llvm::PreservedAnalyses::none()
               : llvm::PreservedAnalyses::all();
  }
  llvm::PreservedAnalyses run(llvm::Module &module, llvm::ModuleAnalysisManager &) const {
    return call(&module, nullptr, {});
  }
  llvm::PreservedAnalyses run(llvm::Function &function,
                              llvm::FunctionAnalysisManager &analyses) const {
    return call(function.getParent(), &function, {&analyses, find_range});
  }
};

// What follows `passes` differs between versions of LLVM.
void add_pass(llvm::PassBuilder &builder) {
  builder.registerPipelineStartEPCallback(
      [](llvm::ModulePassManager &passes, llvm::OptimizationLevel) { passes.addPass(Rewrite()); });
  builder.registerPipelineEarlySimplificationEPCallback(
      [](llvm::ModulePassManager &passes, auto...) { passes.addPass(Revisit(IR_SIMPLIFIED)); });
  builder.registerCGSCCOptimizerLateEPCallback([](llvm::CGSCCPassManager &passes, auto...) {
    passes.addPass(llvm::createCGSCCToFunctionPassAdaptor(Revisit(IR_INLINED)));
  });
  builder.registerScalarOptimizerLateEPCallback(
      [](llvm::FunctionPassManager &passes, auto...) { passes.addPass(Revisit(IR_UNROLLED)); });
  builder.registerOptimizerLastEPCallback([](llvm::ModulePassManager &passes, auto...) {
    passes.addPass(llvm::createModuleToFunctionPassAdaptor(Revisit(IR_OPTIMIZED)));
    passes.addPass(Revisit(IR_FINISHED));
  });
}

} // namespace

LLVMValueRef ir_branch_rarely(LLVMValueRef condition, LLVMValueRef before) {
  auto *instruction = llvm::unwrap<llvm::Instruction>(before);
  llvm::MDNode *weights = llvm::MDBuilder(instruction->getContext()).createUnlikelyBranchWeights();
  return llvm::wrap(llvm::SplitBlockAndInsertIfThen(llvm::unwrap(condition),
                                                    instruction->getIterator(), false, weights));
}

void ir_mark_used(LLVMValueRef variable) {
  auto *global = llvm::unwrap<llvm::GlobalValue>(variable);
  llvm::appendToCompilerUsed(*global->getParent(), global);
}

extern "C" __attribute__((visibility("default"))) llvm::PassPluginLibraryInfo
llvmGetPassPluginInfo() {
  return {LLVM_PLUGIN_API_VERSION, "warplab", "1", add_pass};
}
