# What fish reads in `warplab shell`, after the user's own files.
function _warplab_first --on-event fish_prompt
    $WARPLAB_SHELL/warplab-environment | source
end
functions --erase nvcc hipcc
_warplab_first
