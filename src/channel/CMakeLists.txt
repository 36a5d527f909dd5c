warplab_component(channel warplab_base warplab_device warplab_dialect warplab_report jansson m
                  ${CMAKE_DL_LIBS})
