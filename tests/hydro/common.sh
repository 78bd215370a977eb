# Sourced by scripts that are run as: bash SCRIPT HYDRO BLAST.pnt. They work in a scratch folder.
set -euo pipefail
hydro=$1
blast=$2
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

fail() {
    echo "FAILED: $*" >&2
    exit 1
}

# on RANKS ARGUMENT...: runs hydro, in one process if there is no MPI.
on() {
    local ranks=$1
    shift
    if [ "$ranks" -gt 1 ] && [ -n "${VIEWSHED_ON_RANKS:-}" ]; then
        "$VIEWSHED_ON_RANKS" "$ranks" "$hydro" "$@"
    else
        "$hydro" "$@"
    fi
}

# edit DECK LINE...: prints the deck with these lines in place of any that have the same keys.
edit() {
    local deck=$1
    shift
    printf '%s\n' "$@" | awk 'NR == FNR { given[$1] } NR == FNR || !($1 in given)' - "$deck"
}

# refuses CAUSE COMMAND...
refuses() {
    local cause=$1 status=0
    shift
    "$@" >/dev/null 2>refusal.txt || status=$?
    [ "$status" = 1 ] || fail "status $status, not 1, from: $*"
    grep -q -- "$cause" refusal.txt || fail "no '$cause' in: $(cat refusal.txt)"
}

# agrees TABLE REFERENCE: each value to 1e-7 of itself, plus 1e-12 of the largest in its block.
agrees() {
    paste "$2" "$1" | awk '
        function abs(x) { return x < 0 ? -x : x }
        NF != 4 || $1 != $3 || ($1 == "#" && $2 != $4) || ($1 != "#" && $4 !~ /^-?[0-9]/) { bad = 1 }
        $1 == "#" { name = $2; next }
        { block[NR] = name; wanted[NR] = $2; got[NR] = $4 }
        abs($2) > most[name] { most[name] = abs($2) }
        END {
            for (n in got)
                if (abs(got[n] - wanted[n]) > 1e-7 * abs(wanted[n]) + 1e-12 * most[block[n]]) {
                    print "line " n ": " got[n] " is not " wanted[n]
                    bad = 1
                }
            exit bad || NR == 0
        }' || fail "$1 does not agree with $2"
}
