// The pod's half of sending and fetching. Its repository stands alone, at the paths of ours.
import { ROOT } from "../../process/cluster/scripts.ts";

export const GLOBAL_IGNORE = `${ROOT}/ignore`;
export const SESSIONS_PACK = `${ROOT}/sessions.pack`;
export const INCLUDED_INDEX = `${ROOT}/included`;

/** Where the agents keep their conversations, from the home. None of these holds a login. */
const SESSION_FOLDERS =
  ".claude/projects .codex/sessions .pi/agent/sessions .gemini/tmp .cursor/chats";

/** Arguments: the worktree and its git directory. */
const OPENING = `set -e
export GIT_WORK_TREE="$1" GIT_DIR="$2"
tmp=${ROOT}/tmp/$$
mkdir -p $tmp "$1" "$2"
trap 'rm -rf $tmp' EXIT
cd "$1"
shift 2
# Keeps what both sides have from a gc.
keep() { printf 'update refs/vincent/%s %s\\n' head $1 files $2 | git update-ref --stdin; }
in_sessions() (
  cd "$HOME"
  unset GIT_INDEX_FILE GIT_WORK_TREE
  export GIT_DIR=${ROOT}/sessions
  [ -d $GIT_DIR ] || git init -q --bare --template=
  GIT_WORK_TREE=$HOME git "$@"
)`;

export const ENVIRONMENT = "cat /proc/self/environ";

/**
 * More arguments: the object format, and the blob of a script. Its input is a pack with that. Prints
 * the pod's environment.
 */
export const RECEIVE = `command -v git >/dev/null || { echo "its image has no git" >&2; exit 1; }
${OPENING}
if [ ! -e "$GIT_DIR/HEAD" ]; then
  (git_dir=$GIT_DIR; unset GIT_DIR GIT_WORK_TREE
  GIT_DEFAULT_HASH=$1 git init -q --template= --separate-git-dir="$git_dir")
fi
git index-pack --stdin >/dev/null
git cat-file blob $2 >$tmp/script
put() { mkdir -p "\${3%/*}"; git cat-file blob $2 >"$3"; chmod $1 "$3"; }
. $tmp/script >/dev/null
${ENVIRONMENT}`;

/** Sessions that cannot be put back are lost ones, which an agent's run gets over. */
export const RESTORE_SESSIONS = `if [ -e ${SESSIONS_PACK} ]; then
  { read -r tree && in_sessions index-pack --stdin && in_sessions read-tree --reset -u $tree; } \\
    <${SESSIONS_PACK} >/dev/null || :
fi`;

/**
 * Git takes no file of a repository within the worktree, such as a project generator makes, until the
 * index has an entry in its folder. Submodules, worktrees and untouched clones are left as they are.
 */
const OPEN_INNER_REPOSITORIES =
  `inner() (unset GIT_DIR GIT_WORK_TREE GIT_INDEX_FILE; git -C "$path" "$@")
git -c core.quotePath=false ls-files --stage --others --exclude-standard |
  sed -n -e 's/^160000 [0-9a-f]* 0.//p' -e 's,/$,,p' | while IFS= read -r path; do
  if [ -d "$path/.git" ]; then
    [ -n "$(inner status --porcelain; inner rev-list -1 --branches --not --remotes)" ] || continue
  elif [ -e "$path/.git" ] || [ -z "$(ls -A "./$path")" ]; then continue
  fi
  git config --file .gitmodules --fixed-value --get-regexp '[.]path$' "$path" >/dev/null && continue
  git update-index --add --replace --cacheinfo 100644 $head "$path/.vincent-absent" || continue
  echo "inner $path"
done 2>/dev/null`;

/**
 * More arguments: the branch; the head, tip, files and sessions that we have; a folder to remove;
 * the base branch. Prints parts, each as its name and size on a line, and then its bytes.
 */
export const REPORT = `${OPENING}
part() { echo $1 $(wc -c <$tmp/part); cat $tmp/part; }
head=$(git rev-parse -q --verify HEAD) || head=$2
tip=$(git rev-parse -q --verify "refs/heads/$1") || tip=$3
merging=$(git rev-parse -q --verify MERGE_HEAD) || merging=-
on=0
[ "$(git symbolic-ref -q HEAD)" != "refs/heads/$1" ] || on=1
[ ! -e "$GIT_DIR/index" ] || cp -p "$GIT_DIR/index" $tmp/index
export GIT_INDEX_FILE=$tmp/index
staged=$(git write-tree 2>/dev/null) || staged=-
# Git gives up when a file vanishes under it. Exit 1 is a path that it cannot hold.
add() { git -c core.safecrlf=false add --all --ignore-errors || [ $? = 1 ]; }
add 2>/dev/null || add 2>/dev/null || add
${OPEN_INNER_REPOSITORIES} >$tmp/aside
if [ -s $tmp/aside ]; then
  add
  # Where one is staged as a link to its commit, that would land in place of its files.
  [ $staged = - ] || staged=$(export GIT_INDEX_FILE=$tmp/staged; git read-tree $staged &&
    sed 's/^inner //' $tmp/aside | git update-index --force-remove --stdin && git write-tree)
fi
git -c core.quotePath=false diff-index --cached --name-only --diff-filter=D $4 | while IFS= read -r path; do
  if [ -f "$path" ] || [ -L "$path" ]; then printf '%s\\n' "$path"; fi
done | git update-index --add --replace --stdin 2>/dev/null || :
files=$(git write-tree)
echo $head $tip $on $staged $files $merging >$tmp/part
part state
{
  git for-each-ref --no-merged=$head --format='%(objectname) %(refname)' refs/heads
  [ ! -s "$GIT_DIR/logs/refs/stash" ] || git log --walk-reflogs --format='%H stash' refs/stash --
} >$tmp/refs
aside=
while read -r id name; do
  case $name in "refs/heads/$1" | "refs/heads/$7") continue ;; esac
  echo "$id $name"
  aside="$aside $id"
done <$tmp/refs >>$tmp/aside
[ ! -s $tmp/aside ] || { mv $tmp/aside $tmp/part; part aside; }
printf '%s\\n' $head $tip $staged $files $merging $aside ^$2 ^$3 ^$4 | grep -vx -e - |
  git pack-objects -q --revs --stdout >$tmp/part
part pack
[ "$head $files" = "$2 $4" ] || keep $head $files

if [ -e ${INCLUDED_INDEX} ]; then
  export GIT_INDEX_FILE=${INCLUDED_INDEX}
  git update-index -q --refresh >/dev/null || :
  git -c core.quotePath=false diff-files --name-only --diff-filter=M | while IFS= read -r path; do
    if { printf '%s\\n' "$path"; cat <"$path"; } >$tmp/part; then part file; fi
  done
fi

has_sessions=
for folder in ${SESSION_FOLDERS}; do
  if [ -d "$HOME/$folder" ] && in_sessions add --force --all $folder; then has_sessions=1; fi
done 2>/dev/null
if [ -n "$has_sessions" ] && tree=$(in_sessions write-tree) && [ $tree != $5 ]; then
  { echo $tree; echo $tree | in_sessions pack-objects -q --revs --stdout; } >$tmp/part
  part sessions
fi
[ -z "$6" ] || rm -rf "$6" 2>/dev/null || :`;
