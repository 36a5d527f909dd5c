warplab_component(report warplab_base jansson ${CMAKE_DL_LIBS})
