warplab_component(ptx warplab_base)
