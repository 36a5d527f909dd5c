warplab_component(ir warplab_ptx warplab_device warplab_base m)
# The math library's results must not depend on what the host's compiler fuses.
target_compile_options(warplab_ir PRIVATE -ffp-contract=off)
if(sanitized)
  set(vectors -Wno-pass-failed)
else()
  set(vectors -O3 -g1 -fno-math-errno -fno-trapping-math -fno-stack-protector)
endif()
set_source_files_properties(math/floats.c math/doubles.c PROPERTIES COMPILE_OPTIONS "${vectors}")
