# Draws the plot in docs/performance.md:
#   scripts/bench horizon >horizon.txt && gnuplot scripts/horizon.gnuplot >docs/images/horizon.svg
set terminal svg size 860,340 font "sans,13" background "white"
set multiplot layout 1,2
set border 3
set tics nomirror
set grid ytics linecolor "#dddddd" linetype 1
set key below Left reverse
set logscale x 4
set xrange [3000:1400000]
set yrange [0:*]
set xtics ("4,096" 4096, "16,384" 16384, "65,536" 65536, "262,144" 262144, "1,048,576" 1048576) font ",11"
set xlabel "Horizon (blocks)"
set style data linespoints
set linetype 1 linecolor "#1f6fb2" linewidth 2 pointtype 7 pointsize 0.6
set linetype 2 linecolor "#d9822b" linewidth 2 pointtype 7 pointsize 0.6

set title "Time from launch (s)"
plot "horizon.txt" skip 2 using 1:($3 / 1000) title "settled", "" skip 2 using 1:($2 / 1000) title "horizon covered"
set title "Memory (MiB)"
plot "horizon.txt" skip 2 using 1:5 title "process, at its peak", "" skip 2 using 1:4 title "geometry"
unset multiplot
