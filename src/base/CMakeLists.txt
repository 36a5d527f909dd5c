warplab_component(base Threads::Threads Iconv::Iconv stdc++)
warplab_not_fuzzed(warplab_base)
