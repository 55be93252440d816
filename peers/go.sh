# shellcheck shell=bash
# shellcheck source=peers/fetch-go.sh
. "$PEERS/fetch-go.sh"

unset GOROOT
if [ -n "${OWN:-}" ]; then
  [ -x "$OWN/bin/go" ] || fail "It has no bin/go. Name a toolchain's folder, as \`go env GOROOT\` prints it."
  export PATH="$OWN/bin:$PATH" GOTOOLCHAIN=local
else
  use_go 1.21 # which fetches the release under test
  # The go command checks every toolchain against the checksum database, on the other platforms too.
  if [ "$(go env GOHOSTOS)-$(go env GOHOSTARCH)" = linux-amd64 ]; then
    check_module "golang.org/toolchain@v0.0.1-go$VERSION.linux-amd64" "${SUM_LINUX_AMD64:-}"
  fi
  export GOTOOLCHAIN=go$VERSION
  built_with purl "pkg:golang/stdlib@$VERSION"
fi
enter_go_adapter stdlib
build_go_worker -ldflags=-checklinkname=0 # the adapter names functions that Go does not export
