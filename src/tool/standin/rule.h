// The files that a compiler read come in, and a rule for make goes out, as -M and -MD ask.
#pragma once
#include "base/text.h"
#include "tool/standin/flags.h"

// `target` serves unless the call names one.
void rule_write(Text *out, const CompilerCall *call, const char *target, const char *source,
                const Strings *files);
