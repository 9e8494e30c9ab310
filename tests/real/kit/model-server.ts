/**
 * A model on loopback that follows a script, in the Anthropic, OpenAI and Gemini APIs. Each request
 * takes the next reply and the last one repeats. A reply is `{say}`, `{tool, input}`, `{hang}` (no
 * answer), or an HTTP error `{status, headers, body}`. Each costs 100 tokens in and 20 out.
 */
export class ModelServer {
  /** The body of each request that the script has answered, as text. */
  requests = [];
  /** The model that the latest of them asked for. */
  lastModel;
  #script = [];
  #closing = Promise.withResolvers();
  #conversations = new Map();
  #server;

  constructor(hostname = "127.0.0.1") {
    this.#server = Deno.serve({ hostname, port: 0, onListen() {} }, (asked) => this.#answer(asked));
    this.url = `http://${hostname}:${this.#server.addr.port}`;
  }

  script(...replies) {
    this.#script = replies;
  }

  /** A script of its own for the conversation whose first message contains `opening`. */
  scriptFor(opening, ...replies) {
    this.#conversations.set(opening, replies);
  }

  async #answer(request) {
    const frames = request.method === "POST" && APIS.find(([path]) => path.test(request.url))?.[1];
    if (!frames) return new Response("not scripted", { status: 404 });
    const text = await request.text();
    const body = JSON.parse(text);
    // A request that offers no tools is the CLI's own errand, such as naming the session.
    const scripted = body.tools?.length > 0 || body.input;
    if (scripted) this.lastModel = body.model ?? request.url.match(/models\/(.*):/)[1];
    const reply = scripted ? this.#next(text, body) : { say: "OK" };
    if (reply.hang) return await this.#closing.promise;
    if (reply.status) return Response.json(reply.body, reply);
    const stream = frames(reply, `id_${this.requests.length}`, body.model).map((frame) =>
      `${frame.type ? `event: ${frame.type}\n` : ""}data: ${JSON.stringify(frame)}\n\n`
    );
    return new Response(stream.join(""), { headers: { "content-type": "text/event-stream" } });
  }

  #next(text, { messages }) {
    this.requests.push(text);
    const first = JSON.stringify(messages?.[0] ?? "");
    const own = [...this.#conversations].find(([opening]) => first.includes(opening));
    const script = own?.[1] ?? this.#script;
    return script.length > 1 ? script.shift() : script[0];
  }

  [Symbol.asyncDispose]() {
    this.#closing.resolve(new Response(null, { status: 503 }));
    return this.#server.shutdown();
  }
}

const APIS = [
  [/\/v1\/messages(\?|$)/, anthropicFrames],
  [/\/v1\/responses$/, openAiFrames],
  [/:streamGenerateContent/, geminiFrames],
];

function anthropicFrames({ say, tool, input }, id, model) {
  const usage = { input_tokens: 100, output_tokens: 1 };
  const [content_block, delta] = tool
    ? [
      { type: "tool_use", id: `toolu_${id}`, name: tool, input: {} },
      { type: "input_json_delta", partial_json: JSON.stringify(input) },
    ]
    : [{ type: "text", text: "" }, { type: "text_delta", text: say }];
  const message = { id, type: "message", role: "assistant", model, content: [], usage };
  return [
    { type: "message_start", message },
    { type: "content_block_start", index: 0, content_block },
    { type: "content_block_delta", index: 0, delta },
    { type: "content_block_stop", index: 0 },
    {
      type: "message_delta",
      delta: { stop_reason: tool ? "tool_use" : "end_turn" },
      usage: { output_tokens: 20 },
    },
    { type: "message_stop" },
  ];
}

function openAiFrames({ say, tool, namespace, input }, id) {
  const item = tool
    ? {
      type: "function_call",
      call_id: id,
      name: tool,
      namespace,
      arguments: JSON.stringify(input),
    }
    : { type: "message", role: "assistant", content: [{ type: "output_text", text: say }] };
  const usage = { input_tokens: 100, output_tokens: 20, total_tokens: 120 };
  return [
    { type: "response.created", response: { id } },
    { type: "response.output_item.done", item },
    { type: "response.completed", response: { id, usage } },
  ];
}

function geminiFrames({ say, tool, input }) {
  const parts = [tool ? { functionCall: { name: tool, args: input } } : { text: say }];
  return [{
    candidates: [{ content: { role: "model", parts }, finishReason: "STOP" }],
    usageMetadata: { promptTokenCount: 100, candidatesTokenCount: 20, totalTokenCount: 120 },
  }];
}
