// The words with which the toolchain tells the plugin what to do, each as `-mllvm -warplab=WORD`.
// A value follows those that end in "=".
#pragma once

#define OPTION_CHECK "check"
#define OPTION_KEEP_TIMED_WORK "keep-timed-work"
#define OPTION_KEEP_STATIC_VARIABLES "keep-static-variables"
#define OPTION_HOST_HOOKS "host-hooks"
#define OPTION_MAX_REGISTERS "max-registers="

// nvcc's rules hold only with this one. It names clang's list of the headers that were included.
#define OPTION_INCLUDES "includes="
#define OPTION_ARCHITECTURE "architecture=" // as 75
#define OPTION_DEVICE "device="             // if it, and not nvcc's -arch, sets the architecture
#define OPTION_ONE_CARD "one-card"          // as with -arch=sm_90a
#define OPTION_WHOLE_PROGRAM "whole-program"
#define OPTION_NO_EXTENDED_LAMBDA "no-extended-lambda"
#define OPTION_RELAXED_CONSTEXPR "relaxed-constexpr"
#define OPTION_NO_WARNINGS "no-warnings"

// A source that includes a path with this in it is HIP, whatever its name.
#define HIP_HEADERS "hip/hip_"
