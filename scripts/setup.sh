#!/usr/bin/env bash
# Installs the Debian packages that `make build`, `demo`, `test`, `fuzz` or `lint` lacks.
# PACKAGE:PROGRAM is not needed where that program is on the PATH already, from whatever source.
# Debian's Go and Rust are too old for the tests and linters, which get theirs from `pqtrial peers toolchain`.
set -euo pipefail

case $1 in
  build)
    wanted=(g++ cmake:cmake ninja-build:ninja python3-venv python3-pip ca-certificates libssl-dev libfmt-dev libsimdjson-dev
      libcli11-dev libtomlplusplus-dev libarchive-dev zlib1g-dev libcurl4-openssl-dev libgtest-dev librapidcheck-dev
      libbenchmark-dev libboost-dev)
    ;;
  demo) wanted=(cargo-web:cargo) ;;
  test)
    wanted=(nodejs:node npm:npm default-jdk-headless:javac maven:mvn git:git
      qemu-user:qemu-x86_64 gdb:gdb parallel:parallel chromium:chromium dpkg-dev file groff-base:groff openssl:openssl)
    ;;
  fuzz) wanted=(clang-19 libclang-rt-19-dev) ;;
  lint) wanted=(clang-format-19 clang-tidy-19 shellcheck:shellcheck git:git nodejs:node npm:npm
    default-jdk-headless:javac maven:mvn) ;;
esac

missing=()
for entry in "${wanted[@]}"; do
  package=${entry%:*}
  if [[ $entry == *:* ]] && command -v "${entry#*:}" >/dev/null; then continue; fi
  [[ $(dpkg-query --show --showformat '${db:Status-Status}' "$package" 2>/dev/null) == installed ]] || missing+=("$package")
done
[[ ${#missing[@]} -gt 0 ]] || exit 0

if ! command -v apt-get >/dev/null; then
  echo "This is not Debian. Make sure that you have the equivalents of: ${missing[*]}" >&2
  exit 0
fi
echo "Installing: ${missing[*]}"
as_root=(env DEBIAN_FRONTEND=noninteractive)
[[ $EUID -eq 0 ]] || as_root=(sudo "${as_root[@]}")
"${as_root[@]}" apt-get update --quiet=2
"${as_root[@]}" apt-get install --yes --quiet=2 --no-install-recommends "${missing[@]}"
