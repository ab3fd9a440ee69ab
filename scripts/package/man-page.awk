# Turns a help text into roff. With is_main, its headings become the page's sections.

function escaped(text)
{
    gsub(/\\/, "\\e", text)
    gsub(/-/, "\\-", text)
    gsub(/'/, "\\(aq", text)
    while (sub(/`/, "\\fB", text))
        sub(/`/, "\\fR", text)
    return "\\&" text
}

function trimmed(text)
{
    sub(/^ +/, "", text)
    return text
}

function start_item(term)
{
    print ".TP\n.B " escaped(term)
    in_item = 1
    after_blank = 0
}

NR == 1 {
    in_usage = 1
    sub(/^Usage:/, "")
    if (is_main)
        print ".SH SYNOPSIS"
}

in_usage && !/^ / {
    in_usage = 0
    if (is_main)
        print ".SH DESCRIPTION"
}

in_usage {
    print ".B " escaped(trimmed($0)) "\n.br"
    next
}

/^$/ {
    after_blank = 1
    next
}

is_main && /^[A-Z][a-z]+:$/ {
    print ".SH " toupper(substr($0, 1, length - 1))
    next
}

# A setting, as the option table prints it.
/^[a-z_]+ = / {
    start_item($0)
    next
}

# A term, then two blanks or a new line, then its meaning.
/^  [^ ]/ {
    line = trimmed($0)
    if (match(line, /  +/)) {
        start_item(substr(line, 1, RSTART - 1))
        print escaped(substr(line, RSTART + RLENGTH))
    } else {
        start_item(line)
    }
    next
}

{
    if (after_blank || (in_item && !/^ /)) {
        print ".PP"
        in_item = after_blank = 0
    }
    print escaped(trimmed($0))
}
