# shellcheck shell=bash
# Completes commands and options from the program's own help, and otherwise file names.
_regiondb() {
  local program=${COMP_WORDS[0]} typed=${COMP_WORDS[COMP_CWORD]} words=
  if ((COMP_CWORD == 1)); then
    words="--help --version $("$program" --help | awk '/^  [a-z]/ { print $1 }')"
  elif [[ $typed == -* ]]; then
    words=$("$program" "${COMP_WORDS[1]}" --help 2>/dev/null |
      sed -nE 's/^  (-. \[ )?(--[a-z-]+).*/\2/p')
  fi
  mapfile -t COMPREPLY < <(compgen -W "$words" -- "$typed")
}
complete -o default -F _regiondb regiondb
