import assert from "node:assert/strict";
import { ROUTES } from "../../../src/contract/routes.ts";
import { startApp } from "../../kit/app.ts";
import { exchange, send } from "./wire.ts";

const [KIB, MIB] = [1024, 1024 * 1024];
const concrete = (path) => path.replace(/\{\w+\}/g, "1");

Deno.test("requests", async (t) => {
  await using app = await startApp();
  const draft = { project_id: app.project.id, title: "Held", paused: true };
  const task = await app.addTask(draft);
  const refusal = async (status, code, ...request) => {
    const error = await app.refused(status, ...request);
    assert.equal(error.code, code, error.message);
    return error.message;
  };
  const invalid = (...request) => refusal(400, "validation_failed", ...request);

  await t.step("every path but health and sign-in needs the token, before routing", async () => {
    const odd = ["/", "/v1/nothing", "/v1/health/", "/v1/tasks/%0A", "/v1/agents/a%0Ab/quota"];
    for (const [method, path] of [...Object.values(ROUTES), ...odd.map((p) => ["POST", p])]) {
      const answer = await app.api(method, concrete(path), undefined, { authorization: "" });
      if (path === "/v1/health") assert.equal(answer.body.status, "ok");
      else if (path === "/v1/web/sessions") assert.equal(answer.body.error.code, "invalid_json");
      else assert.deepEqual([answer.status, answer.body.error.code], [401, "unauthorized"], path);
    }
    const { token } = app;
    for (const offer of [token, `Basic ${token}`, `Bearer ${token}0`, `Bearer ${token.slice(1)}`]) {
      await refusal(401, "unauthorized", "GET", "/v1/tasks", undefined, { authorization: offer });
    }
    await refusal(401, "unauthorized", "GET", `/v1/tasks?token=${token}`, undefined, {
      authorization: "",
    });
    assert.ok(!app.log().includes(token));
  });

  await t.step("the Host must be loopback, for health too", async () => {
    for (const host of ["example.com", "localhost.example.com", "127.0.0.1.example.com:80", ""]) {
      const answer = await exchange(app, "GET /v1/health", { host });
      assert.deepEqual(answer, { status: 403, code: "forbidden_host" }, host);
    }
    for (const host of ["localhost", "LOCALHOST:80", "127.0.0.1:1", "[::1]:7", "localhost:99999"]) {
      assert.equal((await exchange(app, "GET /v1/tasks", { host })).status, 200, host);
    }
  });

  await t.step("unknown paths and ids are 404, other methods 405", async () => {
    for (const path of ["nope", "tasks/99", "tasks/x", "tasks/1.5", "tasks/-1", "projects/%ff"]) {
      await refusal(404, "not_found", "GET", `/v1/${path}`);
    }
    const { status, headers, body } = await app.api("PUT", task.path);
    assert.deepEqual([status, body.error.code], [405, "method_not_allowed"]);
    assert.deepEqual(headers.get("allow").split(", ").sort(), ["DELETE", "GET", "HEAD", "PATCH"]);
    assert.equal((await app.api("GET", `${task.path}/cancel`)).headers.get("allow"), "POST");
  });

  await t.step("HEAD answers as GET does without a body, and nothing allows CORS", async () => {
    for (const path of ["/v1/health", "/v1/tasks", "/v1/tasks/99", "/v1/events"]) {
      const get = await app.fetch(path, { headers: { origin: "http://example.com" } });
      await get.body.cancel();
      const head = await app.api("HEAD", path);
      assert.deepEqual([head.status, head.body], [get.status, ""]);
      assert.equal(head.headers.get("content-type"), get.headers.get("content-type"));
      assert.ok(![...get.headers.keys()].some((name) => name.startsWith("access-control")));
    }
  });

  await t.step("a body is one JSON object, labelled as JSON or not at all", async () => {
    const patch = (body, type) => ["PATCH", task.path, body, type && { "content-type": type }];
    for (const body of ["{", '{"priority":1} {}', '{"priority":1}x', "", " "]) {
      await refusal(400, "invalid_json", ...patch(body));
    }
    for (const body of ["[]", "null", "7", "{}", '{"priority":"1"}', '{"priority":1.5}']) {
      await invalid(...patch(body));
    }
    for (const type of ["text/plain", "application/x-www-form-urlencoded", "application/jsonl"]) {
      await refusal(415, "unsupported_media_type", ...patch({ priority: 1 }, type));
    }
    for (const type of ["text/json", "application/merge-patch+json", "Application/JSON; a=b"]) {
      await app.ok(...patch('{"priority":1}\n', type));
    }
    const bare = await exchange(
      app,
      `PATCH ${task.path}`,
      { "content-length": 14 },
      '{"priority":2}',
    );
    assert.equal(bare.status, 200);
  });

  await t.step(
    "a body of optional fields may be left out, but not on PATCH or answer",
    async () => {
      const form = { "content-type": "application/x-www-form-urlencoded" };
      const { code, details } = await app.refused(409, "POST", `${task.path}/retry`, "", form);
      assert.deepEqual([code, details.state], ["invalid_state", "paused"]);
      await refusal(400, "invalid_json", "POST", `${task.path}/answer`);
      await refusal(400, "invalid_json", "PATCH", "/v1/config");
      await refusal(400, "invalid_json", "PATCH", `/v1/projects/${app.project.id}`);
    },
  );

  await t.step("unknown fields are named, whatever their name or value", async () => {
    const create = (
      more,
    ) => ["POST", "/v1/tasks", JSON.stringify(draft).replace(/}$/, `,${more}}`)];
    assert.match(await invalid(...create('"priorty":1')), /"priorty".*did you mean "priority"/);
    assert.match(await invalid(...create('"priorty":null')), /"priorty"/);
    assert.match(await invalid(...create('"constructor":1')), /"constructor"/);
    assert.match(await invalid(...create('"__proto__":{"priority":9}')), /__proto__/);
    assert.match(await invalid(...create('"fields":{"__proto__":"x"}')), /__proto__/);
    assert.match(await invalid("PATCH", "/v1/config", '{"__proto__":{"debug":true}}'), /__proto__/);
    const { fields } = await app.ok(...create('"fields":{"constructor":"a","toString":"b"}'));
    assert.deepEqual(fields, { constructor: "a", toString: "b" });
    assert.equal((await app.ok(...create('"priority":null'))).priority, 0);
  });

  await t.step("a body may fill its limit, and one byte more is a 413 that names it", async () => {
    const padded = (body, size) => JSON.stringify(body).padEnd(size);
    const cases = [
      ["PATCH", "/v1/projects/1", { max_parallel_tasks: 2 }, 64 * KIB, /64 KiB/],
      ["POST", "/v1/tasks", draft, 4 * MIB, /4 MiB/],
      ["POST", "/v1/resolve", { workflow: "adhoc" }, 4 * MIB, /4 MiB/],
    ];
    for (const [method, path, body, limit, named] of cases) {
      await app.ok(method, path, padded(body, limit));
      const over = padded(body, limit + 1);
      assert.match(await refusal(413, "payload_too_large", method, path, over), named);
    }
    const source = { yaml: "#".repeat(MIB + 1) };
    const validate = ["POST", "/v1/workflows/validate", source];
    assert.match(await refusal(413, "payload_too_large", ...validate), /1 MiB/);
  });

  await t.step("a client that sends far too much before it reads still gets its 413", async () => {
    const body = " ".repeat(24 * MIB);
    const answer = await exchange(app, `PATCH ${task.path}`, { "content-length": 24 * MIB }, body);
    assert.deepEqual(answer, { status: 413, code: "payload_too_large" });
    await refusal(413, "payload_too_large", "POST", "/v1/tasks", body);
    const unknown = await exchange(app, "POST /v1/nope", { "content-length": 24 * MIB }, body);
    assert.equal(unknown.status, 404);
  });

  await t.step("field limits count UTF-8 bytes", async () => {
    const filled = (bytes) => "é".repeat(bytes / 2);
    const entries = (count) => Object.fromEntries(Array(count).keys().map((i) => [`k${i}`, ""]));
    const limits = [
      (more) => ({ title: filled(KIB) + more }),
      (more) => ({ description: filled(64 * KIB) + more }),
      (more) => ({ fields: { [filled(256) + more]: "" } }),
      (more) => ({ fields: { key: filled(64 * KIB) + more } }),
      (more) => ({ fields: entries(100 + more.length) }),
    ];
    for (const fields of limits) {
      await app.ok("POST", "/v1/tasks", { ...draft, ...fields("") });
      const message = await invalid("POST", "/v1/tasks", { ...draft, ...fields("x") });
      assert.match(message, new RegExp(`^${Object.keys(fields(""))}.* (limit|more than)`));
    }
    for (
      const [action, field, limit] of [
        ["retry", "branch_override", 512],
        ["retry", "run_override", 16 * KIB],
        ["retry", "prompt_override", MIB],
        ["repair", "prompt", MIB],
      ]
    ) {
      await app.refused(409, "POST", `${task.path}/${action}`, { [field]: filled(limit) });
      await invalid("POST", `${task.path}/${action}`, { [field]: `${filled(limit)}x` });
    }
  });

  await t.step("a body that breaks off changes nothing", async () => {
    const before = await task.get();
    (await send(app, `PATCH ${task.path}`, { "content-length": 99 }, '{"priority":77}')).close();
    await app.ok("GET", "/v1/info");
    assert.deepEqual(await task.get(), before);
    assert.deepEqual(app.log().match(/level=ERROR.*/g), null);
  });

  await t.step("OpenAPI has every route, and every reference resolves", async () => {
    const document = await app.ok("GET", "/v1/openapi.json");
    assert.match(document.openapi, /^3\.1\./);
    const described = Object.entries(document.paths).flatMap(([path, methods]) =>
      Object.keys(methods).map((method) => [method.toUpperCase(), path])
    );
    assert.deepEqual(described.toSorted(), Object.values(ROUTES).toSorted());
    const references = [...JSON.stringify(document).matchAll(/"\$ref":"#\/(.*?)"/g)];
    assert.ok(references.length > described.length);
    for (const [, pointer] of references) {
      assert.ok(pointer.split("/").reduce((node, key) => node?.[key], document), pointer);
    }
    assert.deepEqual(document.paths["/v1/health"].get.security, []);
    const { post } = document.paths["/v1/tasks"];
    const { schema } = post.requestBody.content["application/json"];
    assert.deepEqual(schema.required, ["project_id"]);
    assert.deepEqual(Object.keys(post.responses), ["201", "default"]);
  });

  await t.step("OpenAPI gives parameters the types that they mean", async () => {
    const { paths } = await app.ok("GET", "/v1/openapi.json");
    const types = ({ parameters }) =>
      Object.fromEntries(parameters.map(({ name, schema }) => [name, schema.type]));
    assert.deepEqual(types(paths["/v1/tasks/{id}/steps/{run_id}/transcript"].get), {
      id: "integer",
      run_id: "integer",
      offset: "integer",
      tail: "integer",
      format: "string",
    });
    assert.equal(types(paths["/v1/tasks"].get).include_children, "boolean");
    assert.equal(types(paths["/v1/projects/{id}"].delete).force, "boolean");
    assert.equal(types(paths["/v1/tasks/{id}/steps/{step_id}/status"].post).step_id, "string");
    const { parameters } = paths["/v1/workflows/definition"].get;
    assert.deepEqual(parameters.filter((p) => p.required).map((p) => p.name), ["name"]);
  });
});
