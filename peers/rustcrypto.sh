# A release is ml-dsa's version, or ml-kem-VERSION.
# shellcheck shell=bash source=peers/fetch-rust.sh
. "$PEERS/fetch-rust.sh"

# pkcs8_of CRATE: the line of Cargo.toml for the pkcs8 crate whose traits it implements.
pkcs8_of() {
  echo "pkcs8 = { version = \"$(requirement_of "$1" pkcs8)\", features = [\"pem\"] }"
}

leave_out_x_wing() {
  sed -i '/^x-wing = /d' Cargo.toml
}

# X-Wing must run on the ml-kem that is on trial, or not at all.
put_x_wing_on_replaced_ml_kem() {
  printf '%s\n' '[patch.crates-io]' "$(replaced_dependency ml-kem '')" >>../Cargo.toml
  cat "$ADAPTERS/rust/Cargo.lock" >../Cargo.lock # here the name ml-kem means one package
  cargo update --quiet ml-kem || fail "cargo cannot use this ml-kem beside the pinned crates."
  [ "$(grep -cx 'name = "ml-kem"' ../Cargo.lock)" = 1 ] || leave_out_x_wing
}

enter_rust_adapter rustcrypto
# A named release that is older than the pinned one is built alone, and so is a folder from before these releases.
declare -A oldest_beside_pins=([ml-dsa]=0.1.0 [ml-kem]=0.3.0 [slh-dsa]=0 [x-wing]=0)
if [ -n "${OWN:-}" ]; then
  use_own_crates ml-dsa ml-kem slh-dsa x-wing
  if is_older "$(version_of x-wing)" 0.1.0; then
    unset 'replaced[x-wing]'
    [ ${#replaced[@]} -gt 0 ] || fail "The adapter needs x-wing 0.1.0 or later."
    leave_out_x_wing
  fi
else
  crate=ml-dsa
  [[ $VERSION != ml-kem-* ]] || crate=ml-kem
  oldest_beside_pins[$crate]=$(version_of $crate)
  use_release $crate "${VERSION#ml-kem-}" "${SHA256:-}"
  built_with purl "pkg:cargo/$crate@${VERSION#ml-kem-}"
fi

older=
for crate in "${!replaced[@]}"; do
  if is_older "$(version_of "$crate")" "${oldest_beside_pins[$crate]}"; then older=$crate; fi
done

if [ -z "$older" ]; then
  add_replaced_crates
  [ -z "${replaced["ml-kem"]:-}" ] || put_x_wing_on_replaced_ml_kem
else
  replaced=(["$older"]="${replaced[$older]}")
  if [ "$older" = ml-dsa ]; then
    keep_only_replaced_crates "$(replaced_dependency ml-dsa '')" "$(pkcs8_of "$older")" 'getrandom = "0.4"'
  elif is_older "$(version_of ml-kem)" 0.3.0-pre; then
    keep_only_replaced_crates "$(replaced_dependency ml-kem '"deterministic"')" \
      'kem = "=0.3.0-pre.0"' 'rand_core = { version = "0.6", features = ["getrandom"] }'
  else
    keep_only_replaced_crates "$(replaced_dependency ml-kem '"alloc", "getrandom", "hazmat", "pkcs8"')" \
      "$(pkcs8_of "$older")"
  fi
fi
# shellcheck disable=SC2119 # RustCrypto advises no settings
build_rust_worker
