# Sourced by both launchers, which set launcher, lib and aot_dir: picks the JVM's flags and starts it.

java=$JAVA_HOME/bin/java
aot_dir=${HEADGATE_AOT_DIR:-$aot_dir}
user_flags="${JAVA_OPTS:-} ${JAVA_TOOL_OPTIONS:-} ${JDK_JAVA_OPTIONS:-} ${_JAVA_OPTIONS:-}"

# The fleet's one Redis connection gains nothing from native transports, which load slowly and warn of each other.
redis_flags="-Dio.lettuce.core.epoll=false -Dio.lettuce.core.iouring=false -Dio.lettuce.core.jfr=false"

# Pools look names up themselves. The program turns the JVM's cache off too, but an agent's lookup comes before that.
dns_flags="-Dsun.net.inetaddr.ttl=0"

# A cache is only used with the flags that it was made with.
# Cached adapters are machine code for the CPU that made them, and JDK 25 runs them unchecked on any other.
# The JVM's own warnings go to standard error, and a cache that it cannot use is passed over in silence.
common_flags="-XX:+UnlockDiagnosticVMOptions -XX:-AOTAdapterCaching
  -XX:+UseCompactObjectHeaders --enable-native-access=ALL-UNNAMED --sun-misc-unsafe-memory-access=allow
  -Xlog:disable -Xlog:all=warning,aot*=off,cds*=off:stderr -Dstdout.encoding=UTF-8 -Dstderr.encoding=UTF-8"

# In the C locale the JVM cannot open a path that is not ASCII.
case ${LC_ALL:-${LC_CTYPE:-${LANG:-C}}} in C | POSIX) export LC_ALL=C.UTF-8 ;; esac

# In the order of their names, since a cache needs the same order each time, and a folder's own order can change.
list_jars() {
  CLASSPATH=
  for jar in "$lib"/*.jar; do
    CLASSPATH=${CLASSPATH:+$CLASSPATH:}$jar
    case $jar in "$lib"/cli-*) version=${jar#"$lib"/cli-} ;; esac
  done
  export CLASSPATH
}

# Sets cache_stem, which changes with the flags, the JDK and the jars. Its first part tells installations apart.
# A library's name holds its version; our own jars change under one name, so their bytes count.
name_caches() {
  place=$(echo "$lib" | cksum)
  state=$({ echo "$common_flags $JAVA_HOME $CLASSPATH" && cat "$JAVA_HOME/release" "$lib"/*-"$version"; } | cksum)
  cache_stem=$aot_dir/${place%% *}-${state%% *}
}

is_current() {
  [ -e "$1" ] || return 1
  for jar in "$lib"/*.jar; do
    [ ! "$jar" -nt "$1" ] || return 1
  done
}

# Takes the pid to end with (0 for none), then the engines.
train() (
  unset JAVA_TOOL_OPTIONS JDK_JAVA_OPTIONS _JAVA_OPTIONS
  exec ${gently:-} "$java" -XX:+UseSerialGC -XX:TieredStopAtLevel=1 -Xmx32m \
    headgate.cli.AotCaches "$cache_stem" "$common_flags" "$@" </dev/null
)

make_caches() {
  [ "${HEADGATE_AOT:-}" != off ] || return 0
  list_jars
  name_caches
  engines=
  for engine in loom reactive; do
    [ -s "$cache_stem-$engine.aot" ] && is_current "$cache_stem-$engine.aot" || engines="$engines $engine"
  done
  [ -n "$engines" ] || return 0
  echo "headgate: recording a short run of each engine, so that later starts are quick" >&2
  train 0 $engines >&2
}

# A wrong guess only costs a slower start: the program reads the engine for itself.
guess_engine() {
  engine=loom file=headgate.yaml previous=
  [ "${1:-}" = run ] || file=
  for word; do
    case $previous=$word in
      --engine=[Rr]* | *=--engine=[Rr]*) engine=reactive && return ;;
      --engine=* | *=--engine=* | *=--to | *=--to=*) file= ;;
      --listen=* | --admin=* | =* | *=-*) ;;
      *) file=${file:+$word} ;;
    esac
    previous=$word
  done
  if [ -f "$file" ] && grep -Eiqs "^[^#]*engine[\"']?:[^,#]*reactive" -- "$file"; then engine=reactive; fi
}

# Sets cache to the file to start from. Where a gateway has none, one is made beside it for the next start.
find_cache() {
  [ "${HEADGATE_AOT:-}" != off ] || return 0
  case $user_flags in *-Xshare* | *Shared[AC]* | *ArchiveClasses* | *-XX:AOT*) return ;; esac
  guess_engine "$@"
  name_caches
  if is_current "$cache_stem-$engine.aot"; then
    # An empty one marks a training run that failed.
    [ ! -s "$cache_stem-$engine.aot" ] || cache=$cache_stem-$engine.aot
  elif [ "${1:-}" = run ] && [ $$ != 1 ]; then
    (gently="nice -n 19" && train $$ "$engine" &) >/dev/null 2>&1
  fi
}

# On one or two CPUs the serial collector costs least. On more, its pauses would leave all but one idle.
has_many_cpus() {
  case $user_flags in
    *ActiveProcessorCount=[12]\ * | *ActiveProcessorCount=[12]) return 1 ;;
    *ActiveProcessorCount=[0-9]*) return 0 ;;
  esac
  cpus=$(OMP_NUM_THREADS= OMP_THREAD_LIMIT= nproc 2>/dev/null || getconf _NPROCESSORS_ONLN 2>/dev/null) || return 1
  [ "$cpus" -gt 2 ]
}

launch() {
  cache= flags= collector=-XX:+UseSerialGC
  list_jars
  case "${1:-} $#" in
    "aot 1") make_caches && exit || exit 1 ;;
    perf\ *) ;;
    run\ * | demo\ *)
      find_cache "$@"
      flags=-XX:+ExitOnOutOfMemoryError
      # A heap that starts small and grows with need. Left alone, it would start at a 64th of the machine.
      case $user_flags in
        *-Xm[nsx]* | *HeapSize* | *NewSize* | *RAM*) ;;
        *) flags="$flags -Xms64m -XX:NewSize=32m -XX:MaxRAMPercentage=50" ;;
      esac
      export MALLOC_ARENA_MAX="${MALLOC_ARENA_MAX:-2}"
      ;;
    *)
      find_cache "$@"
      flags=-XX:TieredStopAtLevel=1
      ;;
  esac
  # With none named the JVM takes G1, unless a container leaves it one CPU or under 1792 MiB.
  case ${1:-} in run | demo | perf) ! has_many_cpus || collector= ;; esac
  # The JVM refuses to start with two collectors.
  case $user_flags in
    *+UseSerialGC* | *+UseParallelGC* | *+UseG1GC* | *+UseZGC* | *+UseShenandoahGC* | *+UseEpsilonGC*) collector= ;;
  esac
  set -f
  exec "$java" $common_flags $redis_flags $dns_flags $flags $collector ${cache:+"-XX:AOTCache=$cache"} "-Dheadgate.launcher=$launcher" ${JAVA_OPTS:-} \
    headgate.cli.Main "$@"
}
