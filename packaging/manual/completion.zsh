#compdef dayu-run dayu-analyze
# Completes both programs from their --help.

local -a asked=($words[1]) specifications match mbegin mend
local line action
_dayu_rules() { compadd ${=$(dayu-analyze rules | grep -o "^[a-z-]*  ")} }

if [[ $service == dayu-analyze ]] && ((CURRENT == 2)); then
    specifications=(${${(M)${(f)"$($asked --help)"}:#  [a-z]*}/(#b)  ([a-z]##) ##/$match[1]:})
    _describe command specifications
    return
elif [[ $service == dayu-analyze ]]; then
    asked+=($words[2])
    shift words
    ((CURRENT--))
fi

local help=$($asked --help 2>/dev/null)
for line in ${(f)help}; do
    [[ $line == (#b)'  '(-?', '|)(--[a-z-]##)([= ]([^ ]##)|)' '##(*) ]] || continue
    case $match[4] in
    '') action= ;;
    *\|*) action="=:value:(${(j: :)${(M)${(s:|:)match[4]}:#[a-z]*}})" ;;
    RULE*) action="=:rule:_dayu_rules" ;;
    *) action='=:value:_files' ;;
    esac
    specifications+=("*$match[2]${action[1]}[${match[5]//[][\\]/}]${action[2,-1]}")
done
case $help in
*' COMMAND'*) specifications+=('(-)1:command:_command_names -e' '*::arguments:_normal') ;;
*'[RULE]'*) specifications+=("*:rule:_dayu_rules") ;;
*) specifications+=('*:file:_files') ;;
esac
_arguments -S $specifications
