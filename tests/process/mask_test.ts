import assert from "node:assert/strict";
import * as fc from "fast-check";
import { MaskedLines } from "../../src/agents/run/masked-lines.ts";
import { LineSplitter } from "../../src/process/transcript/lines.ts";
import { Mask } from "../../src/process/transcript/mask.ts";
import { secretsIn } from "../../src/process/transcript/secrets.ts";

const maskOf = (variables) => new Mask(secretsIn(variables));
const encode = (text) => new TextEncoder().encode(text);
const decode = (bytes) => new TextDecoder().decode(bytes);
const KEY = "sk-live-51Hx9QzT";

Deno.test("a value is masked by its variable's name", () => {
  const names =
    "TOKEN GITHUB_TOKEN API_KEY apiKey PGPASSWORD DB_PASS MYSQL_PWD SLACK_WEBHOOK_URL " +
    "AWS_SECRET_ACCESS_KEY npm_config__authToken SENTRY_DSN";
  for (const name of names.split(" ")) {
    assert.equal(maskOf({ [name]: `${KEY}\n` }).text(`<${KEY}>`), `<[masked ${name}]>`);
  }
  for (const name of ["API_KEY", "AUTH_TOKEN", "SECRET_KEY", "AUTH_PASS"]) {
    assert.equal(maskOf({ [name]: "swordfish" }).text("swordfish"), `[masked ${name}]`);
  }
  const slashed = "/Jalr/XUtnFEMI/K7MDENG";
  assert.equal(maskOf({ SECRET: slashed }).text(slashed), "[masked SECRET]");
});

Deno.test("values that would shred the output are left alone", () => {
  assert.deepEqual(
    secretsIn({
      USE_TOKEN: "true",
      MAX_OUTPUT_TOKENS: "128000",
      AUTH_PORT: "8080",
      SSH_AUTH_SOCK: "/tmp/ssh-x/agent.1",
      TOKEN_FILE: "secrets/token",
      GOOGLE_APPLICATION_CREDENTIALS: "/home/me/key.json",
      PWD: "/w/project",
      GIT_AUTHOR_NAME: "Ada Lovelace",
      GIT_CONFIG_KEY_0: "user.email",
      KEYBOARD: "dvorak-intl",
      POSTGRES_PASSWORD: "postgres",
      AUTH_URL: "http://localhost:3000",
      REMOTE: "ssh://git@example.test:22/a@b",
      EMPTY_SECRET: "",
      AUTH_STRATEGY: "database",
      AUTH_HEADER: "Authorization",
      CACHE_KEY: "session",
      TOKENIZER: "gpt-4o-mini",
      TOKEN_EXPIRY: "30days",
    }),
    [],
  );
});

Deno.test("a URL loses its password, and an ordinary one only there", () => {
  const mask = maskOf({ A: "postgres://app:p%40ss-w0rd@db/app", B: "mysql://myshop:myshop@db/x" });
  assert.equal(
    mask.text("postgres://app:p%40ss-w0rd@db/app p@ss-w0rd mysql://myshop:myshop@db/x myshop"),
    "postgres://app:[masked A]@db/app [masked A] mysql://myshop:[masked B]@db/x myshop",
  );
});

Deno.test("a secret is found in JSON, in nested JSON, in a URL and line by line", () => {
  const odd = 'pa"ss\\wörd/<1>';
  const key = "-----BEGIN KEY-----\nMIIEvQIBADAN\nBgkqhkiG9w0B\n-----END KEY-----";
  const mask = maskOf({ PASSWORD: odd, KEY: key });
  const json = JSON.stringify;
  assert.equal(mask.text(json(json(odd))), json(json("[masked PASSWORD]")));
  assert.equal(mask.text(json(odd).replace("ö", "\\u00f6")), '"[masked PASSWORD]"');
  assert.equal(mask.text(`?p=${encodeURIComponent(odd)}`), "?p=[masked PASSWORD]");
  assert.equal(
    JSON.parse(mask.text(json(key))),
    "-----BEGIN KEY-----\n[masked KEY]\n[masked KEY]\n-----END KEY-----",
  );
});

Deno.test("a summary that is cut inside a secret keeps none of it", () => {
  const data = { type: "x", tools: [{ summary: "curl -u sk-live-5…" }], text: "ask" };
  assert.deepEqual(maskOf({ KEY }).data(data), {
    ...data,
    tools: [{ summary: "curl -u [masked KEY]…" }],
  });
});

Deno.test("however a text is chunked, it is masked as it would be whole", () => {
  const word = (minLength, maxLength) =>
    fc.string({ unit: fc.constantFrom("a", "b"), minLength, maxLength });
  const secrets = fc.array(word(2, 5), { minLength: 1, maxLength: 3 });
  const property = fc.property(secrets, fc.array(word(0, 6)), (values, chunks) => {
    const mask = new Mask(values.map((value, at) => ({ name: `S${at}`, value })));
    const stream = mask.stream();
    assert.equal(chunks.map(stream.push).join("") + stream.end(), mask.text(chunks.join("")));
  });
  fc.assert(property, { seed: 17, numRuns: 2000 });
});

Deno.test("a secret does not survive where a long line is cut", () => {
  const splitter = new LineSplitter(maskOf({ KEY }).stream());
  const filler = "x".repeat(64 * 1024 - 5);
  const chunks = [filler + KEY.slice(0, 9), KEY.slice(9)];
  const lines = [...chunks.flatMap((text) => splitter.push(encode(text))), ...splitter.end()];
  assert.equal(lines.map(({ text }) => text).join(""), `${filler}[masked KEY]`);

  const parts = chunks.map((text, at) => (
    { bytes: encode(text), partial: at === 0, events: [], message: {} }
  ));
  const stored = new MaskedLines(maskOf({ KEY })).push(parts);
  assert.equal(stored.map(({ bytes }) => decode(bytes)).join(""), `${filler}[masked KEY]`);
});

const FRAGMENTS = {
  acp: (text) => ({
    params: { update: { sessionUpdate: "agent_message_chunk", content: { text } } },
  }),
  pi: (delta) => ({ assistantMessageEvent: { type: "text_delta", delta } }),
  cursor: (text) => ({ type: "thinking", subtype: "delta", text }),
};

for (const [agent, message] of Object.entries(FRAGMENTS)) {
  Deno.test(`a secret that ${agent} streams over several lines is masked, and nothing else`, () => {
    const store = (texts) => {
      const masked = new MaskedLines(maskOf({ KEY }));
      const lines = texts.map(message).map((message) => {
        const text = JSON.stringify(message);
        return { message, text, bytes: encode(text), events: [] };
      });
      return [...lines.flatMap((line) => masked.push([line])), ...masked.end()]
        .map(({ bytes }) => JSON.parse(decode(bytes)));
    };
    assert.deepEqual(
      store(["Use ", "key s", "k-li", "ve-51Hx", "9QzT now", "."]),
      ["Use ", "", "", "", "key [masked KEY] now", "."].map(message),
    );
    const innocent = ["It is", "k-like", " as", "k"];
    assert.deepEqual(store(innocent), innocent.map(message));
  });
}
