# Refuses the targets that a project assembles from AMD's machine code: those with an object among
# their sources, once it has looked for the bundler. Their builds would otherwise stop before any
# stand-in runs, for want of assembly for the virtual GPU's architecture.
include_guard(GLOBAL)

function(_warplab_refuse_objects folder bundler)
  get_directory_property(targets DIRECTORY "${folder}" BUILDSYSTEM_TARGETS)
  foreach(target ${targets})
    get_target_property(sources ${target} SOURCES)
    if(sources MATCHES "\\.o(;|$)")
      add_custom_target(${target}_refusal COMMAND "${bundler}" VERBATIM)
      add_dependencies(${target} ${target}_refusal)
    endif()
  endforeach()
  get_directory_property(children DIRECTORY "${folder}" SUBDIRECTORIES)
  foreach(child ${children})
    _warplab_refuse_objects("${child}" "${bundler}")
  endforeach()
endfunction()

function(_warplab_refuse_machine_code)
  get_cmake_property(variables CACHE_VARIABLES)
  foreach(variable ${variables})
    if("$CACHE{${variable}}" MATCHES "/warplab/toolkit/llvm/bin/clang-offload-bundler$")
      _warplab_refuse_objects("${CMAKE_SOURCE_DIR}" "$CACHE{${variable}}")
      return()
    endif()
  endforeach()
endfunction()

cmake_language(DEFER DIRECTORY "${CMAKE_SOURCE_DIR}" CALL _warplab_refuse_machine_code)
