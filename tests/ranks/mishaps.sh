#!/bin/sh
# Usage: mishaps.sh PROGRAM
# When ranks part ways the job ends, with a failure and a message that says where.
program=$1
failures=0

# expect MISHAP SETTINGS succeeds|fails PATTERN...
expect() {
    mishap=$1
    wanted=$3
    output=$(timeout 60 "$VIEWSHED_ON_RANKS" 3 "$program" "$mishap" "$2" 2>&1)
    case $? in
    0) outcome=succeeds ;;
    124) outcome=hangs ;;
    *) outcome=fails ;;
    esac
    shift 3
    for pattern; do
        printf '%s\n' "$output" | grep -Eq "$pattern" || outcome="does not say /$pattern/"
    done
    [ "$outcome" = "$wanted" ] && return
    printf 'With mishap "%s" the job %s:\n%s\n' "$mishap" "$outcome" "$output"
    failures=$((failures + 1))
}

expect partition workers=1 fails 'differ.*multiply.*mishaps.c'
expect partition workers=2,window=2 fails 'differ.*multiply.*mishaps.c'
expect skip workers=1 fails 'differ' 'number.*mishaps.c' 'vs_stop'
expect rounds workers=2 fails 'differ' 'add.*mishaps.c' 'multiply.*mishaps.c'
expect bounds workers=1 fails 'differ.*vs_region_create'
expect wait workers=1 fails 'differ' 'vs_wait' 'multiply'
expect refusal workers=1 fails 'vs_partition_equal'
expect kill workers=1 fails
expect exit workers=1 fails
expect late workers=1,stall=1 succeeds 'rank 0.*rank 1'
[ $failures -eq 0 ]
