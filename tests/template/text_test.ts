import assert from "node:assert/strict";
import * as fc from "fast-check";
import { branchTemplateFault, renderBranch, slug } from "../../src/template/branch.ts";
import { literalTemplate, renderText } from "../../src/template/step.ts";
import { CONTEXT, withTask } from "./context.ts";

Deno.test("outside a command, raw changes nothing, quote is sh's and %q is Go's", () => {
  const source = '{{raw .Task.Title}} {{quote .Task.Title}} {{printf "%q" .Task.Title}}';
  assert.equal(renderText(source, withTask({ Title: "it's" })), `it's 'it'\\''s' "it's"`);
});

Deno.test("a failed render names the action, its line and the fix", () => {
  assert.throws(() => renderText("a\n{{ .Task.Fields.absent }}", CONTEXT), {
    message: "{{ .Task.Fields.absent }} on line 2 of the template: .Task.Fields has no key " +
      '"absent"; if it may be absent, write (index .Task.Fields "absent")',
  });
});

Deno.test("a literal template renders its text", async () => {
  const text = fc.string({ unit: fc.constantFrom(...'{{{}}- "a\n') });
  await fc.assert(fc.property(text, (t) => renderText(literalTemplate(t), CONTEXT) === t), {
    seed: 5,
  });
  assert.equal(literalTemplate("a { b }}"), "a { b }}");
});

Deno.test("a slug is lower-case words joined by dashes, within 40 characters", () => {
  assert.equal(slug("Über-fast CSV (v2)!"), "ber-fast-csv-v2");
  assert.equal(slug("東京 🚀"), "");
  assert.equal(slug(`!${"a".repeat(39)} b`), "a".repeat(39));
});

Deno.test("a branch template sees the task, and has slug", () => {
  const context = {
    ID: 7,
    Title: "Fix login",
    BaseBranch: "main",
    Fields: { ticket: "OPS 7" },
    Project: { Name: "shop", Path: "/srv/shop", DefaultBranch: "main" },
  };
  const source = " {{.Project.Name}}/{{slug .Fields.ticket}}/{{.ID}}-{{.Slug}}\n";
  assert.equal(renderBranch(source, context), "shop/ops-7/7-fix-login");
  assert.equal(renderBranch("t/{{.ID}}", { ...context, ID: "<id>" }), "t/<id>");
  assert.throws(() => renderBranch("{{.Task.ID}}", context), /no member "Task"; it has ID, Title/);
  assert.equal(branchTemplateFault(source), undefined);
  assert.match(branchTemplateFault("{{slgu .Title}}"), /did you mean "slug"/);
});
