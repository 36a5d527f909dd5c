// The parts of a report's JSON that a page's data has too.
#pragma once
#include "channel/coders.h"
#include "tool/report/report.h"

Coder code_run_facts;     // RunFacts
Coder code_work_totals;   // Report: its libraries, its transfers and its device's peaks
Coder code_kernel_report; // KernelReport, but for its lines
Coder code_line_report;   // LineReport
