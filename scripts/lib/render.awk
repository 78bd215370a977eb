# Reads each benchmark's NAME.txt and NAME.csv, any cited NAME.SOURCE.csv, and then the page. Prints
# the page with what stands between each of these lines and the next <!-- end --> written afresh:
#
#   <!-- runs -->                                 the commands, dates and machines
#   <!-- table PROGRAM CASES [SYSTEMS] -->        CASES and SYSTEMS are patterns, as in ring,metg-*
#   <!-- plot NAME PROGRAM CASES [SYSTEMS] -->    also writes the data, to NAME.plot in `plots`
#   <!-- rest -->                                 tables of the cases that no table above shows

function program_of(path) {
    sub(/.*\//, "", path)
    sub(/\..*/, "", path)
    return path
}

function matches(patterns, name) {
    gsub(/\*/, ".*", patterns)
    gsub(/,/, "|", patterns)
    return patterns == "" || name ~ ("^(" patterns ")$")
}

# Sets cases[1..case_count], systems[1..system_count] and chosen[case, system], a row's number.
function choose(program, case_patterns, system_patterns, unshown_only,    row, seen) {
    case_count = system_count = 0
    split("", chosen)
    for (row = 1; row <= row_count; row++) {
        if (row_program[row] != program || (unshown_only && row in shown)) continue
        if (!matches(case_patterns, row_case[row])) continue
        if (!matches(system_patterns, row_system[row])) continue
        if (!seen["case", row_case[row]]++) cases[++case_count] = row_case[row]
        if (!seen["system", row_system[row]]++) systems[++system_count] = row_system[row]
        chosen[row_case[row], row_system[row]] = row
    }
    return case_count
}

function is_finite(text) { return text ~ /^-?[0-9]/ }

function three_digits(value,    size) {
    size = value < 0 ? -value : value
    return size >= 99.95 ? sprintf("%.0f", value) : sprintf("%#.3g", value)
}

function figure(row,    value, unit) {
    if (!is_finite(row_value[row])) return "not reached"
    value = row_value[row] + 0
    unit = row_unit[row]
    if (unit != "us") return (value == int(value) ? value : three_digits(value)) " " unit
    if (value >= 1e6) return three_digits(value / 1e6) " s"
    if (value >= 1e3) return three_digits(value / 1e3) " ms"
    return value >= 1 ? three_digits(value) " µs" : three_digits(value * 1e3) " ns"
}

# Viewshed's figure over the lowest of those that are not Viewshed's, or "".
function ratio(name,    i, ours, row, best) {
    if (!((name, "viewshed") in chosen)) return ""
    ours = chosen[name, "viewshed"]
    for (i = 1; i <= system_count; i++) {
        if (systems[i] ~ /^viewshed/ || !((name, systems[i]) in chosen)) continue
        row = chosen[name, systems[i]]
        if (!is_finite(row_value[row]) || row_unit[row] != row_unit[ours]) continue
        if (best == "" || row_value[row] + 0 < best) best = row_value[row] + 0
    }
    return best > 0 && is_finite(row_value[ours]) ? sprintf("%.2f", row_value[ours] / best) : ""
}

function print_table(    i, k, line, rule, compares, row) {
    for (i = 1; i <= case_count; i++) compares = compares || ratio(cases[i]) != ""
    line = "| case |"
    rule = "| --- |"
    for (k = 1; k <= system_count + compares; k++) {
        line = line " " (k <= system_count ? systems[k] : "viewshed ÷ best other") " |"
        rule = rule " ---: |"
    }
    print line "\n" rule
    for (i = 1; i <= case_count; i++) {
        line = "| `" cases[i] "` |"
        for (k = 1; k <= system_count; k++) {
            row = (cases[i], systems[k]) in chosen ? chosen[cases[i], systems[k]] : 0
            shown[row] = 1
            line = line (row ? " " figure(row) : "") " |"
        }
        print line (compares ? " " ratio(cases[i]) " |" : "")
    }
}

# A row for each case and a column for each system, under a heading that starts with the unit.
function print_plot(name,    file, i, k, line, row, unit) {
    file = plots "/" name ".plot"
    for (row in chosen) unit = row_unit[chosen[row]]
    line = unit == "us" ? "µs" : unit
    for (k = 1; k <= system_count; k++) line = line "," systems[k]
    print line >file
    for (i = 1; i <= case_count; i++) {
        line = cases[i]
        for (k = 1; k <= system_count; k++) {
            row = (cases[i], systems[k]) in chosen ? chosen[cases[i], systems[k]] : 0
            line = line "," (is_finite(row_value[row]) ? row_value[row] : "NaN")
        }
        print line >file
    }
    close(file)
    print "![The figures of the table, on a logarithmic scale](figures/" name ".svg)"
}

function print_runs(    i, name) {
    print "| command | date | machine |\n| --- | --- | --- |"
    for (i = 1; i <= program_count; i++) {
        name = programs[i]
        print "| `" run[name, 1] "` | " run[name, 2] " | " run[name, 3] " |"
    }
}

function print_rest(    i) {
    for (i = 1; i <= program_count; i++) {
        if (!choose(programs[i], "", "", 1)) continue
        print "### More from `" programs[i] "`\n"
        print_table()
        print ""
    }
}

FILENAME ~ /\.txt$/ {
    if (FNR == 1) programs[++program_count] = program_of(FILENAME)
    run[program_of(FILENAME), FNR] = $0
}

FILENAME ~ /\.csv$/ && FNR > 1 {
    split($0, column, ",")
    row_program[++row_count] = program_of(FILENAME)
    row_case[row_count] = column[1]
    row_system[row_count] = column[2]
    row_value[row_count] = column[3]
    row_unit[row_count] = column[4]
}

FILENAME != page { next }

/^<!-- end -->$/ { generated = 0 }

!generated { print }

/^<!-- (runs|table|plot|rest) / {
    if (generated) exit
    generated = FNR
    $NF = ""
    print ""
    if ($2 == "runs") print_runs()
    else if ($2 == "rest") print_rest()
    else if ($2 == "table" && choose($3, $4, $5)) print_table()
    else if ($2 == "plot" && choose($4, $5, $6)) print_plot($3)
    else print "Not measured."
    print ""
}

END {
    if (!generated) exit
    print page ":" generated ": this block has no <!-- end -->" >"/dev/stderr"
    exit 1
}
