# Checks written once for other workflows to share. A step such as
#
#   - { id: checks, type: include, workflow: checks }
#
# is replaced by the steps below when a task is created. They keep their ids, hence the prefix:
# an id that the including workflow also uses would be refused.
#
# `vincent workflow init checks --from checks` takes the commands from the repository's manifest.
name: checks
description: Lint, check types and test, side by side. Made to be included in other workflows.

steps:
  # Members share one worktree, so group only commands that do not write the same files. A failure
  # stops no other member, and retrying the task runs only those that failed. A retry of their own
  # would only hide a flaky test.
  - id: checks-all
    type: parallel
    # For the whole group. Each member also has a command's usual limit.
    timeout: 20m
    steps:
      - id: checks-test
        type: command
        run: go test ./...
        max_retries: 0

      - id: checks-lint
        type: command
        run: go vet ./...
        max_retries: 0

      - id: checks-types
        type: command
        run: go build ./...
        max_retries: 0
