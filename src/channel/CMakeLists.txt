warplab_component(channel warplab_base warplab_device warplab_dialect jansson m ${CMAKE_DL_LIBS})
