#!/usr/bin/env bash
# Builds, runs, tests and measures Umwelt. It needs Go and a C compiler.
set -euo pipefail
root=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
dist=$root/dist

usage() {
  cat <<'TEXT'
usage: ./build.sh [COMMAND]
  (none)        build dist/bin/umwelt, dist/lib/libumwelt.so and dist/include/umwelt.h
  run ARGS...   build the command line if it is stale, and run it
  test [ARGS]   run the tests; ARGS go to `go test`
  bench [NAME]  run the benchmarks, or those whose name contains NAME
  generate      rewrite the schemas, binding types and reference pages from the Go declarations
TEXT
}

build_cli() {
  CGO_ENABLED=0 go build -C "$root" -trimpath -ldflags '-s -w' -o "$dist/bin/umwelt" ./bindings/cli
}

build_library() {
  local abi
  abi=$(sed -n 's/^#define UMWELT_ABI_VERSION //p' "$root/include/umwelt.h")
  mkdir -p "$dist/lib" "$dist/include" "$dist/obj"
  # Go writes a header of its own beside the library, so build elsewhere.
  CGO_ENABLED=1 go build -C "$root" -trimpath -buildmode=c-shared -o "$dist/obj/libumwelt.so" \
    -ldflags "-s -w -extldflags '-Wl,--version-script=$root/capi/exports.map,--no-undefined-version,-soname,libumwelt.so.$abi'" ./capi
  install -C "$dist/obj/libumwelt.so" "$dist/lib/libumwelt.so.$abi"
  ln -sf "libumwelt.so.$abi" "$dist/lib/libumwelt.so"
  install -C -m 644 "$root/include/umwelt.h" "$dist/include/umwelt.h"
}

command=${1:-build}
[ $# -eq 0 ] || shift
case $command in
  build) build_cli; build_library ;;
  run) build_cli; exec "$dist/bin/umwelt" "$@" ;;
  test) build_cli; build_library; cd "$root"; UMWELT_BUILT=1 go run ./tests/summary "$@" ;;
  bench) build_cli; build_library; cd "$root"; go run ./tests/bench "$@" ;;
  generate) cd "$root"; go run ./bindings/generate ;;
  help | -h | --help) usage ;;
  *) usage >&2; exit 2 ;;
esac
