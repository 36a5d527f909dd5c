// CCCL's header, so that a missing wait shows on every card.
#pragma GCC system_header

#include <warplab/as_on_ampere.h>

#include_next <cuda/__ptx/instructions/mbarrier_wait.h>

#include <warplab/as_on_the_card.h>
