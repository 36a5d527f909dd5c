warplab_component(base Threads::Threads Iconv::Iconv stdc++)
