# One agent finds the faults and another fixes them. The list between them keeps the edit small,
# and gives you something to hold the diff against.
name: docs-update
description: Find where the documentation has drifted from the code, and correct it.

defaults:
  agent: claude
  # Nobody is watching, so an agent that asks a question is told to decide for itself.
  on_input: deny

steps:
  - id: survey
    type: agent
    prompt: |
      Compare this repository's documentation with what its code does. Change no files.

      # {{ .Task.Title }}

      {{ .Task.Description }}

      Look for claims that are false, examples that no longer work, and features that go
      unmentioned. Confirm each in the code. Leave matters of style alone.

      Your final message goes to an editor who knows nothing else. Make it a numbered list, each
      item with the document, what it says, what is true, and the source file that shows it. If
      nothing has drifted, say just that.
    # A prompt can only ask. This fails the step if a tracked file has uncommitted edits.
    check: git diff --exit-code --stat HEAD

  # .Steps.ID.Result is an earlier agent's final message.
  - id: update
    type: agent
    prompt: |
      Correct the documentation for each finding below, and for nothing else.

      <findings>
      {{ .Steps.survey.Result }}
      </findings>

      Check each against the code first, and pass over any that is mistaken. Keep each document's
      voice, and do not change what the code does. With no findings, change nothing.

      End by saying what you did about each finding.
    # Comments and tested examples are documentation too, and an edit to them can break a build.
    check: go build ./... && go test ./...

  # Commits whatever is left, so it passes even if there was nothing to correct.
  - id: commit
    type: command
    run: git add -A && (git diff --cached --quiet || git commit -m "{{ .Task.Title }}")

  - id: read
    type: manual
    instructions: |
      Hold the edits against the findings: vincent task diff {{ .Task.ID }}

      Found: {{ .Steps.survey.Result }}

      Done: {{ .Steps.update.Result }}
