# Its makers release libcrux-ml-kem and libcrux-ml-dsa together, under one version. X-Wing is in libcrux-kem, which has
# versions of its own.
# shellcheck shell=bash source=peers/fetch-rust.sh
. "$PEERS/fetch-rust.sh"

# The libcrux-kem that was made for each older libcrux-ml-kem. From 0.0.11 it is the pinned one.
declare -A x_wing_for=([0.0.7]=0.0.6 [0.0.8]=0.0.7 [0.0.9]=0.0.8 [0.0.10]=0.0.9)

enter_rust_adapter libcrux
if [ -n "${OWN:-}" ]; then
  use_own_crates libcrux-ml-dsa libcrux-ml-kem libcrux-kem
  # An older crate cannot share a build with today's release of the other.
  own=libcrux-ml-kem
  [ -n "${replaced[$own]:-}" ] || own=libcrux-ml-dsa
  own_version=$(version_of $own)
  for crate in libcrux-ml-dsa libcrux-ml-kem; do
    if [ -z "${replaced[$crate]:-}" ] && is_older "$own_version" 0.0.11; then use_release $crate "$own_version" ''; fi
  done
else
  use_release libcrux-ml-dsa "$VERSION" "${SHA256:-}"
  use_release libcrux-ml-kem "$VERSION" "${KEM_SHA256:-}"
  built_with purl "pkg:cargo/libcrux-ml-dsa@$VERSION"
  built_with companion "pkg:cargo/libcrux-ml-kem@$VERSION"
fi

ml_kem=$(version_of libcrux-ml-kem)
if is_older "$ml_kem" 0.0.11; then
  if [[ -z ${replaced["libcrux-kem"]:-} && -n ${x_wing_for[$ml_kem]:-} ]]; then
    use_release libcrux-kem "${x_wing_for[$ml_kem]}" "${X_WING_SHA256:-}"
  fi
  keep_only_replaced_crates "$(replaced_dependency libcrux-ml-kem '')" "$(replaced_dependency libcrux-ml-dsa '"acvp"')" \
    ${replaced["libcrux-kem"]:+"$(replaced_dependency libcrux-kem '')"} \
    'getrandom = { version = "0.4", features = ["sys_rng"] }' 'rand_core = { version = "0.9", features = ["os_rng"] }'
else
  add_replaced_crates
fi
# As in its makers' own release profile. The library still asks the CPU which back end it can run.
build_rust_worker 'lto="fat"' codegen-units=1
