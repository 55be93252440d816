# shellcheck shell=bash source=peers/fetch.sh
. "$PEERS/fetch.sh"

# fetch_jar NAME HASH FOLDER
fetch_jar() {
  step "downloading $1 $VERSION"
  mvn --batch-mode --quiet --strict-checksums org.apache.maven.plugins:maven-dependency-plugin:3.6.1:copy \
    "-Dartifact=org.bouncycastle:$1-jdk18on:$VERSION" -DoutputDirectory=. ||
    fail "Maven could not download $1-jdk18on $VERSION."
  check_sha256 "$1-jdk18on-$VERSION.jar" "$2"
  install -D -m 644 "$1-jdk18on-$VERSION.jar" "$3/$1.jar"
}

[ ! -d "${OWN:-}" ] || fail "It is a folder. Name the provider's jar, such as bcprov-jdk18on-$VERSION.jar."
use_tool javac 17
sources=("$ADAPTERS"/java/libraries/BouncyCastle.java)
if [ -z "${OWN:-}" ]; then
  use_tool mvn
  fetch_jar bcprov "${BCPROV:-}" "$PREFIX"
  # Only CMS and issuing a certificate need these two.
  fetch_jar bcutil "${BCUTIL:-}" "$PREFIX/lib"
  fetch_jar bcpkix "${BCPKIX:-}" "$PREFIX/lib"
  sources+=("$ADAPTERS"/java/libraries/{BcPkix,BcCms}.java)
  built_with purl "pkg:maven/org.bouncycastle/bcprov-jdk18on@$VERSION"
fi

jar=${OWN:-$PREFIX/bcprov.jar}
step "compiling the adapter"
javac -d "$PREFIX/classes" --release 17 -encoding UTF-8 -sourcepath "$ADAPTERS/java" -classpath "$jar:$PREFIX/lib/*" "${sources[@]}" ||
  fail "The adapter does not compile against this jar. It needs bcprov 1.79 or later."
