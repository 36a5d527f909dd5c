// The files of this folder as strings, which the build makes. ../CMakeLists.txt lists their parts.
#pragma once

extern const char asset_base_styles[], asset_bench_styles[], asset_grade_styles[];
extern const char asset_run_styles[], asset_run_body[], asset_run_script[];
