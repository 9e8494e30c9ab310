// What runs inside a container. An image promises little more than a POSIX shell, and values come
// as arguments, never as shell text.

/** A tmpfs for pid files and staged files. */
export const RUN_DIRECTORY = "/vincent-run";

/** How a container reaches the host. */
export const HOST_NAME = "host.docker.internal";

/** Done inside, since the image or the runtime may name a proxy that the daemon knows nothing of. */
const BYPASS_PROXY =
  `case "$http_proxy$HTTP_PROXY$https_proxy$HTTPS_PROXY$all_proxy$ALL_PROXY" in ?*)
  no_proxy=\${no_proxy:-$NO_PROXY}
  case $no_proxy in "*" | *${HOST_NAME}*) ;; *) no_proxy=\${no_proxy:+$no_proxy,}${HOST_NAME} ;; esac
  export no_proxy NO_PROXY="$no_proxy"
esac`;

/** Prints when process $1 started, which tells it from a later holder of its pid. */
const BORN = `born() {
  read -r stat <"/proc/$1/stat" && set -- \${stat##*) } && echo "\${20}"
} 2>/dev/null`;

/** As process 1. `wait` also reaps orphans, and without the trap a removal would wait for KILL. */
export const IDLE = "trap exit TERM INT; while :; do sleep 3600 & wait; done";

/**
 * Arguments: pid file, stop file, names to unset, then the program. A stop can overtake the start;
 * each side writes its file before it reads the other's, so one of them notices. Under crun the
 * program would lead no group, and a child that cleared its environment could not be found.
 */
export const START = `${BORN}
echo "$$ $(born $$)" >"$1" || exit 126; [ -e "$2" ] && exit 143
[ -z "$3" ] || unset $3
${BYPASS_PROXY}
shift 3
if ! kill -0 -$$ 2>/dev/null && command -v setsid >/dev/null; then exec setsid "$@"; fi
exec "$@"`;

/**
 * Arguments: pid file, stop file, signal, `NAME=marker`. Signals the program, its group, whatever
 * carries the marker and all their descendants, and returns once they are gone. The stop file keeps
 * each `PID:START` found, since a parent's death erases the link that proved its children.
 */
export const STOP = `${BORN}
: >>"$2"
read -r pid since <"$1"
list=$2 marker=$4
holds() { case " $1 " in *" $2 "*) ;; *) return 1 ;; esac; }
send() {
  signal=$1 found=1
  if now=$(born "$pid") && [ "$now" != "$since" ]; then pid=; fi
  read -r known <"$list"
  marked=$(echo $(grep -ls "$marker" /proc/[0-9]*/environ))
  members= strays= grew=1
  while [ -n "$grew" ]; do
    grew=
    for file in /proc/[0-9]*/stat; do
      read -r stat <"$file" || continue
      id=\${stat%% *}
      set -- \${stat##*) }
      if [ "$1" = Z ] || holds "$members" "$id"; then continue; fi
      if ! holds "$known" "$id:\${20}"; then
        [ "$id" = "$pid" ] || [ "$3" = "$pid" ] || holds "$members" "$2" ||
          holds "$marked" "/proc/$id/environ" || continue
        known="$known $id:\${20}"
      fi
      members="$members $id" grew=1
      [ "$3" = "$pid" ] || strays="$strays $id"
    done
  done
  echo "$known" >"$list"
  [ -n "$members" ] || return 1
  for id in \${pid:+-$pid} $strays; do kill "-$signal" "$id" && found=0; done
  return $found
} 2>/dev/null
send "$3"
# A KILL is repeated, for whatever was forked meanwhile.
[ "$3" = KILL ] && again=KILL || again=0
while send $again; do sleep 0.1 || sleep 1; done
exit 0`;

/** The best shell that the image has, for a person. */
export const PERSONS_SHELL = 'exec "$(command -v "${SHELL:-bash}" || echo /bin/sh)"';

/** Argument: the file to fill from stdin. */
export const WRITE = 'umask 077; cat >"$1"';

/** Argument: a program. Not finding it is no failure, to tell that from the runtime's own. */
export const LOOK_UP = 'command -v "$1" || :';
