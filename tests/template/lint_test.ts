import assert from "node:assert/strict";
import { lintStepTemplate } from "../../src/template/lint.ts";

const stepIds = new Set(["plan", "unit-tests"]);

function warnsOnce(source, pattern, options = {}) {
  const { error, warnings } = lintStepTemplate(source, { stepIds, ...options });
  assert.equal(error, undefined);
  assert.equal(warnings.length, 1, `${source} gave ${JSON.stringify(warnings)}`);
  assert.match(warnings[0], pattern);
}

function isClean(source, options = {}) {
  assert.deepEqual(lintStepTemplate(source, { stepIds, ...options }), { warnings: [] }, source);
}

Deno.test("a parse error names the action, its line and the fix", () => {
  const error = (source) => lintStepTemplate(source, {}).error;
  assert.equal(
    error("a\n{{ qoute .Task.Title }}"),
    '{{ qoute .Task.Title }} on line 2 of the template: function "qoute" is not defined; ' +
      'did you mean "quote"?',
  );
  assert.match(error("{{if true}}a"), /^\{\{if true\}\}: .*add \{\{end\}\}/);
  assert.match(error("{{.Steps.unit-tests.Result}}"), /index \.Steps "unit-tests"/);
  assert.match(error("{{if .Task.ID == 1}}{{end}}"), /compare with eq/);
  assert.match(error("{{Task.Title}}"), /starts with a dot/);
  assert.match(error("{{.Task.ID"), /unclosed action/);
});

Deno.test("an unknown member is reported with the nearest name, wherever its type is known", () => {
  for (
    const source of [
      "{{.Task.Titel}}",
      "{{with .Task}}{{.Titel}}{{end}}",
      "{{with .Host}}{{$.Task.Titel}}{{end}}",
      "{{with .Host}}{{else with .Issue}}{{.Titel}}{{end}}",
      "{{range .Conflicts}}{{else}}{{.Task.Titel}}{{end}}",
      "{{$t := .Task}}{{if true}}{{len ($t).Titel}}{{end}}",
      '{{define "t"}}{{.Titel}}{{end}}{{template "t" .Task}}',
    ]
  ) warnsOnce(source, /has no member "Titel"; did you mean "Title"\?$/);
  for (
    const source of [
      "{{.Steps.plan.Reslt}}",
      '{{(index .Steps "plan").Reslt}}',
      "{{range .Steps}}{{.Reslt}}{{end}}",
      "{{range $id, $step := .Steps}}{{$step.Reslt}}{{end}}",
    ]
  ) warnsOnce(source, /did you mean "Result"\?$/);
  warnsOnce("{{range .Issue.Labels}}{{.Task.ID}}{{end}}", /write \$\.Task$/);
  warnsOnce("{{.Task.Fields.a.b}}", /of type string/);
  warnsOnce("{{.Item.id}}", /\.Item exists only in/);
  warnsOnce('{{define "head"}}{{end}}{{template "haed"}}', /did you mean "head"/);
});

Deno.test("what only a render can tell draws no warning", () => {
  isClean("{{.Task.Fields.anything}} {{(index .Steps .Loop.Item).Result}}");
  isClean("{{.Item.a.b}}{{range .Item.list}}{{.c}}{{end}}", { item: true });
  isClean("{{$x := .Host}}{{range 2}}{{if .}}{{$x.Title}}{{end}}{{$x = $.Task}}{{end}}");
  isClean("{{$x := .Task}}{{if true}}{{$x := .Host}}{{end}}{{$x.Title}}");
  isClean("{{(or .Task .Host).Title}}");
  isClean("{{.Steps.elsewhere.Result}}", { stepIds: undefined });
});

Deno.test("an unknown step id is reported with the nearest one", () => {
  const message = /no step has the id "plna"; did you mean "plan"\?$/;
  warnsOnce("{{.Steps.plna.Result}}", message);
  warnsOnce('{{index $.Steps "plna"}}', message);
  warnsOnce('{{"plna" | index .Steps}}', message);
  warnsOnce("{{with .Steps}}{{.plna}}{{end}}", message);
  isClean('{{index .Task.Fields "plna"}} {{index .Steps "unit-tests"}}');
});

const withTitle = (source) => source.replaceAll("{{V", "{{.Task.Title");

Deno.test("a value where a command name goes draws a warning", () => {
  for (
    const [shell, source] of [
      ["sh", "{{V}}"],
      ["sh", 'a && X=1 "{{V}}" b'],
      ["sh", "if a; then exec {{V | quote}}; fi"],
      ["sh", 'echo "$({{V}})"'],
      ["sh", "case a in a) ./bin/{{V}};; esac"],
      ["sh", "{{if .Task.ID}}echo{{else}}true;{{end}} {{V}}"],
      ["pwsh", "a; {{V}} b"],
      ["pwsh", '& "{{V}}"'],
      ["cmd", "a && {{V}}"],
    ]
  ) warnsOnce(withTitle(source), /where a command name goes.*\| raw$/, { shell });
});

Deno.test("a value that a second shell would read draws a warning", () => {
  for (
    const [shell, source] of [
      ["sh", 'eval "echo {{V}}"'],
      ["sh", 'command eval "echo {{V}}"'],
      ["sh", "trap 'rm -f \"{{V}}\"' EXIT"],
      ["sh", 'let "n = {{V}}"'],
      ["sh", "sh -c 'echo {{V}}'"],
      ["sh", 'xargs /bin/bash -o pipefail -ec "echo {{V}}"'],
      ["pwsh", 'Invoke-Expression "echo {{V}}"'],
      ["pwsh", "pwsh -NoProfile -Command echo {{V}}"],
      ["cmd", 'cmd /c "echo {{V}}"'],
    ]
  ) warnsOnce(withTitle(source), /a second shell reads/, { shell });
});

Deno.test("ordinary commands draw no warning", () => {
  for (
    const source of [
      'git commit -m "{{V}}" && echo {{V}} > {{V}}',
      "{{V | raw}} {{V}}; eval {{raw .Task.Title}}",
      "f={{V}}; trap 'rm -f \"$f\"' EXIT",
      "X={{V}} make; env Y={{V}} make",
      '"{{.Project.Path}}/scripts/check.sh"',
      "sh -c 'echo \"$1\"' sh {{V | quote}}; bash build.sh -c {{V}}",
      "for x in {{V}}; do :; done; case {{V}} in {{V}}) ;; esac",
      "cat <<EOF\n{{V}}\nEOF\n# {{V}}",
      "echo \\\n {{V}}",
      "{{if .Task.ID}}a{{end}}{{if not .Task.ID}}b{{end}} {{V}}",
      "echo $(({{.Task.ID}} + 1)); command -v {{V}}",
    ]
  ) isClean(withTitle(source), { shell: "sh" });
  isClean(withTitle("$x = {{V}}; if ({{.Task.ID}} -gt 1) { '{{V}}' | Out-File {{V}} }"), {
    shell: "pwsh",
  });
  isClean(withTitle("{{V}}"));
});
