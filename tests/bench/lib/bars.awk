# Draws the panels that speed_ups.awk collected, each to its own scale.

BEGIN {
    PLOT_WIDTH = 520
    MARGIN = 16
    RIGHT_MARGIN = 64
    CHARACTER_WIDTH = 7.4
    BAR_HEIGHT = 13
    ROW_GAP = 8
    split("#2b6cb0 #9cc3e6", COLOURS, " ")
}

function draw(element) {
    body = body element "\n"
}

function draw_text(x, y, text, attributes) {
    gsub(/&/, "\\&amp;", text)
    gsub(/</, "\\&lt;", text)
    gsub(/>/, "\\&gt;", text)
    draw(sprintf("<text x=\"%.1f\" y=\"%.1f\"%s>", x, y, attributes ? " " attributes : "") \
        text "</text>")
}

function draw_line(x1, y1, x2, y2, colour) {
    draw(sprintf("<path d=\"M%.1f %.1fL%.1f %.1f\" stroke=\"%s\"/>", x1, y1, x2, y2, colour))
}

function draw_box(x, y, width, s) {
    draw(sprintf("<rect x=\"%.1f\" y=\"%.1f\" width=\"%.1f\" height=\"%d\" fill=\"%s\"/>", x, y,
        width, BAR_HEIGHT - 1, COLOURS[s]))
}

function larger(a, b) {
    return a > b ? a : b
}

function x_of(speed_up) {
    return left + speed_up / axis_end * PLOT_WIDTH
}

function has_bar(panel, row, s) {
    return (panel, row, s) in value
}

function has_whisker(panel, row, s) {
    return s == 1 && (panel, row) in high
}

function bar_end(panel, row, s) {
    return larger(value[panel, row, s], has_whisker(panel, row, s) ? high[panel, row] : 0)
}

function choose_axis(panel,    row, s, most) {
    most = 1.25
    for (row = 1; row <= row_count[panel]; row++)
        for (s = 1; s <= series_count[panel]; s++)
            if (has_bar(panel, row, s))
                most = larger(most, bar_end(panel, row, s))
    for (tick = 0.5; most / tick > 10; tick *= 2)
        continue
    axis_end = tick * int(most / tick + 0.999)
}

function draw_legend(panel, y,    s, x) {
    x = left
    for (s = 1; s <= series_count[panel]; s++) {
        draw_box(x, y, BAR_HEIGHT - 1, s)
        draw_text(x + 18, y + 10, series[panel, s], "font-size=\"12\"")
        x += 36 + length(series[panel, s]) * CHARACTER_WIDTH
    }
}

function draw_grid(top, bottom,    at) {
    for (at = 0; at <= axis_end; at += tick) {
        draw_line(x_of(at), top, x_of(at), bottom, "#e2e6ea")
        if (at != 1)
            draw_text(x_of(at), bottom + 14, at "x",
                "font-size=\"11\" text-anchor=\"middle\" fill=\"#59636e\"")
    }
}

# The figure stands clear of the line at 1x.
function draw_bar(panel, row, s, y,    figure) {
    figure = sprintf("%.2fx", value[panel, row, s])
    draw_box(left, y, x_of(value[panel, row, s]) - left, s)
    if (has_whisker(panel, row, s))
        draw_line(x_of(low[panel, row]), y + 6, x_of(high[panel, row]), y + 6, "#1f2328")
    draw_text(x_of(larger(1, bar_end(panel, row, s))) + 5, y + 10, figure, "font-size=\"11\"")
}

function draw_row(panel, row, y,    s) {
    draw_text(left - 8, y + series_count[panel] * BAR_HEIGHT / 2 + 4, label[panel, row],
        "text-anchor=\"end\"")
    for (s = 1; s <= series_count[panel]; s++)
        if (has_bar(panel, row, s))
            draw_bar(panel, row, s, y + (s - 1) * BAR_HEIGHT)
    if (!has_bar(panel, row, 1))
        draw_text(left + 5, y + 10, "failed", "font-size=\"11\"")
}

# Returns where the next panel starts.
function draw_panel(panel, y,    row, row_height, bottom) {
    choose_axis(panel)
    draw_text(MARGIN, y + 14, title[panel], "font-size=\"15\" font-weight=\"bold\"")
    draw_legend(panel, y + 26)
    y += 46
    row_height = series_count[panel] * BAR_HEIGHT + ROW_GAP
    bottom = y + row_count[panel] * row_height
    draw_grid(y, bottom)
    for (row = 1; row <= row_count[panel]; row++)
        draw_row(panel, row, y + (row - 1) * row_height + ROW_GAP / 2)
    draw_line(x_of(1), y, x_of(1), bottom + 3, "#d1242f")
    draw_text(x_of(1), bottom + 14, "1x", "font-size=\"11\" text-anchor=\"middle\" fill=\"#d1242f\"")
    return bottom + 36
}

END {
    if (!bar_count) {
        print "bench: the input has no table with a speed-up" >"/dev/stderr"
        exit 2
    }
    for (key in label)
        left = larger(left, MARGIN + 8 + length(label[key]) * CHARACTER_WIDTH)
    width = left + PLOT_WIDTH + RIGHT_MARGIN
    height = MARGIN
    for (panel = 1; panel <= panels; panel++)
        height = draw_panel(panel, height)

    printf "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%d\" height=\"%d\"", width, height
    printf " viewBox=\"0 0 %d %d\" role=\"img\"", width, height
    print " font-family=\"Helvetica, Arial, sans-serif\" font-size=\"13\" fill=\"#1f2328\">"
    print "<title>Speed-up under Slipstream</title>"
    print "<rect width=\"100%\" height=\"100%\" fill=\"#fff\"/>"
    print body "</svg>"
}
