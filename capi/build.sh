# shellcheck shell=bash disable=SC2154
# How the native files of one platform are built. ../build.sh reads this file.

abi=$(sed -n 's/^#define UMWELT_ABI_VERSION //p' "$root/include/umwelt.h")
version=$(sed -n 's/^\tVersion = "\(.*\)"$/\1/p' "$root/core/engine/engine.go")
# The linker strips the debugging data, so the compiler need not write it.
lean=(-trimpath -gcflags=all=-dwarf=false)

# A platform is named as in .NET and Node: linux-x64, linux-arm64, win-x64, osx-arm64.
host_platform() {
  go env -C "$root" GOHOSTOS GOHOSTARCH | paste -s -d - - | sed 's/^darwin/osx/; s/^windows/win/; s/amd64$/x64/'
}

# go_for PLATFORM COMMAND... runs a command with Go set to build for the platform.
go_for() {
  local os=${1%-*} arch=${1#*-}
  os=${os/osx/darwin}
  GOOS=${os/#win/windows} GOARCH=${arch/x64/amd64} "${@:2}"
}

compiler_for() {
  case $1 in
    "$host") go env -C "$root" CC ;;
    linux-x64) echo x86_64-linux-gnu-gcc ;;
    linux-arm64) echo aarch64-linux-gnu-gcc ;;
    win-x64) echo x86_64-w64-mingw32-gcc ;;
    *) fail "there is no cross compiler for $1" ;;
  esac
}

# build_cli PLATFORM PREFIX
build_cli() {
  local name=umwelt
  [[ $1 != win-* ]] || name=umwelt.exe
  CGO_ENABLED=0 go_for "$1" go build -C "$root" "${lean[@]}" -ldflags '-s -w' -o "$2/bin/$name" ./bindings/cli
}

# build_library PLATFORM PREFIX
build_library() {
  local work=$dist/obj/$1 file link flags
  mkdir -p "$work" "$2/bin" "$2/include" "$2/lib/pkgconfig"
  case $1 in
    linux-*)
      file=libumwelt.so.$abi link=libumwelt.so
      flags="\"-Wl,--version-script=$root/capi/exports.map,--no-undefined-version,-soname,$file\""
      ;;
    osx-*)
      file=libumwelt.$abi.dylib link=libumwelt.dylib
      flags="-Wl,-exported_symbol,_umwelt_*,-install_name,@rpath/$file"
      ;;
    win-*) file=libumwelt.dll flags="\"-Wl,--out-implib,$work/libumwelt.dll.a\"" ;;
  esac
  go_with_overlay "$1" "$work" "${lean[@]}" -buildmode=c-shared -ldflags "-s -w '-extldflags=$flags'" -o "$work/$file" ./capi
  if [[ $1 == win-* ]]; then
    install -C "$work/$file" "$2/bin"
    install -C -m 644 "$work/libumwelt.dll.a" "$2/lib"
  else
    install -C "$work/$file" "$2/lib"
    ln -sf "$file" "$2/lib/$link"
  fi
  install -C -m 644 "$root/include/umwelt.h" "$2/include"
  sed "s/@VERSION@/$version/" "$root/capi/umwelt.pc.in" >"$2/lib/pkgconfig/umwelt.pc"
}

# go_with_overlay PLATFORM FOLDER ARGUMENTS... is `go build` with the runtime of capi/overlay.
go_with_overlay() {
  local goroot compiler
  goroot=$(go env -C "$root" GOROOT)
  compiler=$(compiler_for "$1")
  # Go takes no overlay for a path in the module cache, where a toolchain that it downloaded lives.
  if [[ $goroot == "$(go env -C "$root" GOMODCACHE)"/* ]]; then
    ln -sfn "$goroot" "$dist/obj/.goroot"
    goroot=$dist/obj/.goroot
  fi
  go run -C "$root" ./capi/overlay "$goroot" "$2"
  GOROOT=$goroot GOTOOLCHAIN=local CGO_ENABLED=1 CC=$compiler \
    go_for "$1" "$goroot/bin/go" build -C "$root" -overlay "$2/overlay.json" "${@:3}"
}

# build_native PLATFORM PREFIX lays out bin/, lib/ and include/.
build_native() {
  build_cli "$@"
  build_library "$@"
}
