// For each function that is built once for each width of warp, a stub of its name. It jumps to the
// one for `chosen_warp_size` (gpu/engine/lanes.h), whatever the arguments are.

#ifdef __x86_64__
#define CHOOSE(name) "cmpl $64, chosen_warp_size(%rip)\n je " name ".64\n jmp " name ".32\n"
#else
#define CHOOSE(name)                                                                               \
  "adrp x16, chosen_warp_size\n ldr w16, [x16, :lo12:chosen_warp_size]\n"                          \
  "tbz w16, 6, 1f\n b " name ".64\n1: b " name ".32\n"
#endif

#define STUB(name)                                                                                 \
  __asm__(".pushsection .text\n.p2align 2\n.globl " #name "\n.hidden " #name "\n.type " #name      \
          ", %function\n" #name ":\n" CHOOSE(#name) ".popsection");
#include "32.inc"
