#!/usr/bin/env bash
# Usage: report.sh PROGRAM files|page
# Checks the summary, the trace and the graph, or else the page as a browser shows it.
set -euo pipefail
program=$1
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

fail() { echo "FAILED: $*"; exit 1; }
has() { grep -qF -- "$2" "$1" || fail "$1 lacks: $2"; }
need() { command -v "$1" >/dev/null || { echo "skipped: there is no $1"; exit 77; }; }

ranks=1 launcher=()
if [ -n "${VIEWSHED_ON_RANKS:-}" ]; then ranks=2 launcher=("$VIEWSHED_ON_RANKS" 2); fi

check_files() {
    need jq
    need dot
    VIEWSHED_OPTIONS=stats=on,trace=t.json,graph=g.dot "${launcher[@]}" "$program" 20 2>summary
    [ "$(grep -c '^viewshed: ' summary)" = 10 ] || fail "the summary is not ten lines"
    has summary 'tasks      168,'
    [ $ranks = 1 ] || has summary 'data       304 bytes in 38 messages'
    [ "$(jq '[.traceEvents[] | select(.name | startswith("</script><img") and endswith("\"\\ &amp; é?"))] | length' t.json)" = 160 ] ||
        fail "the trace lacks the tasks, or their name"
    dot -Kosage -Tsvg g.dot >g.svg
    has g.svg '&lt;/script&gt;&lt;img'
    [ "$(grep -c 'label="&#60;b>tally' g.dot)" = $((8 - ranks)) ] || fail "the graph lacks the chain's edges"

    VIEWSHED_OPTIONS=stats=on,trace=t.json "$program" 2>summary
    has summary 'tasks      15,'
    [ "$(jq '[.traceEvents[] | select(.name == "nap" and .dur >= 1000)] | length' t.json)" = 10 ] ||
        fail "the trace lacks the children"

    if VIEWSHED_OPTIONS=report=no/such/r.html "${launcher[@]}" "$program" 1 2>error; then fail "a bad path passed"; fi
    has error "setting 'report': cannot write no/such/r.html: No such file"
    if VIEWSHED_OPTIONS=trace=/dev/full "$program" 1 2>error; then fail "a full disk passed"; fi
    has error 'No space left'
}

# Prints the page as it stands once its script has run, less that script.
browse() {
    local flags=(--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking
        --disable-component-update --disable-sync "--user-data-dir=$scratch/profile")
    [ "$(id -u)" != 0 ] || flags+=(--no-sandbox)
    chromium "${flags[@]}" --dump-dom "file://$scratch/$1" 2>/dev/null | sed '/^<script>$/,/^<\/script>/d'
}

check_page() {
    need chromium
    VIEWSHED_OPTIONS=report=r.html "${launcher[@]}" "$program" 20
    browse 'r.html#20,1' >page
    has page '<title>Viewshed report</title>'
    has page '&lt;/script&gt;&lt;img src=x'
    if grep -q '<img\|<b>tally' page; then fail "a name became markup"; fi
    has page '<b>168</b>tasks'
    has page 'The index launch of touch'
    has page 'became a serial chain'
    has page '<b>touch, piece 1 (launch 20,'
    grep -qE "Waited for <a>.*, because it (writes point 5 of field '&lt;b&gt;tally|reads 10 points, from 10 to 19, of field)" page ||
        fail "the page does not say why the task waited"
    [ $ranks = 1 ] || has page '<td>0 → 1</td><td>152</td><td>19</td>'

    VIEWSHED_OPTIONS=report=waits.html "$program"
    browse 'waits.html#3,0' >page
    has page 'nap</span></td><td>10</td>'
    has page 'The program launched it only after'
    grep 'id="path"' page >path
    has path 'delegate</span></td><td>5</td>'

    VIEWSHED_OPTIONS=report=large.html "$program" 125000
    browse large.html >page
    has page '<b>1,000,008</b>tasks'
    has page '<b>100.0%</b>launches replayed'
}

"check_$2"
