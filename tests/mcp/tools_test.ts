import assert from "node:assert/strict";
import { OPERATIONS } from "../../src/contract/operations.ts";
import { ROUTES } from "../../src/contract/routes.ts";
import { resultOf } from "../../src/daemon/mcp/result.ts";
import { toolsFor } from "../../src/daemon/mcp/tools.ts";
import { CLIENTS, NEVER } from "./lists.ts";

const routeOf = (name) => ROUTES[name].join(" ").replace("/v1", "").replace(/\{\w+\}/g, "{}");

const EXCLUDED = NEVER.map((route) =>
  new RegExp(`^${route.split("*").map(RegExp.escape).join(".*")}$`)
);

Deno.test("every route is either a listed tool or excluded, and none is both", () => {
  const undecided = Object.keys(ROUTES).filter((name) =>
    (CLIENTS[name] === routeOf(name)) === EXCLUDED.some((route) => route.test(routeOf(name)))
  );
  assert.deepEqual(undecided.map(routeOf), [], "decide in tests/mcp/lists.ts");
});

Deno.test("a tool names the body keys that its route accepts", () => {
  const listings = new Map(
    toolsFor({ kind: "client" }).map(({ listing }) => [listing.name, listing]),
  );
  assert.match(listings.get("task_sync").description, / Body keys: resolve\.$/);
  for (const [name, { description, inputSchema }] of listings) {
    const keys = Object.keys(OPERATIONS[name]?.body?.shape ?? {});
    assert.deepEqual(Object.keys(inputSchema.properties.body?.properties ?? {}), keys, name);
    assert.deepEqual(keys.filter((key) => !description.includes(key)), [], name);
  }
});

Deno.test("an empty answer is {}, a long one is cut between characters, a bare failure named", async () => {
  const textOf = async (response) => (await resultOf(response, () => "Page.")).content[0].text;
  assert.equal(await textOf(new Response(null, { status: 204 })), "{}");
  const full = "x".repeat(256 * 1024);
  assert.equal(await textOf(new Response(full)), full);
  assert.equal(
    await textOf(new Response(`${full.slice(1)}€`)),
    `${full.slice(1)}\n[Cut at 256 KiB. Page.]`,
  );
  await assert.rejects(textOf(new Response("gone", { status: 502 })), { code: "http_502" });
});
