# Lays out the folder behind CUDA_HOME: see src/tool/standin/toolkit.h. Every path in it is
# relative, and nothing is written there later.
set(toolkit ${CMAKE_BINARY_DIR}/lib/warplab/toolkit)

function(warplab_stand_ins folder)
  file(RELATIVE_PATH to_prefix ${toolkit}/${folder} ${CMAKE_BINARY_DIR})
  string(REGEX REPLACE "/$" "" to_prefix ${to_prefix})
  foreach(name ${ARGN})
    configure_file(stand-in.in ${toolkit}/${folder}/${name} @ONLY FILE_PERMISSIONS OWNER_READ
                   OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)
  endforeach()
endfunction()

warplab_stand_ins(bin nvcc hipcc amdclang++ hipconfig nvidia-smi offload-arch amdgpu-arch
                  nvptx-arch rocm_agent_enumerator rocminfo hipify-perl)
warplab_stand_ins(bin compute-sanitizer cuda-memcheck nvprof nsys ncu nv-nsight-cu-cli rocprof
                  rocprofv2 rocprofv3)
warplab_stand_ins(llvm/bin amdclang++ clang clang++ amdgpu-arch offload-arch llvm-mc llvm-dis
                  clang-offload-bundler)
warplab_stand_ins(host gcc g++ cc c++ clang clang++ make)
warplab_stand_ins(shell warplab-environment)
set(suffix -on-card) # by which warplab tells this one from bin/hipcc
warplab_stand_ins(card/bin hipcc)

foreach(file first.sh bashrc shrc init.fish zsh/.zshenv zsh/.zshrc)
  configure_file(shell/${file} ${toolkit}/shell/${file} COPYONLY)
endforeach()

# A program may name a library that it never calls. One that does call it is refused.
set(to_lib ../../..)
set(libraries cudart cublas cublasLt curand cufft cufftw cusparse cusolver nvrtc nvJitLink nvfatbin
    nvjpeg cupti nppc nppial nppicc nppidei nppif nppig nppim nppist nppisu nppitc npps)
foreach(name ${libraries} cuda cudnn nvToolsExt nvtx3interop nvidia-ml amdhip64 hipblas hiprand
        hipfft hipsparse hiprtc rocblas roctx64)
  configure_file(library.ld ${toolkit}/lib64/lib${name}.so @ONLY)
endforeach()
list(TRANSFORM libraries APPEND _static)
foreach(name ${libraries} cudadevrt culibos)
  configure_file(library.ld ${toolkit}/lib64/lib${name}.a @ONLY)
endforeach()
set(to_lib ../../../..)
configure_file(library.ld ${toolkit}/lib64/stubs/libcuda.so @ONLY)
configure_file(library.ld ${toolkit}/nvvm/lib64/libnvvm.so @ONLY)
configure_file(nvvm.h ${toolkit}/nvvm/include/nvvm.h COPYONLY)

foreach(file hip-config hip-config-version hip-machine-code)
  configure_file(cmake/${file}.cmake ${toolkit}/lib64/cmake/hip/${file}.cmake COPYONLY)
endforeach()
configure_file(cmake/hip-lang-config.cmake ${toolkit}/lib64/cmake/hip-lang/hip-lang-config.cmake
               COPYONLY)

file(CREATE_LINK lib64 ${toolkit}/lib SYMBOLIC)
file(CREATE_LINK ../../../share/warplab/include ${toolkit}/include SYMBOLIC)
file(CREATE_LINK ../../../../share/warplab/hip-over-cuda ${toolkit}/card/include SYMBOLIC)
file(CREATE_LINK ../../../share/warplab/cccl ${toolkit}/cccl SYMBOLIC)
