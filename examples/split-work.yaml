# One agent divides the work, several do the parts at once, and their branches are merged. Each
# part costs an agent run or more: the max_tree_cost_usd setting caps the total.
#
# It includes another workflow, which must exist before a task is created:
#
#   vincent workflow init checks --from checks
name: split-work
description: Plan a large change as parts, build them side by side, and merge the results.

defaults:
  agent: claude

steps:
  # The next step parses this agent's final message. A line that is not a JSON object blocks the
  # task with fan_out_invalid before any part starts, so the prompt is strict about the form.
  - id: plan
    type: agent
    prompt: |
      Divide this task into parts for separate agents. Read the code, but change no files.

      # {{ .Task.Title }}

      {{ .Task.Description }}

      Use the fewest parts that make sense, and 8 at most. Each must build and pass the tests
      given only the parts that it needs. Parts that may run together should touch different files.

      A program reads your final message. It must be one JSON object per line and nothing else:
      no introduction, no code fence, no closing remark. For example:

      {"id": "storage", "needs": [], "summary": "Add the tags table and its queries, in store/"}
      {"id": "api", "needs": ["storage"], "summary": "Serve GET and PUT /tags, in api/"}

      `id` is unique, in lower-case letters, digits and dashes. `needs` lists the parts that must
      be finished first. `summary` is all that the part's agent learns of your plan, so name the
      files, and the interfaces that it shares with other parts.
    check: git diff --exit-code --stat HEAD

  # Each line becomes a lane: a child task with a worktree and a branch of its own.
  - id: build
    type: fan_out
    for_each: '{{ .Steps.plan.Result }}'
    max_lanes: 8
    # Lanes start in rounds, each round from the merged work of those before it.
    schedule: barrier
    lane:
      # Only a lane's id, needs, fields and if can see .Item. Fields carry it on to the steps.
      id: '{{ .Item.id }}'
      needs: '{{ with index .Item "needs" }}{{ . }}{{ end }}'
      fields:
        summary: '{{ .Item.summary }}'
      steps:
        - id: implement
          type: agent
          prompt: |
            Implement one part of a larger task, with tests. Other agents have the other parts.

            # {{ .Task.Title }}

            {{ .Task.Description }}

            Your part: {{ index .Task.Fields "summary" }}

            The parts that yours needs are on this branch already. Touch no more than you must,
            since the branches will be merged. Stay on this branch and do not push.
          check: go build ./... && go test ./...

        # Only commits are merged, so every lane must end with one.
        - id: commit
          type: command
          run: git add -A && (git diff --cached --quiet || git commit -m "{{ .Task.Title }}")
    # If the resolver or its check fails, the task blocks with the merge left open for you.
    merge:
      on_conflict: agent
      agent:
        id: resolve
        prompt: |
          Merging the parts of "{{ .Task.Title }}" has left conflicts in:
          {{ range .Conflicts }}
          - {{ . }}
          {{- end }}

          The parts are:

          {{ .Steps.plan.Result }}

          Edit those files so that both sides' work survives and no conflict marker remains. Do
          not commit or abort the merge: it is concluded for you.
        check: go build ./... && go test ./...

  # Parts that pass alone can still fail together.
  - id: checks
    type: include
    workflow: checks

  - id: review
    type: manual
    instructions: |
      Read the merged change with: vincent task diff {{ .Task.ID }}

      The plan was:
      {{ .Steps.plan.Result }}
