# What zsh reads last in `warplab shell`.
if [[ -n $WARPLAB_OWN_START ]]; then ZDOTDIR=$WARPLAB_OWN_START; else unset ZDOTDIR; fi
[[ -f ${ZDOTDIR:-$HOME}/.zshrc ]] && source "${ZDOTDIR:-$HOME}/.zshrc"
source "$WARPLAB_SHELL/first.sh"
precmd_functions+=(_warplab_first)
