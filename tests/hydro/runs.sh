# Our own deck: the same bits however it is run, its energy, its files and its mistakes.
source "$(dirname "$0")/common.sh"
edit "$blast" "meshparams 18 24 0.75 1" "tstop 0.05" >small.pnt

# run NAME RANKS SETTINGS
run() {
    VIEWSHED_OPTIONS=$3 on "$2" small.pnt --pieces 6 --output "$1.xy" --vtk "$1.vtk" >"$1.txt"
    for kind in xy vtk txt; do cmp "first.$kind" "$1.$kind"; done
}
run first 1 workers=1
run threads 1 workers=3
run warnock 1 workers=2,analysis=warnock
run painter 1 workers=2,analysis=painter
run checked 1 check=on
run ranks 4 workers=1

# The run stops on time, however far ahead the program has launched, and energy is conserved.
grep -q 'at time 5.000000e-02$' first.txt || fail "wrong final time: $(cat first.txt)"
awk '/^energy at the start/ { first = $5 } /^energy at the end/ { last = $5; kinetic = $NF + 0 }
     END { exit !(kinetic > 0.1 * first && last > 0.99 * first && last < 1.01 * first) }' first.txt ||
    fail "the total energy has drifted: $(cat first.txt)"

# Pieces change only the rounding.
on 1 small.pnt --pieces 1 --output whole.xy
agrees first.xy whole.xy

# The VTK file's polygons fill the cylinder, and hold the mass that a density of 1 gave it.
edit small.pnt "rinitsub 1" >even.pnt
on 1 even.pnt --pieces 6 --vtk even.vtk
awk '
    /^[A-Z]/ { if ($1 != "LOOKUP_TABLE") { part = $1 == "SCALARS" ? $2 : $1; n = 0 }; next }
    part == "POINTS" { x[n] = $1; y[n] = $2 }
    part == "CELLS" {
        for (k = 2; k <= NF; k++) {
            p = $k; q = $(k < NF ? k + 1 : 2)
            volume[n] += (x[p] + x[q]) * (x[p] * y[q] - x[q] * y[p]) / 6
        }
        if (volume[n] <= 0) turned = 1
    }
    part == "density" { mass += $1 * volume[n]; space += volume[n]; zones++ }
    { n++ }
    END { exit turned || zones != 18 * 24 || (space - 0.28125) ^ 2 + (mass - space) ^ 2 > 1e-20 }
' even.vtk || fail "the VTK file does not hold the cylinder's mass"

edit small.pnt "dtinit 1" "tstop 1" >hasty.pnt
refuses "turned inside out in cycle 1" on 1 hasty.pnt --pieces 4
refuses "turned inside out in cycle 1" on 2 hasty.pnt --pieces 4
edit small.pnt "meshparams 200000 200000" >huge.pnt
refuses "meshparams asks for .* GB" on 1 huge.pnt
edit small.pnt "q1 much" >bad.pnt
refuses "bad.pnt:1: q1 'much' is not a number" on 1 bad.pnt
refuses "cannot write nowhere/table.xy" on 1 small.pnt --output nowhere/table.xy
