warplab_component(report warplab_base warplab_device jansson ${CMAKE_DL_LIBS})
