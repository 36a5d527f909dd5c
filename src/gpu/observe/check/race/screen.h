// The race check's screen (engine/screen.h). It keeps a *tag* for each granule of memory, which
// says who came last and how. That is enough to tell that there is no race, and too little to
// explain one.
#pragma once
#include "gpu/observe/check/race/facts.h"

typedef struct RaceScreen RaceScreen;

RaceScreen *race_screen_create(AddressSpace *memory);
void race_screen_destroy(RaceScreen *screen);
void race_screen_begin_launch(RaceScreen *screen, const Launch *launch, const RaceFacts *facts,
                              unsigned workers);
// True if it screened something in global memory, and let nothing pass for the sake of its values.
bool race_screen_end_launch(RaceScreen *screen);
// Of an interpreted block's access to global memory, which a compiled one may yet race with.
void race_screen_note(RaceScreen *screen, unsigned worker, const Access *access);

// The functions of a Screen.
void *race_screen_open(RaceScreen *screen, unsigned worker);
Screening race_screen_admit(void *state, const Sweep *sweep);
ByteRange race_screen_known(void *state, uint32_t site, uint64_t offset);
const Trail *race_screen_trail(void *state, uint32_t site);
bool race_screen_settle(RaceScreen *screen);
void race_screen_begin_block(void *state);
void race_screen_block_barrier(void *state);
void race_screen_warp_barrier(void *state, uint32_t first_thread, uint32_t threads);
