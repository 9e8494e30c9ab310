import assert from "node:assert/strict";
import * as fc from "fast-check";
import { TemplateError } from "../../src/template/error.ts";
import { literalTemplate } from "../../src/template/step.ts";
import { checkCases, checkNesting, POSIX_CASES } from "./sh-cases.ts";
import { render, runScript } from "./shell-harness.ts";

const SH = [Deno.build.os === "windows" ? "sh" : "/bin/sh"];
const run = (template, value) => runScript(SH, render(template, value, "sh").script);

function refuses(template, value, message) {
  assert.throws(() => render(template, value, "sh"), { name: "TemplateError", message }, template);
}

Deno.test("sh receives a value as data wherever it stands", () => checkCases(SH, POSIX_CASES));

Deno.test("sh receives a value whole under any nesting", () => checkNesting(SH));

Deno.test("raw makes a value code", () => {
  assert.equal(run("{{V | raw}}", "echo a; echo $((1 + 1))").stdout, "a\n2\n");
});

Deno.test("a value in a command's place names a program, and is never syntax", () => {
  assert.equal(run("{{V}}", "echo a; echo b").stdout, "a; echo b\n");
  for (const value of ["x=1 true", "if", "! false"]) {
    assert.equal(run("{{V}}; echo $?", value).stdout, "127\n");
  }
});

Deno.test("a redirection's target is one file, whatever its name", () => {
  assert.equal(run("echo a > {{V}}; cat 'b  c*'; rm {{V | quote}}", "b  c*").stdout, "a\n");
});

Deno.test("the display has the values in place, and a command without values is untouched", () => {
  const { display } = render('git commit -m "{{V}}" {{.Task.ID}}', 'Fix "a" $(id)', "sh");
  assert.equal(display, 'git commit -m "Fix "a" $(id)" 42');
  const text = "docker inspect -f '{{.Id}}' `echo {{{` \"";
  for (const shell of ["sh", "pwsh", "cmd"]) {
    const { script, display } = render(literalTemplate(text), "", shell);
    assert.deepEqual([script, display], [text, text]);
  }
});

Deno.test("where quoting cannot be trusted, only a harmless value passes", () => {
  assert.equal(
    run('echo `echo {{V}}` ${x:-{{V}}} "${x-{{V}}}"', "a/b.c").stdout,
    "a/b.c a/b.c a/b.c\n",
  );
  assert.equal(run("x_2=y; echo $(({{V}} + 1)) ${x_{{V}}} >&1", "2").stdout, "3 y\n");

  refuses("echo `echo {{V}}`", "a b", /in backticks must be .*; write \$\(…\) instead/);
  refuses('echo "`echo "{{V}}"`"', "$x", /in backticks/);
  refuses("cat <<EOF\n`echo {{V}}`\nEOF", "a;b", /in backticks/);
  refuses("echo `echo ${{V}}`", "HOME", /would join the \$/);
  refuses('echo "${x:-{{V}}}"', "}", /in \$\{…\} must be .*; assign it first/);
  refuses("echo $'{{V}}'", "\\n", /in \$'…'/);
  refuses("[[ {{V}} == a ]]", "a b", /in \[\[ … \]\] .*; put it in double quotes/);
  refuses('echo >&"{{V}}"', "$(id)", /after >& or <&/);
  refuses("cat <<{{V}}\na\nb", "b", /cannot be a here-document's delimiter/);
});

Deno.test("arithmetic takes only a number, since bash evaluates the variable that a name names", () => {
  for (
    const template of [
      "echo $(({{V}}))",
      'echo "$((1 + ("{{V}}")))"',
      "echo $[{{V}}]",
      "(( {{V}} ))",
      "echo $((${x:-{{V}}}))",
      "echo ${x:{{V}}}",
      "echo ${x[{{V}}]}",
      "echo `echo $(({{V}}))`",
      'x["{{V}}"]=1',
      "x=([{{V}}]=1)",
      '[[ "{{V}}" -eq 1 ]]',
      "[[ a == a && 1 -lt '{{V}}' ]]",
    ]
  ) refuses(template, "VINCENT_TASK_TITLE", /must be a whole number/);
});

Deno.test("a value may not make a here-document's closing line, alone or with the text around it", () => {
  const message = /line equal to the here-document's delimiter, EOF; choose another/;
  refuses("cat <<EOF\n{{V}}\nEOF", "a\nEOF\nid", message);
  refuses("cat <<'EOF'\nE{{V}}F\nEOF", "O", message);
  refuses("cat <<EOF\nEOF{{V}}\nEOF", "", message);
  refuses("cat <<-EOF\n{{V}}\nEOF", "\tEOF", message);
  refuses("cat <<A <<EOF\nA\n{{V}}\nEOF", "EOF", message);
  assert.equal(run("cat <<EOF\n{{V}}\nEOF\n", "\tEOF").stdout, "\tEOF\n");
});

Deno.test("a NUL is refused, naming the action", () => {
  refuses('true\necho "{{V}}"', "a\0b", /^\{\{\.Task\.Title\}\} on line 2 of the template: .*NUL/);
  refuses('echo {{V | printf "%q"}}', "\0", /NUL/);
  refuses("echo {{V | raw}}", "\0", /NUL/);
});

Deno.test("a command may be up to 1 MiB", () => {
  const value = "it's $x\n".repeat(130_000);
  assert.ok(run('printf %s "{{V}}"', value).stdout === value);
  refuses('printf %s "{{V}}{{V}}"', value, /limit of 1 MiB/);
});

Deno.test("however broken the author's code, a value is refused or kept out of it", async () => {
  const fragments = [
    ...`'"\`$\\(){}[]<>|&;#=@%^*~, \n’”`,
    ...["{{V}}", "{{V}}", "{{V | quote}}", "$(", "${", "$((", "<<", "<<'E'", "\nE\n", "[[ ", " ]]"],
    ...[
      "case ",
      " in ",
      ";;",
      "esac",
      "a",
      "-eq ",
      "@'\n",
      "\n'@",
      '@"\n',
      '\n"@',
      "<#",
      "#>",
      "--% ",
    ],
  ];
  const code = fc.array(fc.constantFrom(...fragments), { maxLength: 16 })
    .map((parts) => parts.map((part) => part === "{" ? '{{raw "{"}}' : part).join(""))
    .map((text) => text.replaceAll("${{{", '${{raw "{"}}{{'));
  const property = fc.property(code, fc.constantFrom("sh", "pwsh", "cmd"), (template, shell) => {
    try {
      const { script } = render(template, "a&payload", shell);
      const body = script.replace(/^(__vincent_\d+='.*?'; )*/, "");
      assert.ok(!body.includes("&payload"), script);
    } catch (error) {
      if (!(error instanceof TemplateError)) throw error;
    }
  });
  await fc.assert(property, { seed: 3, numRuns: 5000 });
});
