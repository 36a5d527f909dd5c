# These are built into libwarplab. Their loops must vectorize, and round as a kernel's code does.
set(options -ffp-contract=off -fno-math-errno -fno-trapping-math -fno-strict-aliasing)
if(NOT sanitized)
  list(APPEND options -O3 -g1)
endif()
set_source_files_properties(pseudo.c shaper.c TARGET_DIRECTORY warplab_cudart
                            PROPERTIES COMPILE_OPTIONS "${options}")
install(FILES joe_kuo.txt DESTINATION share/doc/warplab)
