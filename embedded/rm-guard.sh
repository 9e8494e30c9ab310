# The rm on an agent's PATH. A sandbox has to leave the repository writable, so this keeps it whole.

# Whether folder $1 is the repository $2, a part that it cannot lose, or a folder around it.
holds() {
  for part in objects objects/pack refs refs/heads logs worktrees modules; do
    [ "$1" -ef "$2/$part" ] && return
  done
  around=$2
  until [ "$1" -ef "$around/" ]; do
    case $around in */*) around=${around%/*} ;; *) return 1 ;; esac
  done
}

set -f
IFS='
'
for word; do
  [ -d "$word" ] && [ ! -L "$word" ] || continue
  for repository in ${VINCENT_GUARDED_REPOS-}; do
    holds "$word" "$repository" || continue
    printf '%s\n' "vincent refused rm: removing $word would destroy the user's repository, $repository. Nothing was removed." >&2
    exit 1
  done
done
exec rm "$@"
