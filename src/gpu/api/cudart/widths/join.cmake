# Puts into libwarplab what was built for each width of warp. Its stubs come first in the link, so
# the 32 lanes in the components' own libraries, which serve the unit tests, are left out.
get_property(parts GLOBAL PROPERTY built_for_each_width)
set(folder ${CMAKE_BINARY_DIR}/widths)
set(here ${CMAKE_CURRENT_LIST_DIR})
file(MAKE_DIRECTORY ${folder})
foreach(width 32 64)
  list(TRANSFORM parts APPEND ${width} OUTPUT_VARIABLE targets)
  list(TRANSFORM targets REPLACE ".+" "$<TARGET_OBJECTS:\\0>" OUTPUT_VARIABLE objects)
  add_custom_command(OUTPUT ${folder}/${width}.o ${folder}/${width}.inc
    COMMAND sh ${here}/rename.sh ${CMAKE_LINKER} ${CMAKE_NM} ${CMAKE_OBJCOPY} ${width} ${objects}
    DEPENDS ${here}/rename.sh ${targets} ${objects} WORKING_DIRECTORY ${folder} COMMAND_EXPAND_LISTS)
endforeach()
add_library(warplab_widths STATIC ${here}/stubs.c ${folder}/32.inc ${folder}/32.o ${folder}/64.o)
target_include_directories(warplab_widths PRIVATE ${folder})
