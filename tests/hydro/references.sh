# PENNANT's own decks give PENNANT's own results.
source "$(dirname "$0")/common.sh"
data=$VIEWSHED_DATA_DIR/pennant
if [ ! -d "$data" ]; then
    echo "skipped: PENNANT's decks and outputs are not in $data"
    exit 77
fi

for name in leblanc nohsmall sedovsmall; do
    for pieces in 1 4 7 36; do
        on 1 "$data/$name.pnt" --pieces $pieces --output table.xy
        agrees table.xy "$data/$name.xy.std"
    done
done
on 3 "$data/nohsmall.pnt" --pieces 40 --output table.xy
agrees table.xy "$data/nohsmall.xy.std"

# Those decks never meet the limit on signal speed, and none is of hexagons.
ends_at() {
    edit "$data/$1.pnt" "$2" >edited.pnt
    on 1 edited.pnt --pieces 4 |
        awk -v wanted="$3" '/^stopped/ { off = $NF / wanted - 1; near = off * off < 1e-12 }
                            END { exit !near }' || fail "$1 with '$2' does not end at time $3"
}
ends_at nohsmall "cfl 0.05" 5.025305e-3
ends_at sedovsmall "cfl 0.05" 1.128381e-2
ends_at sedovsmall "meshtype hex" 2.366108e-2
