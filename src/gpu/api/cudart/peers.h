// What joins the cards: access to each other's memory, and the order of copies between them.
#pragma once
#include "gpu/api/cudart/runtime.h"

// The card loses its access to the others, and they to it.
void peers_reset(unsigned card);

// A transfer that blocks, and touches the memory of another card than its stream's, takes its turn
// among all the work of the cards concerned. These go before and after it.
void peers_hold(Stream *stream, const WorkRange *to, const WorkRange *from);
void peers_release(Stream *stream, const WorkRange *to, const WorkRange *from);
