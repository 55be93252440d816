# shellcheck shell=bash source=peers/fetch.sh
. "$PEERS/fetch.sh"

# The crates on trial that are not the pinned ones: each one's folder, by its name.
declare -A replaced=()

# is_older VERSION OTHER. A release candidate is older than its release.
is_older() {
  ! printf '%s\n' "${2/-/\~}" "${1/-/\~}" | sort --check=quiet --version-sort
}

# describe CRATE: the JSON that cargo gives for a replaced crate's package.
describe() {
  cargo metadata --no-deps --format-version 1 --manifest-path "${replaced[$1]}/Cargo.toml" |
    grep -oP "\"name\":\"$1\",\"version\".*?\"targets\"" || fail "cargo cannot read ${replaced[$1]}/Cargo.toml."
}

# version_of CRATE: the release that the adapter will call. The lock file may have an older one too, for another crate.
version_of() {
  if [ -n "${replaced[$1]:-}" ]; then
    describe "$1" | cut -d '"' -f 8
  else
    grep -A 1 -x "name = \"$1\"" "$ADAPTERS/rust/Cargo.lock" | sed -n '$s/^version = "\(.*\)"/\1/p'
  fi
}

# enter_rust_adapter NAME: goes to a copy of the adapter, alone in its workspace with the SDK.
enter_rust_adapter() {
  use_tool cargo 1.89
  use_tool rustc 1.89
  use_tool cc
  scratch=$PWD
  mkdir rust
  tar -C "$ADAPTERS/rust" --exclude=target -cf - . | tar -C rust --no-same-permissions -xf -
  chmod -R u+w rust
  cd "rust/$1" || exit
}

# use_own_crates CRATE...: puts on trial each that the folder OWN is or holds.
use_own_crates() {
  local crate folder
  for crate; do
    for folder in "$OWN" "$OWN/$crate"; do
      if grep -qs "^name = \"$crate\"" "$folder/Cargo.toml"; then replaced[$crate]=$folder; fi
    done
  done
  [ ${#replaced[@]} -gt 0 ] || fail "It neither is nor holds one of the crates $*"
}

# use_release CRATE VERSION HASH: puts that release on trial.
use_release() {
  if [ "$2" = "$(version_of "$1")" ]; then
    grep -q "^checksum = \"$3" ../Cargo.lock || fail "Cargo.lock does not hold the pinned release of $1."
  else
    # Inside the workspace its path is relative, so the worker does not depend on the scratch folder's name.
    mkdir -p ../downloads
    (cd "$scratch" && fetch_crate "$1" "$2" "$3" "rust/downloads/$1")
    replaced[$1]=$scratch/rust/downloads/$1
  fi
}

# add_replaced_crates: keeps the adapter's other crates as they are pinned.
add_replaced_crates() {
  local crate
  for crate in "${!replaced[@]}"; do
    cargo add --quiet --path "${replaced[$crate]}" "$crate" || fail "cargo cannot use this $crate beside the pinned crates."
  done
}

# keep_only_replaced_crates DEPENDENCY...: for older releases, which cannot share a build with today's crates. Each
# DEPENDENCY is a line of Cargo.toml. Their own dependencies are as in their makers' lock file, if they have one.
keep_only_replaced_crates() {
  local crate workspace
  sed -i "s/^members = .*/members = [\"$(basename "$PWD")\"]/" ../Cargo.toml
  sed -i '/^pqtrial = /q' Cargo.toml
  printf '%s\n' "$@" >>Cargo.toml
  for crate in "${!replaced[@]}"; do
    workspace=$(cargo locate-project --workspace --message-format plain --manifest-path "${replaced[$crate]}/Cargo.toml")
    [ ! -e "${workspace%.toml}.lock" ] || cat "${workspace%.toml}.lock" >../Cargo.lock
  done
}

# requirement_of CRATE DEPENDENCY: the versions of it that a replaced crate takes.
requirement_of() {
  describe "$1" | grep -oP -m 1 "\"name\":\"$2\",[^}]*?\"req\":\"\K[^\"]+" | sed -n 1p
}

# replaced_dependency CRATE FEATURES: its line of Cargo.toml.
replaced_dependency() {
  echo "$1 = { path = '''${replaced[$1]}/''', features = [$2] }"
}

# build_rust_worker [SETTING...]: each SETTING is one of cargo's release profile.
# The adapter's conditions are `without = "CRATE"` and `before = "CRATE VERSION"`, and this sets those that are true.
build_rust_worker() {
  local target=${CARGO_TARGET_DIR:-$scratch/target} options=() conditions=() setting kind crate bound
  for setting; do options+=(--config "profile.release.$setting"); done
  [ ${#replaced[@]} -gt 0 ] || options+=(--locked)
  while read -r kind crate bound; do
    if ! grep -q "^$crate = " Cargo.toml; then
      [ "$kind" != without ] || conditions+=(--cfg "without=\"$crate\"")
    elif [ "$kind" = before ] && is_older "$(version_of "$crate")" "$bound"; then
      conditions+=(--cfg "before=\"$crate $bound\"")
    fi
  done < <(grep -rhoE '\b(before|without) = "[^"]+"' src | tr -d '="' | sort -u)

  step "compiling the library and its adapter"
  cargo rustc --release --message-format short --target-dir "$target" "${options[@]}" -- "${conditions[@]}" ||
    fail "The adapter does not build with this release. \`pqtrial peers list $(basename "$PWD")\` shows those that work."
  install "$target/release/pqtrial-$(basename "$PWD")" "$PREFIX/worker"
  built_with compiler "$(rustc --version)"
  built_with flags "--release${*:+ $*}${RUSTFLAGS:+ $RUSTFLAGS}"
}
