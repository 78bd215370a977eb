# A run that is killed, and taken up on other numbers of ranks, ends with the same bits.
source "$(dirname "$0")/common.sh"
edit "$blast" "meshparams 18 24 0.75 1" "dtmax 1e-5" "tstop 1" >endless.pnt
until_cycle() { edit endless.pnt "cstop $1" >"until$1.pnt" && echo "until$1.pnt"; }
saving=(--pieces 6 --checkpoint run.h5)

# It spends most of its time saving, so that is where the kill usually finds it.
"$hydro" endless.pnt "${saving[@]}" --checkpoint-every 1 &
victim=$!
while [ ! -e run.h5 ] && kill -0 $victim; do sleep 0.02; done
sleep 0.1
kill -9 $victim
wait $victim && fail "the run ended before it could be killed"

saved=$(on 1 "$(until_cycle 0)" "${saving[@]}" | awk '/^stopped/ { print $4 }')
[ "$saved" -gt 0 ] || fail "the checkpoint holds no cycle"
last=$(until_cycle $((saved + 60)))

on 3 "$(until_cycle $((saved + 25)))" "${saving[@]}" --checkpoint-every 10
on 2 "$last" "${saving[@]}" --vtk resumed.vtk >resumed.txt 2>resumed.log
grep -q "resuming after cycle $((saved + 25))" resumed.log || fail "not resumed: $(cat resumed.log)"
on 1 "$last" --pieces 6 --vtk straight.vtk >straight.txt
cmp resumed.vtk straight.vtk
cmp resumed.txt straight.txt

# A finished run has only to write its results.
on 1 "$last" "${saving[@]}" --vtk again.vtk
cmp again.vtk straight.vtk

edit "$last" "gamma 1.5" >other.pnt
refuses "saved from a deck with another gamma" on 1 other.pnt "${saving[@]}"
refuses "saved with --pieces 6" on 1 "$last" --pieces 4 --checkpoint run.h5
truncate -s -1 run.h5
refuses "truncated" on 1 "$last" "${saving[@]}"
