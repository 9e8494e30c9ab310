// What runs inside a pod, in POSIX sh. Each program has a folder under RUNS that holds its input,
// its output and at last its exit, so that it needs no connection to us.
import { MINUTE_MS } from "../../base/duration.ts";
import { shellWord } from "../../base/text.ts";
import { MARKER_VARIABLE } from "../marker.ts";

export const ROOT = "/vincent";
export const HOME = `${ROOT}/home`;
export const RUNS = `${ROOT}/runs`;
export const BIN = `${ROOT}/bin`;
const LIB = `${ROOT}/lib`;

/**
 * As process 1. `wait` also reaps orphans, and without the trap a deletion would wait for KILL. It
 * gives up on a daemon that has gone, but never while a run's folder awaits one.
 */
export const idle = (abandonedMs: number) =>
  `trap exit TERM INT; quiet=0
while [ $quiet -lt ${Math.ceil(abandonedMs / MINUTE_MS)} ]; do
  sleep 60 & wait $!
  quiet=$((quiet + 1))
  if rm ${ROOT}/used 2>/dev/null || [ -n "$(ls ${RUNS} 2>/dev/null)" ]; then quiet=0; fi
done`;

/**
 * `end SIGNAL SECONDS` ends the group of `$pid`, if that is set, and all that carries `$marker`.
 * With -F, busybox's grep would read no further than the first variable.
 */
export const END = `signal() {
  found=1
  if [ -n "$pid" ] && kill "-$1" "-$pid"; then found=0; fi
  for file in $(grep -ls "${MARKER_VARIABLE}=$marker" /proc/[0-9]*/environ); do
    stray=\${file#/proc/}
    stray=\${stray%/environ}
    read -r stat <"/proc/$stray/stat" || continue
    set -- "$1" \${stat##*) }
    if [ "$4" != "$pid" ] && kill "-$1" "$stray"; then found=0; fi
  done
  return $found
} 2>/dev/null
end() {
  signal "$1"
  left=$(($2 * 10))
  while [ $left -gt -50 ] && signal 0; do
    [ $left -gt 0 ] || signal KILL
    left=$((left - 1))
    sleep 0.1
  done
}`;

/** Arguments: `ended` or `timeout`, and the seconds from TERM to KILL. In a run's folder. */
const STOP = `${END}
echo "$1 $2" >stop
read -r marker <marker
read -r pid <pid
end TERM "$2"`;

/**
 * In a run's folder. The output goes through pipes, since `>/dev/stderr` would empty a file, and
 * whatever the program leaves running may hold those open.
 */
const SUPERVISE = `${END}
echo $$ >supervisor
kill -9 $PPID
mkfifo in.pipe out.pipe err.pipe
cat <out.pipe >>out & copiers=$!
cat <err.pipe >>err & copiers="$copiers $!"
{
  n=0
  until [ -e eof.$n ]; do
    if [ -e in.$n ]; then cat in.$n || exit; n=$((n + 1)); else read -r _ <&3; fi
  done
} 3<>bell >in.pipe & helpers=$!
{
  until read -r due <due && [ "$(date +%s)" -ge "$due" ]; do sleep 1; done
  exec sh ${LIB}/stop timeout 5
} & helpers="$helpers $!"
(exec $(command -v setsid) sh program <in.pipe >out.pipe 2>err.pipe)
code=$?
if read -r why grace <stop; then
  read -r marker <marker
  read -r pid <pid
  end 0 "$grace"
  code=$why
fi
kill $helpers
finish() {
  echo "$code $(wc -c <out) $(wc -c <err)" >exit.$1 && ln exit.$1 exit
  read -r follower <follower && kill -WINCH "$follower"
}
{ sleep 1; finish late; } & late=$!
wait $copiers
finish whole
kill $late`;

