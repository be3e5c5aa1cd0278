#compdef firedrill
# Completion of firedrill in zsh. The candidates come from the program.
_firedrill() {
  local -a typed lines candidates
  local line found=1
  typed=("${(@Q)words[1,CURRENT-1]}" "${(Q)PREFIX}")
  typed=("${(@)typed/#\~\//$HOME/}")
  lines=("${(@f)$("$typed[1]" __complete -- "${(@)typed[2,-1]}" 2> /dev/null)}")
  compset -P 1 '*='

  for line in "${(@)lines[2,-1]}"; do
    candidates+=("${${${line//\\/\\\\}//:/\\:}/$'\t'/:}")
  done
  _describe firedrill candidates && found=0
  case $lines[1] in
    files) _files && found=0 ;;
    folders) _files -/ && found=0 ;;
  esac
  return found
}

# On $fpath this file is the function's body; otherwise it is being sourced.
if [[ $funcstack[1] == _firedrill ]]; then _firedrill "$@"; else compdef _firedrill firedrill; fi
