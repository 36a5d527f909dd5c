# What zsh reads first in `warplab shell`. It goes on to the user's own files.
if [[ -n $WARPLAB_OWN_START ]]; then ZDOTDIR=$WARPLAB_OWN_START; else unset ZDOTDIR; fi
[[ -f ${ZDOTDIR:-$HOME}/.zshenv ]] && source "${ZDOTDIR:-$HOME}/.zshenv"
WARPLAB_OWN_START=${ZDOTDIR-}
ZDOTDIR=$WARPLAB_SHELL/zsh
