# Usage: gnuplot -c plot.gnuplot DATA SVG
# A line for each case, with a mark for each system. render.awk describes the data.
set encoding utf8
set datafile separator ","
stats ARG1 using 0 skip 1 nooutput
cases = STATS_records
systems = STATS_columns - 1

set terminal svg size 900, 120 + 30 * cases font "sans-serif,13" background "white" noenhanced
set output ARG2
set logscale x
set format x "%.10g"
set xlabel system("head -n 1 '" . ARG1 . "' | cut -d , -f 1") . " (lower is better)"
set yrange [cases - 0.5 : -0.5]
set grid xtics ytics linecolor "#dddddd" dashtype solid
set border 1
set tics nomirror
set ytics scale 0
set key outside right top Left reverse samplen 1

colours = "#0072b2 #56b4e9 #d55e00 #e69f00 #009e73 #cc79a7 #000000 #999999"
marks = "7 6 5 4 9 8 13 12"
plot for [i = 1 : systems] ARG1 using i + 1 : 0 : ytic(1) title columnheader(i + 1) with points \
    pointtype int(word(marks, (i - 1) % 8 + 1)) pointsize 0.9 linewidth 2 \
    linecolor rgb word(colours, (i - 1) % 8 + 1)
