#!/bin/sh
# Every program of a container or a pod. It shares no other files with the test, so its ledger is in
# the worktree, in a folder for each task.
notes=notes/$VINCENT_TASK_ID

# A first attempt is slow, so that a kill finds it at work. A later one must find it gone.
work() {
  mkdir -p "$notes"
  echo "$VINCENT_STEP_ID $VINCENT_STEP_ATTEMPT" >>"$notes/ledger"
  last=${VINCENT_STATUS_FILE:+/vincent}/last-$VINCENT_STEP_ID
  if read -r pid <"$last" && grep -q inside "/proc/$pid/cmdline"; then
    echo "$VINCENT_STEP_ID ran beside its own orphan" >>"$notes/ledger"
  fi 2>/dev/null
  echo $$ >"$last"
  if [ "$VINCENT_STEP_ATTEMPT" = 1 ]; then sleep "$1"; fi
}

# Its session is a file under HOME, as Claude Code's is.
claude() {
  session=chat$VINCENT_CHAT_ID
  read -r prompt || exit 1
  word=${prompt##*word-}
  mkdir -p "$HOME/.claude/projects/work"
  echo "word-${word%%[!0-9]*}" | tee -a "$HOME/.claude/projects/work/$session.jsonl" >>"$session"
  echo "{\"type\":\"result\",\"session_id\":\"$session\",\"result\":\"Done.\"}"
}

case $1 in
  --version) echo "2.1.358 (Claude Code)" ;;
  --help) echo "Usage: claude [options] [prompt]" ;;
  setup) if [ -d /vincent/bin ]; then cp inside /vincent/bin/claude; fi ;;
  agent) [ -n "$(cat)" ] && work 3 && echo Done. ;;
  save) work 0 && git add -A && git commit -q --allow-empty -m "$VINCENT_STEP_ID" ;;
  check) [ -d notes ] ;;
  *) claude ;;
esac
