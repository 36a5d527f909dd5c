# shellcheck shell=sh
# Puts the stand-ins first, after the user's start-up files have had their say.
_warplab_first() {
  set -- $?
  eval "$("$WARPLAB_SHELL/warplab-environment")"
  return "$1"
}
unalias nvcc hipcc 2>/dev/null
unset -f nvcc hipcc 2>/dev/null
_warplab_first
PS1="(warplab) ${PS1-}"
