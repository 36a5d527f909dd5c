// The way from a running program to the command that started it. Each process appends records to
// its own file as they occur, so a crash loses nothing. A program that runs by itself prints its
// findings on standard error instead. Every function is safe from any thread, and copies what it
// needs.
#pragma once
#include "base/text.h"
#include "base/vec.h"
#include "channel/record.h"

// A repeat of an earlier finding only adds to its count, and costs no system call.
void channel_finding(const Finding *finding);

typedef struct {
  uint64_t identity, count;
  FindingKind kind;
  Severity severity;
} TapedFinding;

typedef VEC(TapedFinding) FindingTape;

// Findings are also appended to the tape, until the next call. It may be NULL.
void channel_record_findings(FindingTape *tape);
// Counts them all again. False, and nothing happens, unless each of them still stands.
bool channel_replay_findings(const FindingTape *tape);
bool finding_tapes_agree(const FindingTape *a, const FindingTape *b);

// Takes an earlier finding's count back; at zero it leaves the report. It cannot be unprinted.
void channel_withdraw(const Finding *finding);
// The same for all of a kernel's errors of one kind, once they prove to be consequences.
void channel_withdraw_errors(FindingKind kind, const char *kernel);
// Whether an error was found so far, so that a check can keep quiet about its consequences.
bool channel_has_errors(void);
// Whether findings are printed as they occur.
bool channel_prints_findings(void);
// From now on, findings say hipMalloc or cuMemAlloc for cudaMalloc, and so on. It takes a function
// of dialect.h, or NULL.
typedef void Translator(Text *out, const char *text);
void channel_use_names(Translator *translator);

// The program needs something that warplab does not support. The message names it; `help` and
// `kernel` may be NULL. The command then ends with status 122.
void channel_refused(const char *message, const char *help, const char *kernel, Location where);

// A signal stopped the program while a thread of `kernel` was at `where`.
void channel_interrupted(const char *kernel, SourceLoc where);

// Lists the first launches, and counts all of them and their estimates in their kernel's totals.
void channel_launch(const LaunchRecord *launch);
// The same for a call of a library, which is only counted.
void channel_library_call(const char *name, double estimated_ms);
// The program has read a modelled time. Call it once.
void channel_estimates_shown(const Device *device);
// Any record without a count. Each costs a write, so the caller bounds how many it sends.
void channel_send(const Record *record);
