# shellcheck shell=bash
# What the engine clients' checks and timings share. Source it at the root of the repository.

work=$(mktemp -d)
started=()
trap 'kill "${started[@]}" 2>/dev/null || true; wait; rm -rf "$work"' EXIT

# Usage: use_build FOLDER  Takes the binary and the library from there.
use_build() {
  built=$1
  export LD_LIBRARY_PATH=$PWD/$built
}

# Usage: serve CONFIG  Starts a host on loopback, and sets `invite`.
serve() {
  local folder
  folder=$(mktemp -d -p "$work")
  mkfifo "$folder/out"
  "$built/tidehost" serve --json --log warn --bind 127.0.0.1:0 --config "$1" --data-dir "$folder" \
    </dev/null >"$folder/out" &
  started+=($!)
  exec {out}<"$folder/out"
  read -r -u "$out" ready
  # shellcheck disable=SC2034
  invite=$(python3 -c 'import json, sys; print(json.load(sys.stdin)["invite"])' <<<"$ready")
}

# Usage: compile FILE.c  Makes the program $work/FILE.
compile() {
  cc -std=c11 -O2 -Wall -Wextra -Wpedantic -Wconversion -Wshadow -Wstrict-prototypes -Werror \
    -I client/c/include "$1" -L "$built" -ltidehost_c -o "$work/$(basename "$1" .c)"
}

# Builds the C# package, its examples and its checks into target/dotnet, with every analyzer's
# warning an error.
build_csharp() {
  use_runtimes
  dotnet build client/csharp/Dotnet~/Checks --configuration Release --verbosity quiet \
    --disable-build-servers --artifacts-path target/dotnet
}

# It takes conda-forge's .NET 8 if the machine has none, and always its Mono. Debian's Mono declares
# the indexer of ReadOnlySpan in a way that no code from Microsoft's compiler, which Unity uses, can call.
use_runtimes() {
  [ -d target/mono ] || micromamba create --quiet --yes --prefix "$PWD/target/mono" -c conda-forge mono=6.12
  export DOTNET_CLI_TELEMETRY_OPTOUT=1 DOTNET_NOLOGO=1 DOTNET_CLI_WORKLOAD_UPDATE_NOTIFY_DISABLE=1
  export DOTNET_SYSTEM_GLOBALIZATION_INVARIANT=1 DOTNET_GENERATE_ASPNET_CERTIFICATE=false
  if ! dotnet --list-sdks 2>/dev/null | grep -q '^8\.'; then
    local sdk=$PWD/target/dotnet-sdk
    [ -d "$sdk" ] || micromamba create --quiet --yes --prefix "$sdk" -c conda-forge dotnet-sdk=8
    export DOTNET_ROOT=$sdk/lib/dotnet PATH=$sdk/lib/dotnet:$PATH
  fi
}

# Usage: csharp RUNTIME PROJECT ARGUMENT...  RUNTIME is dotnet, as in Godot, or mono, as in Unity.
csharp() {
  local -A framework=([dotnet]=net8.0 [mono]=netstandard2.1) program=([dotnet]=dotnet [mono]=target/mono/bin/mono)
  local folder=target/dotnet/bin/$2/release
  # Only a project with several frameworks has a folder for each.
  [ -d "${folder}_${framework[$1]}" ] && folder+=_${framework[$1]}
  timeout 240 "${program[$1]}" "$folder/$2.dll" "${@:3}"
}
