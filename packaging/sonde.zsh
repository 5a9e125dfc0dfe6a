#compdef sonde
# Commands and options come from sonde's --help, so they are never out of date.

local -a choices

if (( CURRENT == 2 )); then
	choices=(${(f)"$($words[1] --help | sed -n 's/^  \([a-z]\+\) \+/\1:/p')"})
	_describe command choices
elif [[ $words[CURRENT-1] == (-e|--event) && $words[2] == (record|stat|top) ]]; then
	compadd -- ${(f)"$($words[1] list 2>/dev/null | sed -n 's/^  \([^ ]\+\).*/\1/p')"}
elif [[ $PREFIX == -* ]]; then
	choices=(${(f)"$($words[1] $words[2] --help 2>/dev/null |
		sed -n 's/^  \(-., \|    \)\(--[a-z-]\+\)[^ ]*\( [^ ]\+\)\? */\2:/p')"})
	_describe option choices
else
	_files
fi
