name: adhoc
description: One agent does the task, unattended.

defaults:
  agent: claude

steps:
  - id: run
    type: agent
    session: continue
    max_retries: 0
    project_check: true
    prompt: |
      # {{ .Task.Title }}
      {{- with .Task.Description }}

      {{ . }}
      {{- end }}

      ---

      Do the task above. This directory is a git worktree made for it, on the branch
      {{ .Task.BranchName }}. Stay on that branch, and push nothing unless the task asks you to.

      You are running unattended. Where the task leaves a choice open, take the most reasonable
      one and go on. Follow the repository's conventions, run the checks that bear on your change,
      and commit your work.

      Each time you move to a new stage, say so in a few words, for example:

          vincent status "writing the parser's tests"

      If that command fails, carry on without it.

      Your final message may be all that anyone reads, so make it complete: what you changed and
      why, what you assumed, how you checked it, and anything that is unfinished or still failing.
