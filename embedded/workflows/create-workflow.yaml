name: create-workflow
description: An agent writes a new workflow from your description, asking what it needs to know.

fields:
  - name: workflow_name
    label: Workflow name
    description: Lower-case letters, digits, dots, dashes and underscores.
    required: true
    pattern: '^[a-z0-9][a-z0-9._-]*$'
  - name: global
    label: For every project
    description: Save it with your own workflows instead of in this repository.
    type: boolean

defaults:
  agent: claude
  sandbox:
    writable: [$VINCENT_CONFIG_DIR/workflows, $VINCENT_PROJECT_PATH/.vincent/workflows]

steps:
  - id: author
    type: agent
    on_input: wait
    max_retries: 0
    prompt: |
      {{- $name := .Task.Fields.workflow_name -}}
      Write a vincent workflow named `{{ $name }}` that does what this request describes. Do not
      carry out the request yourself.

      # {{ .Task.Title }}
      {{- with .Task.Description }}

      {{ . }}
      {{- end }}

      ---

      {{ if eq (index .Task.Fields "global") "true" -}}
      Save it as `$VINCENT_CONFIG_DIR/workflows/{{ $name }}.yaml`; that variable is set in your
      environment. Every project will be offered it, so rely on nothing peculiar to this one.
      {{- else -}}
      Save it as `{{ .Project.Path }}/.vincent/workflows/{{ $name }}.yaml`. That is the project's own
      checkout, where vincent looks for workflows. Do not stage or commit anything there.
      {{- end }}

      Make the directory if need be, and write no other file. The directory you start in is a copy
      of the repository: read it to learn how the project builds and tests, but leave it unchanged.

      If that file exists, or another beside it has `name: {{ $name }}`, ask before you replace it.
      Without a clear yes, change nothing, and put your draft in your final message. Ask too if the
      request leaves open something that matters, such as whether to push without approval. Decide
      the rest yourself.

      The workflow is finished when both of these pass and the rendered steps read as you meant:

          vincent workflow validate --strict FILE
          vincent workflow render FILE --project {{ .Project.ID }}

      Each time you move to a new stage, say so in a few words, as in
      `vincent status "reading the CI set-up"`. If that command fails, carry on without it.

      End with the file's path, what each step does, anything it does outside the worktree, what you
      assumed, and a `vincent task add` command that would use it.

      <skill name="vincent-workflows"/>
