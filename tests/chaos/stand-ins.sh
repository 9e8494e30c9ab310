# Sourced by every step, the agent, the daemon's git and its hooks. It forks as little as it can.

# Kills the daemon from here, if an ambush is set for phase $1 and has let enough moments pass.
# With $2, only a daemon of that pid.
ambush() {
  { read -r phase victim victim_born patience <"$SCRATCH/ambush"; } 2>/dev/null || return 0
  [ "$phase" = "$1" ] && [ "$victim" = "${2:-$victim}" ] || return 0
  echo >>"$SCRATCH/moments"
  while read -r _; do patience=$((patience - 1)); done <"$SCRATCH/moments"
  # An earlier ambush may have killed it, and its pid be another's by now.
  [ "$patience" -lt 0 ] && inspect "$victim" && [ "$born" = "$victim_born" ] || return 0
  echo "$phase" >"$SCRATCH/sprung" && kill -9 "$victim"
  return 0
}

# Sets $parent and $born, if process $1 is alive.
inspect() {
  { read -r stat <"/proc/$1/stat"; } 2>/dev/null || return
  set -- ${stat##*) }
  parent=$2 born=${20}
  [ "$1" != Z ]
}

orphaned() { inspect $$ && [ "$parent" != "$PPID" ]; }

# Waits to be ended. Only recovery ends an orphan, so its signal tells that recovery is under way.
hang() {
  trap 'orphaned && ambush recovery; exit 143' TERM
  sleep 3600 &
  wait
  exit 1
}

# Puts this execution, in iteration $1, on the ledger; and notes if the last one is still alive.
begin() {
  name="$VINCENT_TASK_ID $VINCENT_STEP_ID"
  echo "$name ${1:-0} $VINCENT_STEP_ATTEMPT" >>"$SCRATCH/ledger"
  if { read -r last since <"$SCRATCH/last/$name"; } 2>/dev/null; then
    inspect "$last" && [ "$born" = "$since" ] && echo "$name" >>"$SCRATCH/overlaps"
  fi
  inspect $$ && echo "$$ $born" >"$SCRATCH/last/$name"
}

# Takes a moment. If the daemon dies in it, half of all steps hang and the rest finish unheard.
toil() {
  sleep 0.02
  if orphaned && [ $(($$ % 2)) = 0 ]; then hang; fi
}

# Leaves a background child, one in a session of its own and one whose parent has exited.
litter() {
  sleep 3600 &
  setsid sleep 3600 &
  (setsid sleep 3600 &)
} >/dev/null 2>&1

# Commits whatever is there; like every step here, it may safely run twice.
save() {
  set -- "$REAL_GIT" -c core.hooksPath=/dev/null -c maintenance.auto=false
  "$@" add -A && "$@" commit -q --allow-empty -m "$VINCENT_STEP_ID"
}

# The prompt is a verb and a file. A draft is put right only after hearing of a failure.
agent() {
  # The daemon may die between starting the agent and prompting it.
  read -r verb file iteration
  [ -n "$file" ] || exit 1
  case $VINCENT_STEP_ID in
    __resolve) verb=resolve file=roll iteration= ;;
    __repair) verb=write file=fixed iteration= ;;
  esac
  heard=draft notes=
  while read -r line; do
    case $line in
      "reason: check_failed") heard=final ;;
      "comment: "*) verb=write file=${line#comment: } iteration= ;;
      /*brief.txt) brief=$line ;;
      note-*) notes="$notes $line" ;;
    esac
  done
  begin "$iteration"
  case $verb in
    listen | Act) echo "$VINCENT_TASK_ID$notes" >>"$SCRATCH/told" && toil && touch listened $notes ;;
    write) toil && echo "$file" >"$file" ;;
    read) toil && cat "$brief" >"$file" ;;
    draft) toil && echo "$heard" >"$file" ;;
    resolve) sides=$(grep -v '^[<=>]' "$file" | sort -u) && : >"$file" && toil && echo "$sides" >"$file" ;;
  esac && echo "Done."
}

# Speaks Claude Code's protocol. Each process pays a dollar and 100 tokens, on a line of its session's
# file, and reports the session's totals. In a chat it notes the word that it is sent.
claude() {
  case $1 in
    --version) exec echo "2.1.358 (Claude Code)" ;;
    --help) exec echo "Usage: claude [options] [prompt]" ;;
  esac
  inspect $$ && session=$$-$born
  while [ $# -gt 0 ]; do [ "$1" = --resume ] && session=$2; shift; done
  read -r prompt || exit 1
  [ -n "$VINCENT_CHAT_ID" ] || begin
  echo paid >>"$SCRATCH/paid/$session"
  paid=0
  while read -r _; do paid=$((paid + 1)); done <"$SCRATCH/paid/$session"
  emit system '"subtype":"init"'
  emit assistant '"message":{"id":"m","content":[],"usage":{"input_tokens":100,"output_tokens":0}}'
  if [ -n "$VINCENT_CHAT_ID" ]; then
    word=${prompt##*word-}
    echo "word-${word%%[!0-9]*}" >>"$SCRATCH/heard/$VINCENT_CHAT_ID"
    toil && echo talked >"chat$VINCENT_CHAT_ID"
  elif [ "$VINCENT_STEP_ID" = ask ]; then
    inquire "q$$-$born"
  else
    toil
  fi
  emit result "\"result\":\"Done.\",\"total_cost_usd\":$paid,\"modelUsage\":{\"m\":{\"inputTokens\":${paid}00}}"
}

cursor() {
  case $1 in
    --version) exec echo 2026.01.01-abcdef0 ;;
    status) exec echo "Logged in" ;;
    models) exit ;;
  esac
  [ -n "$(cat)" ] || exit 1
  begin
  toil && grep -q vincent .cursor/mcp.json && echo wired >wired && emit result '"result":"Done."'
}

# The project's setup or teardown.
furnish() {
  echo "$1 $PWD" >>"$SCRATCH/furnished"
  toil
}

notify() {
  read -r line && echo "$line" >>"$SCRATCH/notified"
}

emit() { echo "{\"type\":\"$1\",\"session_id\":\"$session\",$2}"; }

inquire() {
  set -- "$1" '"subtype":"can_use_tool","tool_name":"AskUserQuestion"'
  emit control_request "\"request_id\":\"r\",\"request\":{$2,\"input\":{\"questions\":[{\"question\":\"$1\"}]}}"
  read -r reply || hang
  case $reply in
    *"\"re-$1\""*) toil && echo "re-$1" >answer ;;
    *) exit 1 ;;
  esac
}

# A trigger's source. It prints the event at its cursor again, as a feed with an overlap would.
feed() {
  read -r newest <"$SCRATCH/feed"
  event=${VINCENT_TRIGGER_CURSOR:-0}
  while [ "$event" -le "$newest" ]; do
    echo "{\"id\":\"event-$event\"}"
    event=$((event + 1))
  done
  echo "{\"cursor\":\"$newest\"}"
}

# Stands on the daemon's PATH, and tells the hooks which phase their git belongs to.
watched_git() {
  case " $* " in
    *" read-tree -m "* | *" vincent: land "*) CHAOS_PHASE=land ;;
    *" update-ref "* | *" branch --delete "*) CHAOS_PHASE=ref ;;
    *" worktree "* | *" branch "*) CHAOS_PHASE=worktree ;;
    *" merge "* | *" add "* | *" commit "* | *" reset "* | *" read-tree "*) CHAOS_PHASE=merge ;;
    *) exec "$REAL_GIT" "$@" ;;
  esac
  export CHAOS_PHASE CHAOS_DAEMON="$PPID"
  hook
  exec "$REAL_GIT" "$@"
}

# Stands in front of podman or kubectl, whose path is $1. The kill leaves that at work.
watched_runtime() {
  ambush place
  exec "$@"
}

hook() { ambush "$CHAOS_PHASE" "$CHAOS_DAEMON"; }
