#!/usr/bin/env bash
# Checks the format and lint of the Java. With --fix, formats it first.
set -euo pipefail
cd "$(dirname "$0")/../.."

# The newest formatter and linter that run on Java 17, and a Bouncy Castle to compile against.
pins=(com.google.googlejavaformat:google-java-format:1.28.0 com.puppycrawl.tools:checkstyle:10.26.1
  org.bouncycastle:bcpkix-jdk18on:1.83)
tools=${XDG_CACHE_HOME:-$HOME/.cache}/pqtrial-lint/java-$(sha256sum <<<"${pins[*]}" | cut -c 1-12)
if [ ! -e "$tools/ready" ]; then
  mkdir -p "$tools"
  {
    echo '<project><modelVersion>4.0.0</modelVersion><groupId>pqtrial</groupId>'
    echo '<artifactId>lint</artifactId><version>1</version><dependencies>'
    for pin in "${pins[@]}"; do
      IFS=: read -r group artifact version <<<"$pin"
      echo "<dependency><groupId>$group</groupId><artifactId>$artifact</artifactId><version>$version</version></dependency>"
    done
    echo '</dependencies></project>'
  } >"$tools/pom.xml"
  mvn --batch-mode --quiet --strict-checksums --file "$tools/pom.xml" -DoutputDirectory=jars \
    org.apache.maven.plugins:maven-dependency-plugin:3.6.1:copy-dependencies
  touch "$tools/ready"
fi

mapfile -t files < <(find adapters examples peers -name '*.java')
java=(java -XX:TieredStopAtLevel=1 -XX:+UseSerialGC -classpath "$tools/jars/*")
mode=(--dry-run --set-exit-if-changed)
[ "${1:-}" != --fix ] || mode=(--replace)
"${java[@]}" --add-exports=jdk.compiler/com.sun.tools.javac.{api,code,file,main,parser,tree,util}=ALL-UNNAMED \
  com.google.googlejavaformat.java.Main "${mode[@]}" "${files[@]}"
"${java[@]}" -Dorg.checkstyle.google.severity=error com.puppycrawl.tools.checkstyle.Main -c /google_checks.xml "${files[@]}"
# Jdk.java needs a JDK of 24, and is compiled when that peer is installed.
javac -d "$tools/classes" --release 17 -Xlint:all,-path -Werror -proc:none -classpath "$tools/jars/*" \
  -sourcepath adapters/java adapters/java/libraries/{BouncyCastle,BcPkix,BcCms}.java
