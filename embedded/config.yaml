## vincent's settings. Every key below shows its default. To change one, remove the "# "
## before it (and before the key it sits under), or run `vincent config set KEY VALUE`.
## A saved change applies at once; a file with a mistake is ignored, and the log says why.
## Durations look like 90s, 15m or 1h30m.

## The API's address, loopback only. Port 0 takes any free port. Needs a restart.
# listen: 127.0.0.1:0

## How many tasks run at once.
# max_parallel_tasks: 3

## Spending caps in US dollars, for one task or subagent, for a task with all its lanes, and
## for everything in one day. 0 is no cap.
# max_task_cost_usd: 0
# max_tree_cost_usd: 0
# max_daily_cost_usd: 0
## The tokens of one task or subagent, which also stops an agent that reports no dollars.
# max_task_tokens: 0

## Limits for steps that set none. idle_timeout ends an agent that has gone silent; 0 is off.
# defaults:
#   agent_timeout: 60m
#   command_timeout: 15m
#   input_timeout: 24h
#   idle_timeout: 0

## When an agent's quota runs out, wait and go on (always), wait only if the agent said
## when the quota resets (reported_only), or block the task (never).
# usage_limit_auto_continue: always
## How long to wait when the agent did not say.
# usage_limit_recheck_interval: 15m
## The agents that take over, in order, when one is out of quota or unavailable.
# fallback: []

## How branches are named, such as 'wip/{{ .ID }}-{{ .Slug }}'. Empty gives vincent/ID-SLUG.
# branch_template: ""
## Fetch the base branch before starting from it.
# fetch_base_branch: true
## An absolute path under which new worktrees go. Empty gives the data directory or, on macOS,
## ~/.local/share, which has no space in it. Those that exist stay where they are.
# worktree_dir: ""
## Archiving deletes a branch that has no commits of its own and, if you wish, its upstream.
# delete_empty_branch_on_archive: true
# delete_remote_branch_on_archive: false
## Archive a task this long after it has landed, such as 72h, if its worktree is clean. 0 is never.
# archive_landed_after: 0s

## Where the agent CLIs are. An empty path searches PATH. Any other name adds an agent:
##   my-agent: {command: [my-agent, --acp], protocol: acp}
##   my-script: {command: [/path/to/script], protocol: text}
# agents:
#   claude:
#     path: ""
#   codex:
#     path: ""
#   cursor:
#     path: ""
#   pi:
#     path: ""
#   gemini:
#     path: ""
#   opencode:
#     path: ""
#   copilot:
#     path: ""
#   qwen:
#     path: ""

## What steps see of the caller's and the daemon's environment: inherit (all, none or a list
## of names), less unset, plus set.
# environment:
#   inherit: all
#   unset: []
#   set: {}

## How long transcripts are kept (0 is forever), and the size of one attempt's (0 is no limit).
# transcript_retention_days: 90
# transcript_max_bytes: 512MB

## A backup every interval (0 is off; at least 1h). The newest `keep` stay (0 is all) in `dir`,
## which by default is backups/ in the data directory.
# backup:
#   interval: 0
#   keep: 7
#   dir: ""

## One of debug, info, warn and error.
# log_level: info
## Record each agent's full command line in its transcript.
# debug: false

## Have the daemon look for a newer release. It installs nothing; `vincent update` does.
# update:
#   check: false
#   poll_interval: 24h

## A program to run when a task enters one of these states, such as [blocked, awaiting_gate, done].
## It gets one line of JSON on its standard input.
# notify:
#   on: []
#   command: []

## Bounds on a workflow's control flow.
# parallel:
#   max_parallel: 4
# fan_out:
#   max_depth: 3
#   max_tasks: 64
# loop:
#   max_iterations: 10
# include:
#   max_depth: 5

## auto keeps agents from your checkouts and vincent's own files, wherever bubblewrap works.
## strict lets them write to little but their worktree, and hides your credentials. off does neither.
## A path is absolute, or starts with ~/.
# sandbox:
#   mode: auto
#   writable: []
#   hidden: []

## With an image, each task's processes run in a container of its own, never on the host.
## The image needs /bin/sh, git and the agent CLIs. A mount is /host:/container[:ro].
# container:
#   image: ""
#   runtime: docker
#   mount_agent_config: true
#   network: true
#   extra_mounts: []

## For container.runtime: kubernetes, which runs each task in a pod. The context must be named.
# kubernetes:
#   context: ""
#   namespace: ""
#   pod_template: ""
#   max_parallel: 20
#   idle_timeout: 10m

## Issues and pull requests, through gh or GITHUB_TOKEN. An interval of 0 stops the polling only.
# github:
#   enabled: true
#   poll_interval: 5m

## No trigger runs while this is off, whatever its own file says.
# triggers:
#   enabled: false

## The keys from here on are checked and stored, but nothing in this version acts on them.
# max_parallel_chats: 3
# delegation:
#   max_parallel: 4
#   max_open: 16
#   max_auto_turns: 20
# mcp:
#   wire_steps: true
#   max_depth: 3
#   max_tasks: 32
# tui:
#   board:
#     group_by: [project, workflow]
#   hyperlinks: false
#   keys: {}
