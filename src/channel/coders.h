// The JSON of what crosses the channel: in journals, in reports and on pages.
#pragma once
#include "channel/codec.h"
#include "channel/record.h"

Coder code_record;         // Record
Coder code_finding;        // Finding
Coder code_launch;         // LaunchRecord
Coder code_occupancy;      // OccupancyRecord
Coder code_kernel_profile; // KernelProfile
Coder code_line_profile;   // LineProfile
Coder code_transfers;      // Transfers
Coder code_work;           // WorkRecord
