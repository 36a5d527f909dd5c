// Events: marks in a stream that other streams and the host wait for, and that tell the time.
#pragma once

// Destroys them all.
void events_reset(void);