/** Arguments: how much of each stream has been read. Prints the frames that `frames.ts` reads. */
const FOLLOW = `echo $$ >follower
exec 4<out 5<err 6<status 2>/dev/null
dd bs=1 skip=$1 count=0 <&4; dd bs=1 skip=$2 count=0 <&5; dd bs=1 skip=$3 count=0 <&6
pass() {
  [ -s $1 ] && dd bs=262144 count=1 <&$2 >chunk.$$ && [ -s chunk.$$ ] || return 0
  echo $1 $(wc -c <chunk.$$) && cat chunk.$$ || exit
  quiet=-1
}
trap : WINCH
read -r supervisor <supervisor
quiet=0 ending=
while read -r follower <follower && [ "$follower" = $$ ]; do
  told=$ending
  kill -0 "$supervisor" || [ -e exit ] || ending="137 $(wc -c <out) $(wc -c <err)"
  [ ! -e exit ] || read -r ending <exit
  pass status 6; pass out 4; pass err 5
  [ -n "$told" ] || [ -z "$ending" ] || echo exit $ending
  if [ $quiet -ge 0 ]; then
    [ -z "$ending" ] || exit
    [ $((quiet % 10)) != 0 ] || echo beat
    pause=0.5
    [ $quiet -ge 5 ] || pause=0.05
    [ -e exit ] || { sleep $pause >/dev/null & wait $!; }
  fi
  quiet=$((quiet + 1))
done`;

/** The pod cannot reach the daemon, so a status goes out with the run's output. */
const VINCENT = `#!/bin/sh
if [ "$1" != status ] || [ $# -lt 2 ] || [ -z "$VINCENT_STATUS_FILE" ]; then
  echo 'vincent: in a pod there is only: vincent status "MESSAGE"' >&2
  exit 2
fi
shift
case $1 in -- | --json) shift ;; esac
printf '%s\\n' "$(printf %s "$1" | tr '\\n' ' ')" >>"$VINCENT_STATUS_FILE"`;

/** `printf` is built into the shell, so the text is on no command line. */
export function writing(path: string, text: string): string {
  return `printf %s ${shellWord(text.replaceAll("\0", ""))} >${path}`;
}

export const INSTALL = [
  `mkdir -p ${LIB} ${BIN} ${RUNS} "$HOME"`,
  writing(`${LIB}/stop`, STOP),
  writing(`${LIB}/supervise`, SUPERVISE),
  writing(`${LIB}/follow`, FOLLOW),
  writing(`${BIN}/vincent`, VINCENT),
  `chmod +x ${BIN}/vincent`,
].join("\n");

/** Ends every program that has not exited, and forgets them all. */
export const END_ALL = `for run in ${RUNS}/*/; do
  (cd "$run" && [ ! -e exit ] && sh ${LIB}/stop ended 2) 2>/dev/null &
done
wait
rm -rf ${RUNS}/*`;

/** The lines that a connection sends to the shell in a run's folder. Each can be sent again. */
export const COMMANDS = {
  /**
   * A program that is started with `&` ignores SIGINT, as do all its children. So the supervisor
   * starts in the foreground, and frees the connection by killing its own parent.
   */
  start: (program: string, marker: string) =>
    `if mkdir started; then ${writing("program", program)}; ${writing("marker", `${marker}\n`)}
: >out; : >err; : >status; mkfifo bell
sh -c '$(command -v setsid) sh ${LIB}/supervise; :' </dev/null >/dev/null; fi 2>/dev/null`,
  follow: (offsets: number[]) => `sh ${LIB}/follow ${offsets.join(" ")} </dev/null &`,
  input: (n: number, text: string) =>
    `[ -e in.${n} ] || { ${writing("part.$$", text)} && mv part.$$ in.${n}; }; echo 1<>bell`,
  endInput: (n: number) => `: >eof.${n}; echo 1<>bell`,
  /** `id` keeps a repeat from giving the time anew. */
  limit: (id: number, seconds: number) =>
    `if mkdir limit.${id} 2>/dev/null; then ${
      seconds === Infinity ? "rm -f due" : `echo $(($(date +%s) + ${seconds})) >due`
    }; fi`,
  stop: (seconds: number) => `sh ${LIB}/stop ended ${seconds} </dev/null >/dev/null 2>&1 &`,
};
