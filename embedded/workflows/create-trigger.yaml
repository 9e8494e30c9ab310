name: create-trigger
description: An agent writes a new trigger from your description. It is installed switched off.

fields:
  - name: trigger_id
    label: Trigger id
    description: Lower-case letters, digits, dots, dashes and underscores.
    required: true
    pattern: '^[a-z0-9][a-z0-9._-]*$'

defaults:
  agent: claude
  max_retries: 0
  sandbox:
    writable: [$VINCENT_CONFIG_DIR/trigger-scripts]

steps:
  - id: author
    type: agent
    on_input: wait
    prompt: |
      {{- $id := .Task.Fields.trigger_id -}}
      Write a vincent trigger with the id `{{ $id }}`, for project {{ .Project.ID }}, that does what
      this request describes. Do not carry out the request yourself.

      # {{ .Task.Title }}
      {{- with .Task.Description }}

      {{ . }}
      {{- end }}

      ---

      Stage it as a proposal, which the next step installs. Empty or make the directory
      `$VINCENT_DATA_DIR/trigger-proposals/{{ .Task.ID }}`, with access for its owner alone; that
      variable is set in your environment. Write `{{ $id }}.yaml` and `manifest.json` there.

      The file must have `enabled: false`, and neither `on_fire: create` nor `permission: workflow`.
      Never stage a `cancel` trigger: if one is wanted, leave the directory empty and put your draft
      in your final message. Do not edit `config.yaml` or anything in `$VINCENT_CONFIG_DIR/triggers`.
      The one other file that you may write is a poll script in
      `$VINCENT_CONFIG_DIR/trigger-scripts`, under a name that is not yet taken. The directory you
      start in is a copy of the repository: read it, but leave it unchanged.

      If `vincent trigger ls --project {{ .Project.ID }} --json` already shows this id, ask before you
      replace it, and without a clear yes leave the directory empty. Ask too if the request leaves
      open something that matters, such as whose issues to trust. Decide the rest yourself.

      You are finished when `vincent trigger validate` passes on the staged file. Each time you move
      to a new stage, say so in a few words, as in `vincent status "trying the poll script"`. If that
      command fails, carry on without it.

      End with what the trigger watches, what it will do, its limits, what you assumed, a sample
      event for `vincent trigger test`, and the switches that would arm it.

      <skill name="vincent-triggers"/>

  - id: install
    type: command
    run: vincent trigger apply --proposal {{ .Task.ID }} --project {{ .Project.ID }}
