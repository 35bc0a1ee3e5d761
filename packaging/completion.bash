# Completion for ibfab. Commands, options, keys and choices are asked of the program itself.
# shellcheck shell=bash

# Offers the lines of standard input that begin with $cur, each after $1.
_ibfab_offer() {
    local word
    while IFS= read -r word; do
        if [[ $word && ${1-}$word == "$cur"* ]]; then COMPREPLY+=("${1-}$word"); fi
    done
}

_ibfab_values_of_key() {
    "$program" keys --list | awk -F = -v key="$1" '$1 == key { gsub(/ /, "\n", $2); print $2 }'
}

# KEY=VALUE, a step at a time. An entry of a list is listed as 0, and may be any number or name.
_ibfab_assignment() {
    local key=${cur%%=*} listed=${cur%%=*} entry=0
    if [[ $key =~ ^([^.]+)\.([^.]+)\.(.*)$ ]]; then
        entry=${BASH_REMATCH[2]} listed=${BASH_REMATCH[1]}.0.${BASH_REMATCH[3]}
    fi
    if [[ $cur == *=* ]]; then
        _ibfab_list_item < <(_ibfab_values_of_key "$listed")
        return
    fi
    local line lines=()
    while IFS= read -r line; do
        line=${line%%=*}=
        [[ $key == *.* || $line != *.* ]] || line=${line%%.*}.
        lines+=("${line/.0./".$entry."}")
    done < <("$program" keys --list)
    _ibfab_offer < <(printf '%s\n' "${lines[@]}")
    compopt -o nospace
}

# The last item of a value such as a,b,c.
_ibfab_list_item() {
    _ibfab_offer "${cur%"${cur##*[=,]}"}"
}

# The names that a line of help lists, as in "Convert to dot, svg or slurm [dot]".
_ibfab_listed() {
    sed -E 's/ \([^)]*\)//g; s/; or [^:]*:/,/' <<<"$1" |
        grep -oE '([[:alnum:]-]+(,|;| or) )+[[:alnum:]-]+' |
        sed -E 's/(,|;| or) (or )?/\n/g'
}

_ibfab_option_value() {
    local option=$1 placeholder=$2 meaning=$3 listed
    case $option=$placeholder in
    --set=* | --vary=*) _ibfab_assignment ;;
    --engine=*) _ibfab_list_item < <(_ibfab_values_of_key sm.routing) ;;
    --json=* | --html=* | --csv=* | --svg=* | --vcd=*) _filedir "${option#--}" ;;
    --trace=* | --*baseline=*) _filedir json ;;
    --junit=*) _filedir xml ;;
    --means=*) _filedir csv ;;
    --pcap=*) _filedir '@(pcap|pcapng)' ;;
    *=F) _filedir ;;
    *=DIR) _filedir -d ;;
    *=*\|*) _ibfab_offer <<<"${placeholder//|/$'\n'}" ;;
    *=NAME | *=FORMAT)
        # A list too long for the option's line is in the command's summary.
        listed=$(tr '\n' ' ' <<<"$help" | sed -n "s/.* $option takes \([^.]*\).*/\1/p")
        [[ $option == --subnet ]] || _ibfab_offer < <(_ibfab_listed "${listed:-$meaning}")
        ;;
    esac
}

_ibfab_operand() {
    case $(sed -n 2p <<<"$help") in
    *TOPOLOGY | *FABRIC)
        _filedir
        _ibfab_offer < <(_ibfab_values_of_key topology)
        # A generator goes on with a colon.
        if [[ ${#COMPREPLY[@]} == 1 && ! -e ${COMPREPLY[0]} ]]; then compopt -o nospace; fi
        ;;
    *SCENARIO) _filedir '@(yaml|yml)' ;;
    *NAME*)
        if ((cword == 2)); then
            _ibfab_offer < <("$program" "${words[1]}" | awk '/^  / { print $1 }')
        else
            _filedir -d
        fi
        ;;
    *) _ibfab_options ;;
    esac
}

_ibfab_options() {
    _ibfab_offer < <(sed -En 's/^  (-., )?(--[a-z-]+).*/\2/p' <<<"$help")
}

_ibfab_arguments() {
    local help option=$prev
    help=$("$program" "${words[1]}" --help) || return
    if [[ $cur == --*=* ]]; then option=${cur%%=*} cur=${cur#*=}; fi
    local line takes_value='^  ((-.), )?(--[a-z-]+)=([^ ]+) +(.*)'
    while IFS= read -r line; do
        if [[ $line =~ $takes_value && $option == @("${BASH_REMATCH[2]}"|"${BASH_REMATCH[3]}") ]]; then
            _ibfab_option_value "${BASH_REMATCH[@]:3}"
            return
        fi
    done <<<"$help"
    if [[ $cur == -* ]]; then _ibfab_options; else _ibfab_operand; fi
}

_ibfab() {
    local cur prev words cword program=${1/#\~/$HOME} i
    _init_completion -n =: || return
    for ((i = 2; i < cword; i++)); do
        if [[ ${words[1]} == serve && ${words[i]} == -- ]]; then
            # Bash's own words are split at each = and :.
            while [[ ${COMP_WORDS[i]} != -- ]]; do ((i++)); done
            _command_offset $((i + 1))
            return
        fi
    done
    if ((cword > 1)) && [[ ${words[1]} != help ]]; then
        _ibfab_arguments 2>/dev/null
    elif [[ $cur == -* ]]; then
        _ibfab_offer <<<$'--help\n--version'
    else
        _ibfab_offer < <("$program" --help | awk '/^  [a-z]/ { print $1 }')
    fi
    # Bash replaces only what follows the last = or :.
    COMPREPLY=("${COMPREPLY[@]#"${cur%"${cur##*[=:]}"}"}")
}

complete -F _ibfab ibfab
