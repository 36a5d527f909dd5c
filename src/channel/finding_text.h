// What both the command and a program that runs by itself print.
#pragma once
#include "base/text.h"
#include "channel/finding.h"
#include "device/device.h"

// Appends a finding whose locations have lines, with excerpts from the files that it names.
void finding_render(Text *out, const Finding *finding, bool colour);
// Appends the line that says that times are estimates for that device.
void estimates_render_note(Text *out, const Device *device);
