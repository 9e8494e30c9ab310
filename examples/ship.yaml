# From a loose request to a pushed branch, with an agent that asks instead of guessing.
#
# It includes another workflow, which must exist before a task is created:
#
#   vincent workflow init checks --from checks
name: ship
description: Implement a change with your answers, check it, and push it once you approve.

# A declared field is checked when the task is created: `--field changelog=true`.
fields:
  - name: changelog
    label: Add a changelog entry
    description: Choose true if users will notice the change.
    type: boolean

defaults:
  agent: claude

steps:
  # `require` refuses an agent that cannot stop to ask. Naming the agent on the step keeps it
  # even when the task chooses another for the rest. Reply with `vincent task answer`.
  - id: implement
    type: agent
    agent: claude
    on_input: require
    prompt: |
      Implement this change, with tests.

      # {{ .Task.Title }}

      {{ .Task.Description }}

      Read the code first. If that leaves open a choice that would be costly to undo, ask with
      your question tool; a person will answer. Decide small things yourself. If no change is
      needed, make none and say why. Stay on this branch and do not push.

      End with a note for the reviewer: what changed, what was decided, and what is left.
    check: go build ./... && go test ./...

  # git's diffs leave out new files until they are staged.
  - id: stage
    type: command
    run: git add -A

  # A probe: it fails if anything differs from where the branch began. Comparing with that point,
  # not with HEAD, counts work that the agent committed itself.
  - id: changed
    type: command
    run: git diff --cached --quiet --merge-base "refs/heads/{{ .Task.BaseBranch }}"
    allow_failure: true
    max_retries: 0

  # A false condition ends the task as done, and spends nothing more.
  - id: shippable
    type: condition
    if: '{{ eq .Steps.changed.Status "failed" }}'

  # A false `if` skips only its own step. Fields are text, and an optional one may be absent,
  # which `index` reads as "".
  - id: changelog
    type: agent
    if: '{{ eq (index .Task.Fields "changelog") "true" }}'
    prompt: |
      Add one changelog entry for the change on this branch, "{{ .Task.Title }}". Its author says:

      {{ .Steps.implement.Result }}

      Tell users what is different for them, in the style of the existing entries. Start a
      CHANGELOG.md if the repository has no changelog. Change nothing else.

  # Commits whatever is left, so it passes even if an agent has committed already.
  - id: commit
    type: command
    run: git add -A && (git diff --cached --quiet || git commit -m "{{ .Task.Title }}")

  - id: checks
    type: include
    workflow: checks

  - id: review
    type: manual
    instructions: |
      Approving pushes {{ .Task.BranchName }} to origin. Commit any edits of your own first.
      Read the change with: vincent task diff {{ .Task.ID }}

      {{ .Steps.implement.Result }}

  # This acts on the outside world, so after a failure a person decides whether to try again.
  - id: publish
    type: command
    run: git push --set-upstream origin "refs/heads/{{ .Task.BranchName }}"
    max_retries: 0
