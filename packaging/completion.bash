# shellcheck shell=bash
# Completion for warplab, which is asked what may follow: see src/tool/cli/completion.h.

_warplab() {
  local word=${COMP_WORDS[COMP_CWORD]} before=() argument kind choice
  # Bash splits --name=value into three words.
  [[ $word == = ]] && word=
  for argument in "${COMP_WORDS[@]:1:COMP_CWORD-1}"; do
    [[ $argument == = ]] || before+=("$argument")
  done
  COMPREPLY=()
  while read -r kind choice; do
    case $kind in
    word) COMPREPLY+=("$choice") ;;
    files) compopt -o filenames 2>/dev/null; _warplab_add -f ;;
    folders) compopt -o filenames 2>/dev/null; _warplab_add -d ;;
    commands) _warplab_add -c ;;
    esac
  done < <("${1/#\~\//$HOME/}" --complete "${before[@]}" "$word" 2>/dev/null)
}

_warplab_add() {
  mapfile -t -O "${#COMPREPLY[@]}" COMPREPLY < <(compgen "$1" -- "$word")
}

complete -F _warplab warplab
