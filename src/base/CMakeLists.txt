warplab_component(base Threads::Threads stdc++)
