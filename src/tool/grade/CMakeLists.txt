warplab_component(grade warplab_course archive utf8proc)
target_compile_definitions(warplab_grade PRIVATE WARPLAB_VERSION="${PROJECT_VERSION}")
