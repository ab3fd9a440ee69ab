# Collects the speed-ups in Markdown tables, for bars.awk. Each table that has any is a panel:
#
#   title[panel], series_count[panel], series[panel, s], row_count[panel]
#   label[panel, row], value[panel, row, s]
#   low[panel, row], high[panel, row]    the interval of the first series

function split_cells(line,    count, i) {
    gsub(/\\[|]/, "\001", line)
    count = split(line, cell, "|")
    for (i = 1; i <= count; i++) {
        gsub(/^[ \t]+|[ \t\r]+$/, "", cell[i])
        gsub(/\001/, "|", cell[i])
    }
    return count
}

function table_title() {
    if ("over legacy" in column)
        return "Benchmark loops, against legacy code and its hand rewrite"
    return "against" in column ? "Benchmark loops, each against its baseline" : "Public programs"
}

function read_heading(count,    i, found) {
    split("", column)
    for (i = 2; i < count; i++) {
        column[cell[i]] = i
        if (cell[i] ~ /^over |speed-up$/)
            series[panels + 1, ++found] = cell[i]
    }
    is_panel = found > 0
    if (is_panel) {
        series_count[++panels] = found
        title[panels] = table_title()
    }
}

function under(heading) {
    return heading in column ? cell[column[heading]] : ""
}

function read_row(    row, s, ends) {
    row = ++row_count[panels]
    label[panels, row] = cell[2]
    for (s = 1; s <= series_count[panels]; s++) {
        if (under(series[panels, s]) ~ /^[0-9]+(\.[0-9]+)?x$/) {
            value[panels, row, s] = under(series[panels, s]) + 0
            bar_count++
        }
    }
    if (split(under("95% interval"), ends, " to ") == 2) {
        low[panels, row] = ends[1] + 0
        high[panels, row] = ends[2] + 0
    }
    if (under("output") !~ /^(agrees)?$/)
        label[panels, row] = cell[2] " (output: " under("output") ")"
    else if (under("against") !~ /^(legacy)?$/)
        label[panels, row] = cell[2] " (against the " under("against") ")"
}

NR == 1 { sub(/^\357\273\277/, "") }

!/^[ \t]*[|]/ {
    table_line = 0
    next
}

{
    cell_count = split_cells($0)
    if (++table_line == 1)
        read_heading(cell_count)
    else if (table_line > 2 && is_panel)
        read_row()
}
