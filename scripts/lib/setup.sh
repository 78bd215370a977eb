# shellcheck shell=bash disable=SC2034
# Sourced by the scripts: goes to the top of the checkout, and knows what each job needs installed.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/../.."

library_packages=(gcc libc6-dev cmake ninja-build pkg-config libhwloc-dev libxxhash-dev
    libopenmpi-dev openmpi-bin libhdf5-dev)
demo_packages=("${library_packages[@]}" libmetis-dev)
test_packages=("${demo_packages[@]}" g++ libcmocka-dev libopenblas-dev liblapacke-dev jq graphviz)
build_packages=("${test_packages[@]}" libomp-dev libstarpu-dev libsimgrid-dev)
bench_packages=("${build_packages[@]}" gnuplot-nox)
lint_packages=("${build_packages[@]}" git clang-format clang-tidy shellcheck)
ci_packages=("${lint_packages[@]}" clang libclang-rt-dev mpich libmpich-dev dpkg-dev file
    chromium python3-h5py)

fail() {
    echo "${0##*/}: $*" >&2
    exit 1
}

as_root() {
    if [ "$(id -u)" = 0 ]; then
        "$@"
    elif command -v sudo >/dev/null; then
        sudo "$@"
    else
        fail "sudo is missing; run this as root, then try again: $*"
    fi
}

is_installed() {
    [ "$(dpkg-query --show --showformat '${db:Status-Status}' "$1" 2>/dev/null)" = installed ]
}

install_missing() {
    if ! command -v apt-get >/dev/null; then
        echo "This is not Debian or Ubuntu, so nothing is installed for you."
        echo "If the build fails, install your system's equivalents of: $*"
        return
    fi
    local package missing=()
    for package; do is_installed "$package" || missing+=("$package"); done
    [ ${#missing[@]} -gt 0 ] || return 0
    echo "Installing with apt-get: ${missing[*]}"
    as_root apt-get update -qq
    as_root env DEBIAN_FRONTEND=noninteractive \
        apt-get install -qq -y --no-install-recommends "${missing[@]}"
}

# Builds the given targets, or all, into build/. An existing build/ keeps its options.
build() {
    if command -v ninja >/dev/null; then export CMAKE_GENERATOR=Ninja; fi
    cmake -S . -B build --log-level=WARNING
    cmake --build build --parallel "$(nproc)" --target "${@:-all}"
}
