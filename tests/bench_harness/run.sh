#!/usr/bin/env bash
# Usage: run.sh PROGRAM, where PROGRAM is built from harness.c
set -euo pipefail
program=$1

# Takes the exit status, a pattern for all the output with lines joined by spaces, and the flags.
expect() {
    local output status=0
    output=$("$program" --csv "${@:3}" 2>&1 | paste -s -d ' ') || status=$?
    # shellcheck disable=SC2053
    [[ $status = "$1" && $output == $2 ]] && return
    echo "${*:3}: expected status $1 and '$2', but got $status and '$output'"
    exit 1
}

heading=case,system,value,unit
expect 0 "$heading good,a,2.000,us good,b,3.000,us" --case 'none,g*'
expect 0 "$heading good,a,2.000,us wrong,a,2.000,us" --quick --system a,b
expect 0 "$heading other-row,other-system,7.000,MiB" --case environment
expect 1 "*wrong: c answers 2, but the first answer was 1*" --case wrong
expect 1 "*on purpose failing: e failed (non-zero exit status)" --case failing
expect 1 "*no case to run*" --case none
expect 1 "*--rounds takes a number*" --rounds 0
