# shellcheck shell=bash
# Sourced by the scripts beside it: installs missing Debian packages and builds into build/.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
build=$root/build

build_packages=(
    g++ cmake ninja-build ccache
    qt6-base-dev qt6-svg-dev qt6-qpa-plugins libqcustomplot-dev fonts-dejavu-core
    nlohmann-json3-dev libfmt-dev libcli11-dev libyaml-cpp-dev libunistring-dev
    libonnx-dev libprotobuf-dev protobuf-compiler
    libgtest-dev libgmock-dev libbenchmark-dev poppler-utils python3-jsonschema
)

install_for_build() {
    ! compgen -G "$root/resources/translations/*.ts" >/dev/null || set -- qt6-tools-dev qt6-l10n-tools "$@"
    install_missing "${build_packages[@]}" "$@"
}

install_missing() {
    if ! command -v dpkg-query >/dev/null; then
        echo "This is not a Debian system. Install the equivalents of these yourself: $*" >&2
        return
    fi
    local package missing=() as_root=()
    for package in "$@"; do
        [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed ]] || missing+=("$package")
    done
    ((${#missing[@]})) || return 0
    echo "Installing missing packages: ${missing[*]}" >&2
    if ((EUID != 0)); then
        if ! command -v sudo >/dev/null; then
            echo "There is no sudo here. As root, run: apt-get install ${missing[*]}" >&2
            return 1
        fi
        as_root=(sudo)
    fi
    "${as_root[@]}" apt-get update -qq >&2
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends "${missing[@]}" >&2
}

build_targets() {
    # Relative paths let checkouts in different folders share compiled objects.
    export CCACHE_BASEDIR=$root CCACHE_NOHASHDIR=1
    local options=()
    [[ -f $build/CMakeCache.txt ]] || ! command -v ninja >/dev/null || options+=(-G Ninja)
    ! command -v ccache >/dev/null || options+=(-DCMAKE_CXX_COMPILER_LAUNCHER=ccache)
    [[ -z ${INFERPLAN_WERROR:-} ]] || options+=("-DINFERPLAN_WERROR=$INFERPLAN_WERROR")
    cmake -S "$root" -B "$build" --log-level=WARNING "${options[@]}" >&2
    cmake --build "$build" --parallel "$(getconf _NPROCESSORS_ONLN)" --target "$@" >&2
}
