// What kind of file a name stands for, as patterns for pattern_matches_any_case.
#pragma once

#define GPU_SOURCE_NAMES "*.cu *.hip"
#define CXX_SOURCE_NAMES "*.cpp *.cc *.cxx *.c++"
#define HOST_SOURCE_NAMES CXX_SOURCE_NAMES " *.c"
#define HEADER_NAMES "*.h *.hh *.hpp *.cuh"
