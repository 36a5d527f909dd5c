# What `cmake --install` copies, and the tarball and .deb that CPack makes of it. An installation has
# the layout of the build tree, with copies where that has links into the source.

# Everyone can read warplab's own folders, whatever the builder's umask was.
set(open OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)
set(built ${CMAKE_BINARY_DIR})
set(source ${PROJECT_SOURCE_DIR})

# Libraries from outside the system, as conda's are, must still be found after installing.
set_target_properties(warplab warplab_cudart warplab-warden PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
install(TARGETS warplab DESTINATION bin)
install(TARGETS warplab_cudart warplab-warden DESTINATION lib)
foreach(folder share/warplab share/doc/warplab)
  install(DIRECTORY DESTINATION ${folder} DIRECTORY_PERMISSIONS ${open})
endforeach()
install(DIRECTORY ${built}/lib/warplab DESTINATION lib DIRECTORY_PERMISSIONS ${open}
        REGEX "/toolkit/((.*/)?(bin|host)/[^/]*|shell/warplab-environment)$" PERMISSIONS ${open})
install(DIRECTORY ${source}/include ${source}/course ${built}/share/warplab/cuda-over-hip
                  ${built}/share/warplab/hip-over-cuda ${built}/share/warplab/gradescope
        DESTINATION share/warplab DIRECTORY_PERMISSIONS ${open}
        REGEX "/gradescope/(setup\\.sh|run_autograder)$" PERMISSIONS ${open})
install(DIRECTORY ${source}/.deps/cccl DESTINATION share/warplab DIRECTORY_PERMISSIONS ${open} OPTIONAL)
install(DIRECTORY ${source}/docs ${source}/examples DESTINATION share/doc/warplab
        DIRECTORY_PERMISSIONS ${open})
install(FILES ${source}/README.md ${source}/CONTRIBUTING.md ${source}/LICENSE
        DESTINATION share/doc/warplab)

configure_file(completion.bash ${built}/share/bash-completion/completions/warplab COPYONLY)
install(FILES completion.bash DESTINATION share/bash-completion/completions RENAME warplab)

if(NOT CMAKE_CROSSCOMPILING OR CMAKE_CROSSCOMPILING_EMULATOR)
  set(manual ${built}/share/man/man1/warplab.1)
  file(MAKE_DIRECTORY ${built}/share/man/man1)
  add_custom_command(OUTPUT ${manual} VERBATIM DEPENDS warplab
    COMMAND warplab --manual > warplab.1
    COMMAND ${CMAKE_COMMAND} -E rename warplab.1 ${manual})
  add_custom_target(warplab_manual ALL DEPENDS ${manual})
  install(FILES ${manual} DESTINATION share/man/man1)
endif()

set(CPACK_GENERATOR TGZ DEB)
set(CPACK_PACKAGE_DIRECTORY ${built}/packages)
set(CPACK_PACKAGE_FILE_NAME warplab-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_PACKAGE_CONTACT "The warplab authors")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "GPU programming lab that needs no GPU")
set(CPACK_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS ${open})
set(CPACK_STRIP_FILES ON)
set(CPACK_VERBATIM_VARIABLES ON)

set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION
    "warplab runs unmodified CUDA and HIP programs on a virtual GPU, and explains
their bugs and their speed at the source line. It has a self-checking course,
and grades a class's submissions.")
set(CPACK_PROJECT_CONFIG_FILE ${CMAKE_CURRENT_SOURCE_DIR}/libraries.cmake)
set(CPACK_WARPLAB_BINARIES ${built}/bin/warplab ${built}/lib/libwarplab.so ${built}/lib/warplab-warden
    ${built}/lib/warplab/fft.so)
# Beyond its own libraries: what warplab starts or loads, and what users' programs include.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "g++, binutils, make, bubblewrap, libopenblas0-pthread")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "freeglut3-dev")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "cmake, libgif-dev")
if(default_clang MATCHES "^/usr/") # or else this system has no such package
  string(APPEND CPACK_DEBIAN_PACKAGE_DEPENDS ", clang-${llvm_default}")
  string(APPEND CPACK_DEBIAN_PACKAGE_RECOMMENDS ", libomp-${llvm_default}-dev")
endif()
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "bash-completion, man-db")
include(CPack)
