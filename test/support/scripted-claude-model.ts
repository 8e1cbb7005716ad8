// A stand-in for the Messages API on loopback: it plays a script and records what it is shown.

export interface ToolCall {
  tool: string;
  input: Record<string, unknown>;
  /** For the Agent tool: the subagent's own script, recognised by `input.prompt`. */
  subagent?: Step[];
}
/** One model reply: a tool call, or any mix of thinking, text and parallel calls. */
export type Reply = ToolCall | { thinking?: string; text?: string; calls?: ToolCall[] };
/** A function step builds its reply from the request, e.g. to reuse a path from a result. */
export type Step = Reply | ((request: ModelRequest) => Reply | Promise<Reply>);

export interface ModelRequest {
  /** "side" is the client's own housekeeping (requests that offer no tools). */
  thread: "main" | "subagent" | "side";
  /** The Messages API request body: system, messages, tools... */
  body: any;
}
export interface ToolResult {
  tool: string;
  input: unknown;
  isError: boolean;
  text: string;
}

const newId = (prefix: string) => prefix + crypto.randomUUID().replaceAll("-", "").slice(0, 24);
const blocksOf = (content: any): any[] =>
  typeof content === "string" ? [{ type: "text", text: content }] : (content ?? []);
const textOf = (content: any) =>
  blocksOf(content)
    .map((b) => b.text ?? `[${b.type}]`)
    .join("\n");

/** Encodes finished content blocks as a streamed Messages API response. */
function stream(model: string, blocks: any[]): Response {
  const usage = { input_tokens: 100, cache_creation_input_tokens: 20, cache_read_input_tokens: 300 };
  const message = {
    id: newId("msg_"),
    type: "message",
    role: "assistant",
    model,
    content: [],
    stop_reason: null,
  };
  const events: any[] = [
    { type: "message_start", message: { ...message, usage: { ...usage, output_tokens: 1 } } },
  ];
  blocks.forEach((block, index) => {
    const start = (empty: object) =>
      events.push({ type: "content_block_start", index, content_block: { ...block, ...empty } });
    const delta = (delta: object) => events.push({ type: "content_block_delta", index, delta });
    if (block.type === "tool_use") {
      start({ input: {} });
      delta({ type: "input_json_delta", partial_json: JSON.stringify(block.input) });
    } else if (block.type === "thinking") {
      start({ thinking: "", signature: "" });
      delta({ type: "thinking_delta", thinking: block.thinking });
      delta({ type: "signature_delta", signature: "c2lnbmF0dXJl" });
    } else {
      start({ text: "" });
      delta({ type: "text_delta", text: block.text });
    }
    events.push({ type: "content_block_stop", index });
  });
  const stop_reason = blocks.some((b) => b.type === "tool_use") ? "tool_use" : "end_turn";
  events.push({
    type: "message_delta",
    delta: { stop_reason, stop_sequence: null },
    usage: { output_tokens: 50 },
  });
  events.push({ type: "message_stop" });
  return new Response(events.map((e) => `event: ${e.type}\ndata: ${JSON.stringify(e)}\n\n`).join(""), {
    headers: { "content-type": "text/event-stream", "request-id": newId("req_") },
  });
}

/** Starts the scripted model on a free loopback port. */
export function startScriptedModel(steps: Step[]) {
  const main = [...steps];
  const subagents = new Map<string, Step[]>();
  const issued = new Map<string, ToolCall>();
  const requests: ModelRequest[] = [];

  async function answer(body: any): Promise<any[]> {
    const opening = blocksOf(body.messages.find((m: any) => m.role === "user")?.content);
    const script = opening.map((b) => subagents.get(b.text?.trim())).find(Boolean);
    const request: ModelRequest = {
      thread: script ? "subagent" : body.tools?.length ? "main" : "side",
      body,
    };
    requests.push(request);
    const step = (request.thread === "side" ? undefined : (script ?? main).shift()) ?? { text: "done" };
    const next = typeof step === "function" ? await step(request) : step;
    const {
      thinking,
      text,
      calls = [],
    }: Exclude<Reply, ToolCall> = "tool" in next ? { calls: [next] } : next;

    const blocks: any[] = [];
    if (thinking) blocks.push({ type: "thinking", thinking });
    if (text) blocks.push({ type: "text", text });
    for (const call of calls) {
      const id = newId("toolu_");
      issued.set(id, call);
      if (call.subagent) subagents.set(String(call.input.prompt).trim(), [...call.subagent]);
      blocks.push({ type: "tool_use", id, name: call.tool, input: call.input });
    }
    return blocks;
  }

  const server = Bun.serve({
    hostname: "127.0.0.1",
    port: 0,
    idleTimeout: 0,
    async fetch(http) {
      const { pathname } = new URL(http.url);
      if (pathname === "/v1/messages/count_tokens") {
        return Response.json({ input_tokens: Math.ceil((await http.text()).length / 4) });
      }
      if (pathname !== "/v1/messages") return new Response(null, { status: 404 });
      const body: any = await http.json();
      return stream(body.model, await answer(body));
    },
  });

  /** The result of each scripted call as first shown to the model, in script order. */
  function toolResults(): ToolResult[] {
    const shown = requests.flatMap((r) => r.body.messages.flatMap((m: any) => blocksOf(m.content)));
    return [...issued].flatMap(([id, { tool, input }]) => {
      const result = shown.find((b) => b.type === "tool_result" && b.tool_use_id === id);
      return result ? [{ tool, input, isError: result.is_error === true, text: textOf(result.content) }] : [];
    });
  }

  return { url: `http://127.0.0.1:${server.port}`, requests, toolResults, stop: () => server.stop(true) };
}
