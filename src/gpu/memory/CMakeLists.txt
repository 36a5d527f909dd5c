warplab_component(memory warplab_base)
target_compile_options(warplab_memory PRIVATE -fno-strict-aliasing)
