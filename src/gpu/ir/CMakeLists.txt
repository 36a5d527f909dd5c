warplab_component(ir warplab_ptx warplab_base m)
# The math library's results must not depend on what the host's compiler fuses.
target_compile_options(warplab_ir PRIVATE -ffp-contract=off)
