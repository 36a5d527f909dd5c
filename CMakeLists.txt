cmake_minimum_required(VERSION 3.22)
project(warplab VERSION 0.1.0 LANGUAGES C)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE RelWithDebInfo CACHE STRING "Build type" FORCE)
endif()
string(REPLACE "-DNDEBUG" "" CMAKE_C_FLAGS_RELWITHDEBINFO "${CMAKE_C_FLAGS_RELWITHDEBINFO}")
set(CMAKE_C_STANDARD 11)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${CMAKE_BINARY_DIR}/bin)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${CMAKE_BINARY_DIR}/lib)

option(WARPLAB_WERROR "Treat compiler warnings as errors" OFF)
option(WARPLAB_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)
option(WARPLAB_FUZZ "Build the fuzz targets too; needs clang and WARPLAB_SANITIZE" OFF)
option(WARPLAB_SANITIZE_THREADS "Build with ThreadSanitizer" OFF)
option(WARPLAB_TESTS "Build the tests, if cmocka is installed" ON)

if(WARPLAB_SANITIZE)
  add_compile_options(-O1 -g1 -fsanitize=address,undefined -fno-sanitize-recover=all)
  add_link_options(-fsanitize=address,undefined)
endif()
if(WARPLAB_FUZZ)
  add_compile_options(-fsanitize=fuzzer-no-link)
endif()
if(WARPLAB_SANITIZE_THREADS)
  add_compile_options(-O1 -g1 -fsanitize=thread)
  add_link_options(-fsanitize=thread)
  add_compile_definitions(WARPLAB_SANITIZE_THREADS)
endif()
if(WARPLAB_SANITIZE OR WARPLAB_SANITIZE_THREADS)
  set(sanitized ON)
  add_compile_definitions(WARPLAB_SANITIZE)
endif()

# Counts, estimates and grades must not depend on the machine, so these are as on x86-64.
if(NOT CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  add_compile_options(-fsigned-char -ffp-contract=off)
endif()

# Telling libFuzzer which branches ran is slow, so code that parses nothing is spared it.
function(warplab_not_fuzzed target)
  if(WARPLAB_FUZZ)
    target_compile_options(${target} PRIVATE -fno-sanitize=fuzzer-no-link)
  endif()
endfunction()

find_package(Threads REQUIRED)
find_package(Iconv REQUIRED)
include(src/tool/toolchain/find_tools.cmake)

# warplab_component(NAME [DEPENDENCY...]) builds the C files under the current folder into
# warplab_NAME, but for those of a subfolder that has its own CMakeLists.txt.
function(warplab_component name)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
  file(GLOB nested */CMakeLists.txt)
  foreach(list ${nested})
    get_filename_component(folder ${list} DIRECTORY)
    file(GLOB_RECURSE others ${folder}/*.c)
    list(REMOVE_ITEM sources ${others})
  endforeach()
  add_library(warplab_${name} STATIC ${sources})
  warplab_source_options(warplab_${name})
  target_link_libraries(warplab_${name} PUBLIC ${ARGN})
endfunction()

# warplab_for_each_width(NAME SOURCE...) builds warplab_NAME32 and warplab_NAME64, for warps of so
# many lanes, and sets `both` to their names. See src/gpu/engine/lanes.h.
function(warplab_for_each_width name)
  foreach(width 32 64)
    add_library(warplab_${name}${width} OBJECT ${ARGN})
    warplab_source_options(warplab_${name}${width})
    target_compile_definitions(warplab_${name}${width} PRIVATE WARPLAB_WARP_SIZE=${width})
  endforeach()
  set_property(GLOBAL APPEND PROPERTY built_for_each_width warplab_${name})
  set(both warplab_${name}32 warplab_${name}64 PARENT_SCOPE)
endfunction()

function(warplab_source_options target)
  target_include_directories(${target} PUBLIC ${PROJECT_SOURCE_DIR}/src)
  target_compile_definitions(${target} PUBLIC _GNU_SOURCE)
  target_compile_options(${target} PRIVATE -Wall -Wextra -Wconversion
                         $<$<C_COMPILER_ID:Clang>:-Wno-enum-float-conversion>
                         $<$<BOOL:${WARPLAB_WERROR}>:-Werror>)
endfunction()

# Each folder of src/ says how it is built.
file(GLOB_RECURSE components CONFIGURE_DEPENDS src/*/CMakeLists.txt)
foreach(component ${components})
  get_filename_component(folder ${component} DIRECTORY)
  add_subdirectory(${folder})
endforeach()
include(src/gpu/api/cudart/widths/join.cmake)
add_subdirectory(toolkit)

# The source that a Gradescope autograder carries has no packaging and no tests.
if(EXISTS ${PROJECT_SOURCE_DIR}/packaging)
  add_subdirectory(packaging)
endif()
if(WARPLAB_TESTS AND EXISTS ${PROJECT_SOURCE_DIR}/tests)
  enable_testing()
  add_subdirectory(tests)
endif()
