// A fault's context comes in, and what only the processor can tell of it goes out: the instruction,
// and whether that wrote. Where it can, this also makes the processor stop after that instruction.
#pragma once
#include <stdbool.h>
#include <stdint.h>
#include <ucontext.h>

#if defined(__x86_64__)
enum { CAN_STEP = true, FAULT_WAS_WRITE = 2, TRAP_FLAG = 0x100 };

static inline const char *next_instruction(const ucontext_t *context) {
  return (const char *)context->uc_mcontext.gregs[REG_RIP];
}

static inline bool was_write(const ucontext_t *context, const void *address) {
  (void)address;
  return context->uc_mcontext.gregs[REG_ERR] & FAULT_WAS_WRITE;
}

static inline void set_stepping(ucontext_t *context, bool on) {
  greg_t *flags = &context->uc_mcontext.gregs[REG_EFL];
  *flags = on ? *flags | TRAP_FLAG : *flags & ~TRAP_FLAG;
}

#elif defined(__aarch64__)
// Only a debugger can step, so a page stays open after a legal access.
enum { CAN_STEP = false };

static inline const char *next_instruction(const ucontext_t *context) {
  return (const char *)context->uc_mcontext.pc;
}

// Emulators leave the fault's syndrome out of the context, so the instruction itself is read.
static inline bool was_write(const ucontext_t *context, const void *address) {
  static const struct {
    uint32_t mask, bits;
  } stores[] = {
      {0x3ec00000, 0x38000000}, // a general register
      {0x3e400000, 0x3c000000}, // a vector register
      {0x3a400000, 0x28000000}, // a pair
      {0x3a400000, 0x08000000}, // exclusive, release, or a structure of vectors
      {0x3fe00c00, 0x19000000}, // release, with an offset
      {0x3f200c00, 0x38200000}, // an atomic operation
      {0x3fa07c00, 0x08a07c00}, // compare and swap
      {0xfe000000, 0xe4000000}, // a scalable vector
      {0xffffffe0, 0xd50b7420}, // DC ZVA, with which memset clears a cache line
  };
  enum { LOAD_ACQUIRE_MASK = 0x3ffffc00, LOAD_ACQUIRE = 0x38bfc000 }; // coded among the atomics
  if (address == next_instruction(context)) return false;             // a jump to nowhere
  uint32_t instruction = *(const uint32_t *)next_instruction(context);
  for (unsigned i = 0; i < sizeof stores / sizeof *stores; i++)
    if ((instruction & stores[i].mask) == stores[i].bits)
      return (instruction & LOAD_ACQUIRE_MASK) != LOAD_ACQUIRE;
  return false;
}

static inline void set_stepping(ucontext_t *context, bool on) { (void)context, (void)on; }

#else
#error "warplab knows only x86-64 and AArch64"
#endif
