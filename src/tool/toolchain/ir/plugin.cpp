// Has clang call ir_rewrite before it optimizes. LLVM's C API has no way to add a pass, so this
// much is C++.
#include <llvm/IR/Module.h>
#include <llvm/Passes/PassBuilder.h>
#if LLVM_VERSION_MAJOR >= 22
#include <llvm/Plugins/PassPlugin.h>
#else
#include <llvm/Passes/PassPlugin.h>
#endif
#include <llvm/Support/CommandLine.h>

extern "C" {
#include "tool/toolchain/ir/rewrite.h"
}

namespace {

llvm::cl::list<std::string> options("warplab", llvm::cl::desc("A word for ir_rewrite"));

struct Rewrite : llvm::PassInfoMixin<Rewrite> {
  static bool isRequired() { return true; }

  static llvm::PreservedAnalyses run(llvm::Module &module, llvm::ModuleAnalysisManager &) {
    std::vector<const char *> words;
    for (const std::string &word : options) words.push_back(word.c_str());
    words.push_back(nullptr);
    // Any gentler way out has clang add an error of its own, or report a crash.
    if (!ir_rewrite(llvm::wrap(&module), words.data())) std::_Exit(1);
    return llvm::PreservedAnalyses::none();
  }
};

void add_pass(llvm::PassBuilder &builder) {
  builder.registerPipelineStartEPCallback(
      [](llvm::ModulePassManager &passes, llvm::OptimizationLevel) { passes.addPass(Rewrite()); });
}

} // namespace

extern "C" __attribute__((visibility("default"))) llvm::PassPluginLibraryInfo
llvmGetPassPluginInfo() {
  return {LLVM_PLUGIN_API_VERSION, "warplab", "1", add_pass};
}
