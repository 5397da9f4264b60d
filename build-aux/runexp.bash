# Bash completion for runexp.

# Offers the files that match a pattern, and folders to go on through.
_runexp_files() {
    compopt -o filenames 2>/dev/null
    mapfile -t -O "${#COMPREPLY[@]}" COMPREPLY < <(
        compgen -d -- "$2"
        compgen -f -X "!$1" -- "$2"
    )
}

_runexp() {
    local current=${COMP_WORDS[COMP_CWORD]} previous=${COMP_WORDS[COMP_CWORD - 1]}
    local command='' word words
    COMPREPLY=()
    for word in "${COMP_WORDS[@]:1:COMP_CWORD-1}"; do
        case $word in
        init | predict | schema) command=${command:-$word} ;;
        esac
    done

    case $previous in
    -o | --output)
        _runexp_files '*' "$current"
        return
        ;;
    -j | --threads | --set | --shard | --target | --threshold | --top | --id | --explain) return ;;
    esac

    case $command in
    init) words='--target --set --threads' ;;
    predict) words='--output --set --threads --threshold --top --id --explain' ;;
    schema) words='' ;;
    *) words='--output --threads --set --check --resume --shard' ;;
    esac
    if [[ $current == -* ]]; then
        mapfile -t COMPREPLY < <(compgen -W "$words --quiet --help --version" -- "$current")
    elif [[ $command == init || ($command == predict && $previous != predict) ]]; then
        _runexp_files '*' "$current"
    elif [[ $command != schema ]]; then
        ((COMP_CWORD > 1)) || mapfile -t COMPREPLY < <(compgen -W 'init predict schema' -- "$current")
        _runexp_files '*.y*ml' "$current"
    fi
}

complete -F _runexp runexp
