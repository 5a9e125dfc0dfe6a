# shellcheck shell=bash
# Completion for sonde. Commands and options come from its --help, so they are never out of date.

_sonde() {
	local sonde=$1 word=$2 previous=$3 command=${COMP_WORDS[1]} choices=

	if [ "$COMP_CWORD" -eq 1 ]; then
		choices=$("$sonde" --help | sed -n 's/^  \([a-z]\+\) .*/\1/p')
	elif [[ $previous =~ ^(-e|--event)$ && $command =~ ^(record|stat|top)$ ]]; then
		choices=$("$sonde" list 2>/dev/null | sed -n 's/^  \([^ ]\+\).*/\1/p')
	elif [[ $word == -* ]]; then
		choices=$("$sonde" "$command" --help 2>/dev/null |
			sed -n 's/^  \(-., \|    \)\(--[a-z-]\+\).*/\2/p')
	fi
	mapfile -t COMPREPLY < <(compgen -W "$choices" -- "$word")
}

complete -o default -F _sonde sonde
