# shellcheck shell=bash
# Completion for laplace. It reads the program's own help, so it has no lists to keep up to date.

# _laplace_listed HELP TITLE: the names after "TITLE:", which may run over several lines.
_laplace_listed() {
  awk -v title="$2:" '/^[A-Z]/ || !NF { on = $0 ~ "^[A-Za-z ]*" title } on' <<<"$1" |
    sed 's/^[^:]*://; s/,/ /g'
}

_laplace() {
  local word=$2 before=$3 command=${COMP_WORDS[1]} help choices
  if ((COMP_CWORD == 1)) && [[ $word != -* ]]; then
    choices=$("$1" --help 2>/dev/null | sed -n 's/^  \([a-z]\+\)  .*/\1/p')
  else
    [[ $command == -* ]] && command=view
    help=$("$1" "$command" --help 2>/dev/null) || return
    case $before in
      --kernel) choices="auto $(_laplace_listed "$help" kernels) $(compgen -f -X '!*.c[ul]' -- "$word")" ;;
      --lesson) choices=$(_laplace_listed "$help" Lessons) ;;
      --device) choices="auto cpu cuda" ;;
      --precision) choices="single double" ;;
      *) choices=$(sed -n "s/^ *$before [^{]*{\([^}]*\)}.*/\1/p" <<<"$help" 2>/dev/null | tr , ' ') ;;
    esac
    if [[ $word == -* ]]; then
      choices=$(grep -oE '^ +(-h, ?)?--[A-Za-z-]+' <<<"$help" | grep -oE -- '--.*')
    elif ((COMP_CWORD == 2)); then
      case $command in
        bench) choices="gravity heat" ;;
        exercise | check | grade) choices=$("$1" exercise --json | sed -n 's/^ *"name": "\(.*\)".*/\1/p') ;;
        verify) choices=$(_laplace_listed "$help" Problems) ;;
        *)
          choices=$(_laplace_listed "$help" Scenes)
          compopt -o filenames 2>/dev/null
          mapfile -t COMPREPLY < <(compgen -f -- "$word")
          ;;
      esac
    fi
  fi
  mapfile -t -O "${#COMPREPLY[@]}" COMPREPLY < <(compgen -W "$choices" -- "$word")
}

complete -o default -F _laplace laplace
