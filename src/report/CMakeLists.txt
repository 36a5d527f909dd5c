warplab_component(report warplab_base warplab_device jansson m ${CMAKE_DL_LIBS})
