# The git on an agent's PATH. It asks vincent about whatever could change the project's repository
# or the user's settings, and then runs the real one.

# Git's own options come before the command. `own` refers to them, for eval.
own= command= n=0 is_value=
for word; do
  n=$((n + 1))
  if [ -n "$is_value" ]; then is_value=; else
    case $word in
      -C | -c | --git-dir | --work-tree | --namespace | --config-env | --attr-source) is_value=1 ;;
      -*) ;;
      *) command=$word && break ;;
    esac
  fi
  own="$own \"\${$n}\""
done

is_guarded() {
  case $command in
    '' | status | diff | log | show | grep | blame | rev-* | ls-* | cat-file | describe) return 1 ;;
    config) case " $* " in *" --global "* | *" --system "* | *" -f"* | *" --file"*) return ;; esac ;;
  esac
  shared=$(eval "git $own rev-parse --path-format=absolute --git-common-dir" 2>/dev/null) || return
  case "
${VINCENT_GUARDED_REPOS-}
" in *"
$shared
"*) return ;; esac
  return 1
}

if [ -n "${VINCENT_GIT_GUARD-}" ] && is_guarded "$@"; then
  "$here/../vincent" git-guard "$@" </dev/null
  case $? in 0) ;; 3) exit 0 ;; *) exit 1 ;; esac
fi
exec git "$@"
