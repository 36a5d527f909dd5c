# These join the engine. Their loops over lanes must vectorize.
file(GLOB sources CONFIGURE_DEPENDS *.c)
target_sources(warplab_engine PRIVATE ${sources})
if(NOT sanitized)
  set_source_files_properties(locate.c sample.c TARGET_DIRECTORY warplab_engine
                              PROPERTIES COMPILE_OPTIONS "-O3;-g1;-fno-math-errno;-fno-trapping-math")
endif()
