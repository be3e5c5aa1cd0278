# Completion of firedrill in bash. The candidates come from the program.
_firedrill() {
  local words=() lines=() paths=() word glue= line
  # Bash cuts words at "=" and ":", and keeps their quotes.
  for word in "${COMP_WORDS[@]:0:COMP_CWORD+1}"; do
    word=${word//[\"\'\\]/}
    if [[ $glue || $word == [=:] ]]; then words[-1]+=$word; else words+=("${word/#\~\//$HOME/}"); fi
    [[ $word == [=:] ]] && glue=1 || glue=
  done
  mapfile -t lines < <("${words[0]}" __complete -- "${words[@]:1}" 2> /dev/null)

  case ${lines[0]-} in
    files) mapfile -t paths < <(compgen -f -- "${2//\\/}") ;;
    folders) mapfile -t paths < <(compgen -d -- "${2//\\/}") ;;
  esac
  ((${#paths[@]})) && compopt -o filenames 2> /dev/null
  COMPREPLY=("${paths[@]}")
  for line in "${lines[@]:1}"; do
    printf -v word %q "${line%%$'\t'*}"
    COMPREPLY+=("$word")
  done
}
complete -F _firedrill firedrill
