#!/bin/sh
# How each guarded program begins. The real one is found once this folder is off the PATH.
here=${0%[/\\]*}
rest=:$PATH:
while :; do
  case $rest in
    *":$here:"*) rest=${rest%%":$here:"*}:${rest#*":$here:"} ;;
    *) break ;;
  esac
done
rest=${rest#:}
PATH=${rest%:}

# The agent's CLI may have passed on nothing but PATH, where its run keeps this file.
[ -n "${VINCENT_RUN_DATA_DIR-}" ] || ! identity=$(command -v vincent-identity) || . "$identity"

