#!/usr/bin/env bash
# Builds, runs, tests, measures and packages Umwelt. It needs Go and a C compiler.
set -euo pipefail
root=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
dist=${UMWELT_DIST:-$root/dist}

usage() {
  cat <<'TEXT'
usage: ./build.sh [COMMAND]
  (none)             build dist/bin/umwelt, dist/lib/libumwelt.so and dist/include/umwelt.h
  run ARGS...        build the command line if it is stale, and run it
  library            build the library alone
  test [ARGS]        run the tests; ARGS go to `go test`
  bench [NAME]       run the benchmarks, or those whose name contains NAME
  generate           rewrite the schemas, binding types and reference pages from the Go declarations
  install PREFIX     install the command line, the library, its header and its pkg-config file
  package [KIND...]  write the packages to dist/packages; the kinds are c, npm and nuget

UMWELT_PLATFORMS lists the platforms to package, such as "linux-x64 win-x64". The default is
this one and each whose cross compiler is installed. UMWELT_DIST replaces the folder dist.
TEXT
}

fail() {
  echo "build.sh: $*" >&2
  exit 2
}

command -v go >/dev/null || fail "Go is not on the PATH; get it from https://go.dev/dl"
[[ $dist == /* ]] || dist=$PWD/$dist
# shellcheck source=capi/build.sh
source "$root/capi/build.sh"
# shellcheck source=bindings/package.sh
source "$root/bindings/package.sh"
host=$(host_platform)

command=${1:-build}
[ $# -eq 0 ] || shift
case $command in
  build) build_native "$host" "$dist" ;;
  run) build_cli "$host" "$dist"; exec "$dist/bin/umwelt" "$@" ;;
  library) build_library "$host" "$dist" ;;
  test) build_native "$host" "$dist"; cd "$root"; UMWELT_BUILT=1 go run ./tests/summary "$@" ;;
  bench) build_native "$host" "$dist"; cd "$root"; go run ./tests/bench "$@" ;;
  generate) cd "$root"; go run ./bindings/generate ;;
  install)
    [ $# -eq 1 ] || fail "install needs one PREFIX, such as /usr/local"
    mkdir -p -- "$1"
    build_native "$host" "$(cd -- "$1" && pwd)"
    ;;
  package) package "$@" ;;
  help | -h | --help) usage ;;
  *) usage >&2; exit 2 ;;
esac
