# shellcheck shell=bash
# shellcheck source=peers/fetch-go.sh
. "$PEERS/fetch-go.sh"

module=github.com/cloudflare/circl
use_go 1.25
enter_go_adapter circl
if [ -n "${OWN:-}" ]; then
  grep -qs "^module $module" "$OWN/go.mod" || fail "It is not CIRCL: it needs a go.mod for $module"
  ln -s "$OWN" ../own # the go command would take an @ in the folder's name for a version
  go mod edit -replace "$module=../own"
else
  go mod edit -require "$module@v$VERSION"
  check_module "$module@v$VERSION" "${SUM:-}"
  built_with purl "pkg:golang/$module@v$VERSION"
fi

flags=(-mod=mod)
folder=$(go list -mod=mod -m -f '{{.Dir}}' $module)
tags=
for package in sign/slhdsa kem/xwing; do
  [ -d "$folder/$package" ] || tags+=${tags:+,}no_${package#*/}
done
[ -z "$tags" ] || flags+=("-tags=$tags")
build_go_worker "${flags[@]}"
