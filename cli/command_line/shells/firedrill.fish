# Completion of firedrill in fish. The candidates come from the program.
function __firedrill_candidates
    set -l words (commandline --tokenize --current-process --cut-at-cursor | string replace -r '^~/' $HOME/)
    set -l word (commandline --current-token --cut-at-cursor | string unescape)
    set -l lines ($words[1] __complete -- $words[2..] "$word" 2>/dev/null)
    set -l option (string match -r -- '^[^=]*=' "$word")
    set -l value (string replace -r -- '^[^=]*=' '' "$word")

    set -l candidates $lines[2..]
    switch "$lines[1]"
        case files
            set -a candidates (__fish_complete_path "$value")
        case folders
            set -a candidates (__fish_complete_directories "$value")
    end
    string join -- \n "$option"$candidates
end
complete firedrill --no-files --arguments '(__firedrill_candidates)'
