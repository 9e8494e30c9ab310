import assert from "node:assert/strict";
import { which } from "../../src/process/which.ts";
import { stoppingSh } from "../../src/template/shell/stopping.ts";
import { render } from "../template/shell-harness.ts";
import { scratch } from "./scratch.ts";

const PATH = Deno.env.get("PATH");

/** Each is followed by a line that prints `on`. The second item is all that gets printed. */
const SH = [
  ["false", ""],
  ["false && echo a", ""],
  ["true && false && echo a # why", ""],
  ["false &&\n  # why\n  echo a", ""],
  ["false && echo a; echo b", ""],
  ["false && echo a |\n cat", ""],
  ["false && (true ||\n true)", ""],
  ["false && { true; }", ""],
  ["false && for x in 1; do true; done", ""],
  ["false && case x in a | x) true ;; esac", ""],
  ["false && cat <<END\na && b\nEND", ""],
  ["if true; then\n false && echo a\n echo b\nfi", ""],
  ["case x in x) false && echo a ;; esac", ""],
  ["f() {\n false && echo a\n echo b\n}\nf", ""],
  ["test -e missing && test -e /", ""],
  ["echo a | false && echo b", ""],
  ["! echo a | grep -q a", ""],
  ["true && echo a", "a on"],
  ["true && cat <<END # why\na && b\nEND", "a && b on"],
  ["echo 'a && b\nc' \"$(true && echo d\n)\"", "a && b c d on"],
  ["! false", "on"],
  ["false || true", "on"],
  ["false && echo a || echo b", "b on"],
  ["false && echo a &\nwait", "on"],
  ["if false && true; then echo a; else echo b; fi", "b on"],
  ["if ! true\nthen echo a; fi", "on"],
  ["while false && true\ndo echo a; done", "on"],
  ["f() {\n false && echo a\n}\nf || echo b", "b on"],
  ["[ -e missing ] && echo a", "on"],
  ["echo a | grep -q b && echo a", "on"],
  ["command -v missing >/dev/null && missing", "on"],
  ["false && exit 1", "on"],
  ["set +e\n(exit 3) && true\necho $?", "3 on"],
];

for (const shell of [["dash"], ["bash", "--posix"], ["busybox", "sh"]]) {
  Deno.test(`${shell[0]} stops at a failure, but not at an answer`, {
    ignore: !which(shell[0], { PATH }),
  }, () => {
    for (const [script, printed] of SH) {
      const { stdout, stderr } = new Deno.Command(shell[0], {
        args: [...shell.slice(1), "-ec", stoppingSh(`${script}\necho on`)],
      }).outputSync();
      const text = (bytes) => new TextDecoder().decode(bytes).trim().replaceAll("\n", " ");
      assert.deepEqual([text(stdout), text(stderr)], [printed, ""], script);
    }
  });
}

Deno.test("a check and a run of several lines stop, with the failure's code", async () => {
  await using place = scratch();
  const code = async (script, more) => (await place.run(script, more)).exit.code;
  assert.equal(await code("sh -c 'exit 3'\ntrue"), 3);
  assert.equal(await code("sh -c 'exit 3' && true\ntrue"), 3);
  assert.equal(await code(`false\n# ${"long ".repeat(20_000)}\ntrue`), 1);
  assert.equal(await code("false; true", { phase: "check" }), 1);
  assert.equal(await code("false; true", { stopsAtFailure: true }), 1);
  assert.equal(await code("false; true\n"), 0);
  assert.equal(await code("false\ntrue", { stopsAtFailure: false }), 0);
});

Deno.test("a value's lines are not the command's, and arrive unchanged", async () => {
  await using place = scratch();
  const value = "it's a && b\n! c\n";
  const run = (template) => {
    const command = render(template, value, "sh");
    return place.run(command.script, command);
  };
  assert.equal((await run('false; echo "<{{V}}>"')).stdout, `<${value}>`);
  const { stdout, exit } = await run('true && echo "<{{V}}>"\nfalse && true\necho on');
  assert.deepEqual([stdout, exit.code], [`<${value}>`, 1]);
});

const FAIL = "sh -c 'exit 3'";
const PWSH = [
  [`${FAIL}\n'on'`, 3, ""],
  [`${FAIL} && echo a # why\n'on'`, 3, ""],
  [`foreach ($x in 1) { $y = ${FAIL} | Out-String; 'a' }\n'on'`, 3, ""],
  ["Get-Item missing\n'on'", 1, ""],
  ["no-such-program\n'on'", 1, ""],
  ["'a'\nif (", 1, ""],
  [`'a'\n${FAIL}`, 3, "a"],
  [`$ErrorActionPreference = 'Continue'\n${FAIL}\n'on'\nif (1) { ${FAIL} }`, 3, "on"],
  [
    `sh -c true && (${FAIL} || sh -c 'echo a')
    ${FAIL}
    if ($LASTEXITCODE -eq 3) { "it’s $(1 + 1)" }
    Remove-Item missing -ErrorAction SilentlyContinue
    $table = @{ a = 1; b = @'
x'y
'@
    }
    1, 2 | Where-Object { $_ -gt 1 }
    sh -c 'echo noise >&2' 2>&1 | Out-Null
    $table.b`,
    0,
    "a\nit’s 2\n2\nx'y",
  ],
  [`# ${"long ".repeat(20_000)}\n'a'\n${FAIL}\n'on'`, 3, "a"],
];

Deno.test("PowerShell stops at a failing program or cmdlet, but not at one that is handled", {
  ignore: !which("pwsh", { PATH }),
}, async () => {
  await using place = scratch();
  const env = { ...place.env, PATH, DOTNET_SYSTEM_GLOBALIZATION_INVARIANT: "1", LANG: "C.UTF-8" };
  for (const [script, code, printed] of PWSH) {
    const { exit, stdout, combined } = await place.run(script, { shell: "pwsh", env });
    assert.deepEqual([exit.code, stdout], [code, printed], `${script.slice(-200)}\n${combined}`);
  }
});
