warplab_component(page warplab_report)

# embed(NAME FILE...) joins files of this folder into the string asset_NAME of assets.h.
function(embed name)
  set(output ${CMAKE_CURRENT_BINARY_DIR}/asset_${name}.c)
  list(TRANSFORM ARGN PREPEND ${CMAKE_CURRENT_SOURCE_DIR}/ OUTPUT_VARIABLE files)
  add_custom_command(OUTPUT ${output} VERBATIM
    COMMAND ${CMAKE_COMMAND} -DNAME=asset_${name} "-DFILES=${ARGN}" -DOUTPUT=${output} -P embed.cmake
    WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}
    DEPENDS embed.cmake ${files})
  target_sources(warplab_page PRIVATE ${output})
endfunction()

embed(base_styles base.css)
embed(bench_styles bench.css)
embed(grade_styles grade.css)
embed(run_styles run.css source.css figures.css)
embed(run_body run.html)
embed(run_script dom.js format.js figure.js model.js code.js summary.js findings.js source.js
      line.js lanes.js sectors.js banks.js threads.js arithmetic.js timeline.js kernels.js
      roofline.js main.js)
