# For the tests and the linters: the version and the prefix of each LLVM, the default first.
file(WRITE ${CMAKE_BINARY_DIR}/llvms.txt "")
foreach(version ${llvm_versions})
  file(APPEND ${CMAKE_BINARY_DIR}/llvms.txt "${version} ${llvm_${version}}\n")
endforeach()
find_library(CMOCKA cmocka)
find_program(PYTEST NAMES pytest-3 pytest HINTS /usr/bin)
if(NOT CMOCKA OR NOT PYTEST)
  message(STATUS "No tests: they need cmocka and pytest, which scripts/test installs")
  return()
endif()

# unit/NAME/X_test.c is the program and the test NAME_X_test, linked with warplab_NAME and with the
# other C files of its folder.
add_custom_target(unit_tests)
file(GLOB unit_tests CONFIGURE_DEPENDS unit/*/*_test.c)
foreach(source ${unit_tests})
  get_filename_component(folder ${source} DIRECTORY)
  get_filename_component(component ${folder} NAME)
  get_filename_component(stem ${source} NAME_WE)
  file(GLOB helpers CONFIGURE_DEPENDS ${folder}/*.c)
  list(FILTER helpers EXCLUDE REGEX "_test\\.c$")

  set(test ${component}_${stem})
  add_executable(${test} ${source} ${helpers})
  set_target_properties(${test} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
  warplab_source_options(${test})
  warplab_not_fuzzed(${test})
  target_compile_options(${test} PRIVATE -Wno-conversion) # cmocka's macros convert their arguments
  target_include_directories(${test} PRIVATE unit)
  target_compile_definitions(${test} PRIVATE WARPLAB_WARP_SIZE=32
                             TESTS_FOLDER="${CMAKE_CURRENT_SOURCE_DIR}")
  target_link_libraries(${test} PRIVATE warplab_${component} ${CMOCKA} m)
  add_dependencies(unit_tests ${test})
  add_test(NAME ${test} COMMAND ${test} WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
  set_tests_properties(${test} PROPERTIES LABELS unit TIMEOUT 300)
endforeach()
target_link_libraries(engine_coverage_test PRIVATE warplab_toolchain) # to find clang

add_subdirectory(fuzz)


add_test(NAME e2e COMMAND ${PYTEST} -n auto tests/e2e WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
set_tests_properties(e2e PROPERTIES LABELS e2e TIMEOUT 3600 RUN_SERIAL ON
                                    ENVIRONMENT WARPLAB_BUILD=${CMAKE_BINARY_DIR})
