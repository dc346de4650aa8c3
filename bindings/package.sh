# shellcheck shell=bash disable=SC2154
# How the packages are put together. ../build.sh reads this file.

# package [KIND...] writes the kinds that are named, or else each that it has the tools for.
package() {
  local kinds=("$@") kind platform stage=$dist/obj/package
  if [ $# -eq 0 ]; then
    kinds=(c)
    if has npm; then kinds+=(npm); else echo "build.sh: no npm package, because npm is not on the PATH" >&2; fi
    if has dotnet; then kinds+=(nuget); else echo "build.sh: no NuGet package, because dotnet is not on the PATH" >&2; fi
    rm -rf "$dist/packages"
  fi
  for kind in "${kinds[@]}"; do
    [[ $kind =~ ^(c|npm|nuget)$ ]] || fail "there is no package \"$kind\": use c, npm or nuget"
  done
  rm -rf "$stage"
  mkdir -p "$stage/c" "$dist/packages"
  for platform in ${UMWELT_PLATFORMS:-$(buildable_platforms)}; do
    stage_platform "$platform"
  done
  for kind in "${kinds[@]}"; do
    "package_$kind"
  done
  ls -1 "$dist/packages/"*
}

has() { command -v "$1" >/dev/null; }

buildable_platforms() {
  local platform
  echo "$host"
  for platform in linux-x64 linux-arm64 win-x64; do
    [ "$platform" != "$host" ] || continue
    if has "$(compiler_for "$platform")"; then
      echo "$platform"
    else
      echo "build.sh: no $platform, because $(compiler_for "$platform") is not on the PATH" >&2
    fi
  done
}

# stage_platform PLATFORM builds its C layout, and puts the two files that a binding needs in native/PLATFORM.
stage_platform() {
  local prefix=$stage/c/umwelt-$version-$1 file
  build_native "$1" "$prefix"
  mkdir -p "$stage/native/$1"
  for file in "$prefix"/bin/* "$prefix"/lib/libumwelt.{so,dylib}; do
    [ ! -e "$file" ] || cp -L "$file" "$stage/native/$1"
  done
}

package_c() {
  local prefix
  for prefix in "$stage"/c/*; do
    tar -czf "$dist/packages/${prefix##*/}.tar.gz" -C "$stage/c" "${prefix##*/}"
  done
}

package_npm() {
  mkdir "$stage/npm"
  cp -R "$root"/bindings/node/{package.json,lib,generated} "$stage/native" "$stage/npm"
  cp "$root/docs/node.md" "$stage/npm/README.md"
  (cd "$stage/npm" && npm pkg set version="$version" && npm pkg delete private devDependencies scripts &&
    npm pack --loglevel warn --pack-destination "$dist/packages" >/dev/null)
}

package_nuget() {
  dotnet pack "$root/bindings/dotnet/Umwelt.csproj" --nologo --verbosity quiet --disable-build-servers \
    --artifacts-path "$stage/dotnet" --output "$dist/packages" -p:Version="$version" -p:NativeFolder="$stage/native"
}
