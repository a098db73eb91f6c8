# Sourced by the launchers: exports JAVA_HOME as a JDK 25 or newer, or says how to get one and exits.

is_jdk_25() {
  [ -x "$1/bin/java" ] && [ -r "$1/release" ] || return 1
  while IFS='=' read -r key value; do
    [ "$key" = JAVA_VERSION ] || continue
    value=${value#\"}
    [ "${value%%[!0-9]*}" -ge 25 ]
    return
  done <"$1/release"
  return 1
}

find_jdk() {
  is_jdk_25 "${JAVA_HOME:-}" && return
  on_path=$(command -v java) && on_path=$(readlink -f "$on_path") || on_path=
  for JAVA_HOME in "${on_path%/bin/java}" /usr/lib/jvm/* /usr/java/* /opt/java/* /opt/*jdk* \
    "${HOME:-}"/.sdkman/candidates/java/* "${HOME:-}"/.jdks/* \
    /Library/Java/JavaVirtualMachines/*/Contents/Home /opt/homebrew/opt/openjdk*/libexec/openjdk.jdk/Contents/Home; do
    is_jdk_25 "$JAVA_HOME" && return
  done
  echo "headgate: no JDK 25 found. Install one (https://adoptium.net), and set JAVA_HOME if it is in an unusual place." >&2
  exit 1
}

find_jdk
export JAVA_HOME
