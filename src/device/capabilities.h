// The compute capabilities of the known cards, each once.
#pragma once

// The lowest one above `capability`, as 80 after 75; 0 if there is none.
int device_next_capability(int capability);
