# Checks that a page of the manual quotes what its commands printed, and prints each passage that
# they did not. Usage: awk -f quoted-output.awk PRINTED PAGE
#
# A quotation is a block marked `output`, and three dots part it into passages. Spacing and line
# breaks do not count. Processors round differently, so a decimal number may be off by one in its
# last digit or by a hundredth of a percent.

function words_of(text, words) {
    gsub(/[,()\r]|\.( |$)/, " ", text)
    return split(text, words, " ")
}

function agree(quoted, actual,    decimal, gap) {
    if (quoted "" == actual "")
        return 1
    decimal = "^-?[0-9]+\\.[0-9]+$"
    if (quoted !~ decimal || actual !~ decimal)
        return 0
    gap = (quoted - actual) ^ 2
    return gap <= (1.5 / 10 ^ (length(quoted) - index(quoted, "."))) ^ 2 || gap <= (quoted / 10000) ^ 2
}

function was_printed(passage,    words, count, start, i) {
    count = words_of(passage, words)
    for (start = 0; start + count <= printed_count; start++) {
        for (i = 1; i <= count && agree(words[i], printed[start + i]); i++)
            ;
        if (i > count)
            return 1
    }
    return 0
}

FILENAME == ARGV[1] {
    count = words_of($0, line)
    for (i = 1; i <= count; i++)
        printed[++printed_count] = line[i]
    next
}

$0 == "```output" { quoting = 1; quotation = ""; next }

quoting && $0 == "```" {
    quoting = 0
    count = split(quotation, passages, /\.\.\./)
    for (i = 1; i <= count; i++)
        if (!was_printed(passages[i]))
            print passages[i]
}

quoting { quotation = quotation " " $0 }
