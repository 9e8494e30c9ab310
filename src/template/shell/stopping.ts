// Rewrites that make a script stop at its first failing command. Each keeps the line numbers.
import { TemplateError } from "../error.ts";
import { Draft } from "./draft.ts";
import { uncheckedListEnds } from "./sh/commands.ts";

/**
 * For `sh -e`, which goes on when `build` fails in `build && test`, and after any `! command`.
 * Such a list is followed by a command that only repeats its status. The shell judges that one as
 * it does any other, so conditions and `set +e` keep their meaning.
 */
export function stoppingSh(script: string): string {
  let ends: readonly number[];
  try {
    ends = uncheckedListEnds(new Draft([script]));
  } catch (error) {
    // Nested deeper than we read.
    if (error instanceof TemplateError) return script;
    throw error;
  }
  const inner = ends.filter((end) => end < script.trimEnd().length);
  if (inner.length === 0) return script;
  const parts = [0, ...inner].map((start, index) => script.slice(start, inner[index]));
  return `__vincent_status() { return "$1"; }; ${parts.join('; __vincent_status "$?" ')}`;
}

/** With no exit to make, the silent error leaves `$?` false, as it was. */
const PWSH_EXIT_IF_FAILED = "; if (-not $?) { " +
  "if ($LASTEXITCODE -and $ErrorActionPreference -eq 'Stop') { exit $LASTEXITCODE }; " +
  "Write-Error failed -ErrorAction Ignore }";

/**
 * `Stop` covers cmdlets. PowerShell's own setting for programs is missing before 7.4, and throws
 * even in `a || b`, so its parser is asked where each statement ends, and a test is put there.
 * A statement is left alone if it has an error action, or the next one looks at how it went.
 */
export function stoppingPwsh(script: string): string {
  return String.raw`$ErrorActionPreference = 'Stop'
. (& {
  $text = ${pwshString(script)}
  $tree = [Management.Automation.Language.Parser]::ParseInput($text, [ref]$null, [ref]$null)
  $blocks = $tree.FindAll({
    $args[0].GetType().Name -match '^(Named|Statement)BlockAst$' -and
      $args[0].Parent -isnot [Management.Automation.Language.ExpressionAst]
  }, $true)
  $ends = foreach ($block in $blocks) {
    for ($at = 0; $at -lt $block.Statements.Count; $at++) {
      $statement, $next = $block.Statements[$at], $block.Statements[$at + 1]
      if ($statement -is [Management.Automation.Language.PipelineBaseAst] -and
        $statement.Extent.Text -notmatch '^.*\s-(ErrorAction|ea)\b' -and
        [string]$next.Extent.Text -notmatch '^.*\$(\?|LASTEXITCODE)') { $statement.Extent.EndOffset }
    }
  }
  foreach ($end in $ends | Sort-Object -Descending) {
    $text = $text.Insert($end, ${pwshString(PWSH_EXIT_IF_FAILED)})
  }
  [scriptblock]::Create($text)
})`;
}

/** PowerShell takes curly single quotes for straight ones. */
export function pwshString(text: string): string {
  return `'${text.replace(/['\u2018-\u201b]/g, "$&$&")}'`;
}
