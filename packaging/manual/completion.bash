# Completes dayu-run and dayu-analyze from their --help, with or without the bash-completion package.

_dayu() {
    local current=${COMP_WORDS[COMP_CWORD]} asked=("${COMP_WORDS[0]}") place=1 words= help value
    [[ $asked == *dayu-analyze ]] && ((COMP_CWORD > 1)) && asked+=("${COMP_WORDS[place++]}")
    help=$("${asked[@]}" --help 2>/dev/null)

    for (( ; place < COMP_CWORD; place++)); do
        local word=${COMP_WORDS[place]}
        if [[ $word == -- || ($word != -* && $help == *" COMMAND ["*) ]]; then
            [[ $word == -- ]] && ((place++))
            help=" COMMAND ["
            break
        fi
        [[ $help =~ \ $word(,\ --[a-z-]+)?[=\ ]([^ ]+) && $word == -* ]] || continue
        value=${BASH_REMATCH[2]}
        # Bash splits --flag=value into three words.
        [[ ${COMP_WORDS[place + 1]} == = ]] && ((place++))
        ((++place < COMP_CWORD)) && value= || current=${current#=}
    done

    COMPREPLY=()
    if [[ $value == *"|"* ]]; then
        words=$(tr '|' '\n' <<<"$value" | grep '^[a-z]')
    elif [[ ! $value && $current == -* ]]; then
        words=$(grep -oP '^  (-., )?\K--[a-z-]+' <<<"$help")
        [[ $help == *Commands:* ]] && words='--help --version'
    elif [[ $value == RULE* || (! $value && $help == *"[RULE]"*) ]]; then
        words=$("$asked" rules --format json | grep -oP '^   "name": "\K[^"]+')
    elif [[ ! $value && $help == *$'\nCommands:'* ]]; then
        words=$(grep -oP '^  \K[a-z]+' <<<"$help")
    elif [[ ! $value && $help == *" COMMAND"* ]]; then
        declare -F _command_offset >/dev/null && _command_offset "$place" && return
        ((place == COMP_CWORD)) && words=$(compgen -c -- "$current")
    fi
    mapfile -t COMPREPLY < <(compgen -W "$words" -- "$current")
}

complete -o default -F _dayu dayu-run dayu-analyze
