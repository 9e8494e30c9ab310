# Red, then green: no fix is attempted until a test shows the bug.
name: fix-and-test
description: Reproduce a bug with a failing test, then fix it.

# The first check is written for sh. Windows refuses the task at once instead of failing midway.
platforms: [posix]

defaults:
  agent: claude

steps:
  - id: reproduce
    type: agent
    prompt: |
      Write a test that fails because of this bug. Do not fix the bug yet.

      # {{ .Task.Title }}

      {{ .Task.Description }}

      Put the test with the existing ones, and run it. It must build, and fail on an assertion
      about the wrong behaviour. If you cannot reproduce the bug, change nothing and say why.

      End by naming the test and quoting its failure.
    # A check upside down: it passes only if the tests fail. A retry is shown what a check
    # printed, so say what was wrong. 126 and 127 mean that the shell could not start a program.
    # A check stops at its first failing command, unless it says `set +e`.
    check: |
      set +e
      (
        set -e
        go build ./... && go test ./...
      )
      case $? in
        0) echo "Every test passes, so nothing reproduces the bug yet."; exit 1 ;;
        126 | 127) echo "The tests could not be started."; exit 1 ;;
      esac

  # The test files that were written, one on each line, for the next step to protect.
  - id: tests
    type: command
    run: |
      {
        git -c core.quotePath=false diff --name-only --merge-base "{{ .Task.BaseBranch }}" --
        git -c core.quotePath=false ls-files --others --exclude-standard
      } | grep -E '(^|[/._-])(tests?|specs?)[/._-]|(Tests?|Spec)[.]' || true

  # Each agent step is a new session. It knows the files and its prompt, and nothing else, so
  # hand it what it needs: .Steps.ID.Result is an earlier agent's final message.
  - id: fix
    type: agent
    prompt: |
      Fix this bug at its cause.

      # {{ .Task.Title }}

      {{ .Task.Description }}

      A failing test is already in place. Its author says:

      {{ .Steps.reproduce.Result }}

      Make it pass without weakening, skipping or deleting any test. Stay on this branch and do
      not push. End by explaining the cause and the fix.
    check: go build ./... && go test ./...
    # An attempt that changes one of these fails, and the file is put back.
    protect: "{{ .Steps.tests.Result }}"
    max_retries: 2

  # Commits whatever is left, so it passes even if an agent has committed already.
  - id: commit
    type: command
    run: git add -A && (git diff --cached --quiet || git commit -m "{{ .Task.Title }}")

  # An exit code cannot tell why the tests failed. A person can.
  - id: review
    type: manual
    instructions: |
      Make sure that the test failed because of the bug, and that the fix did not weaken it.
      Read the change with: vincent task diff {{ .Task.ID }}

      The test: {{ .Steps.reproduce.Result }}

      The fix: {{ .Steps.fix.Result }}
