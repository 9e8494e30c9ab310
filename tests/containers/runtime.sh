#!/bin/sh
# Stands in for docker. A container is a directory beside this file, and `exec` runs on the host.
# A file named fail-VERB makes that verb fail with the file's text. One named slow has the next `run`
# hold its name for a while, before the container shows.
here=${0%/*}
printf '%s\n' "$(printf '%s ' "$@" | tr '\n' ' ')" >>"$here/calls"
verb=$1
shift
if [ -e "$here/fail-$verb" ]; then
  cat "$here/fail-$verb" >&2
  exit 125
fi

locate() {
  for box in "$here"/containers/*; do
    [ -d "$box" ] && { [ "${box##*/}" = "$1" ] || [ "$(cat "$box/id")" = "$1" ]; } && return
  done
  echo "Error: No such container: $1" >&2
  exit 1
}

case $verb in
version) echo 1.47 ;;
info) cat "$here/info" 2>/dev/null || echo {} ;;
image) [ -e "$here/image" ] ;;
pull) : >"$here/image" ;;
run)
  if mv "$here/slow" "$here/making" 2>/dev/null; then
    sleep 2
    rm "$here/making"
  elif [ -e "$here/making" ]; then
    echo "Error: the container name is already in use" >&2
    exit 125
  fi
  echo "$VINCENT_PROCESS_MARKER" >"$here/marker"
  box=$here/containers/$3
  mkdir -p "$here/containers" && mkdir "$box" || exit 125
  echo "id-$$" | tee "$box/id"
  echo true >"$box/running"
  while [ $# -gt 0 ]; do
    [ "$1" = --label ] && printf '"%s":"%s",' "${2%%=*}" "${2#*=}"
    shift
  done >"$box/labels"
  ;;
container)
  locate "$2"
  printf '[{"Id":"%s","State":{"Running":%s},"Config":{"Labels":{%s"":""}}}]\n' \
    "$(cat "$box/id")" "$(cat "$box/running")" "$(cat "$box/labels")"
  ;;
rm)
  locate "$3"
  rm -r "$box"
  ;;
exec)
  variables=$(mktemp)
  while :; do
    case $1 in
    --interactive | --tty) shift ;;
    --workdir) cd "$2" && shift 2 || exit 126 ;;
    --env)
      name=${2%%=*}
      value=${2#*=}
      [ "$name" = "$2" ] && value=$(printenv "$name")
      printf "export %s='%s'\n" "$name" "$(printf %s "$value" | sed "s/'/'\\\\''/g")" >>"$variables"
      shift 2
      ;;
    *) break ;;
    esac
  done
  locate "$1"
  shift
  for word; do
    shift
    case $word in /vincent-run/*) word=$box/${word#/vincent-run/} ;; esac
    set -- "$@" "$word"
  done
  exec env -i PATH="$here/bin:$PATH" INSIDE="${box##*/}" FROM_IMAGE=yes SCRATCH="$SCRATCH" \
    /bin/sh -c '. "$0"; rm "$0"; exec "$@"' "$variables" "$@"
  ;;
esac
