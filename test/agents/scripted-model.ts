// A stand-in for three model APIs on loopback: it plays a script of tool calls and records what it is shown.

/** A call of one of the client's own tools. A string is the input of a free-form tool. */
export interface Call {
  tool: string;
  input: object | string;
  namespace?: string;
}

/** A call, or the text that ends the model's turn. */
type Step = Call | string;

/** A function among the steps is run when the model gets there. */
export type Script = readonly (Step | (() => void))[];

const sse = (events: unknown[]) =>
  new Response(
    events.map((event) => `data: ${typeof event === "string" ? event : JSON.stringify(event)}\n\n`).join(""),
    {
      headers: { "content-type": "text/event-stream" },
    },
  );

function chatCompletion(step: Step, id: string, body: any) {
  const message =
    typeof step === "string"
      ? { role: "assistant", content: step }
      : {
          role: "assistant",
          tool_calls: [
            {
              index: 0,
              id,
              type: "function",
              function: { name: step.tool, arguments: JSON.stringify(step.input) },
            },
          ],
        };
  const finish_reason = typeof step === "string" ? "stop" : "tool_calls";
  const usage = { prompt_tokens: 100, completion_tokens: 10, total_tokens: 110 };
  const common = { id: `chat_${id}`, created: 0, model: body.model };
  if (!body.stream)
    return Response.json({ ...common, choices: [{ index: 0, message, finish_reason }], usage });
  return sse([
    { ...common, object: "chat.completion.chunk", choices: [{ index: 0, delta: message }] },
    { ...common, object: "chat.completion.chunk", choices: [{ index: 0, delta: {}, finish_reason }], usage },
    "[DONE]",
  ]);
}

function responseItem(step: Step, id: string) {
  if (typeof step === "string") {
    return {
      type: "message",
      role: "assistant",
      content: [{ type: "output_text", text: step, annotations: [] }],
    };
  }
  const call = { call_id: id, name: step.tool, namespace: step.namespace };
  return typeof step.input === "string"
    ? { type: "custom_tool_call", ...call, input: step.input }
    : { type: "function_call", ...call, arguments: JSON.stringify(step.input) };
}

function responses(step: Step, id: string, body: any) {
  const item = { id: `item_${id}`, status: "completed", ...responseItem(step, id) };
  const usage = { input_tokens: 100, output_tokens: 10, total_tokens: 110 };
  const response = {
    id: `resp_${id}`,
    object: "response",
    model: body.model,
    status: "completed",
    output: [item],
    usage,
  };
  if (!body.stream) return Response.json(response);
  return sse([
    { type: "response.created", response: { ...response, status: "in_progress", output: [] } },
    { type: "response.output_item.done", output_index: 0, item },
    { type: "response.completed", response },
  ]);
}

function generateContent(step: Step, isStream: boolean) {
  const part =
    typeof step === "string" ? { text: step } : { functionCall: { name: step.tool, args: step.input } };
  const answer = {
    candidates: [{ content: { role: "model", parts: [part] }, finishReason: "STOP" }],
    usageMetadata: { promptTokenCount: 100, candidatesTokenCount: 10, totalTokenCount: 110 },
  };
  return isStream ? sse([answer]) : Response.json(answer);
}

export function startScriptedModel(script: Script) {
  const steps = [...script];
  const bodies: string[] = [];

  function nextStep(): Step | undefined {
    const step = steps.shift();
    if (typeof step !== "function") return step;
    step();
    return nextStep();
  }

  const server = Bun.serve({
    hostname: "127.0.0.1",
    port: 0,
    async fetch(request) {
      if (request.method !== "POST") return new Response(null, { status: 404 });
      const { pathname } = new URL(request.url);
      const text = await request.text();
      const body = JSON.parse(text);
      bodies.push(text);
      // A request that offers no tools is the client's housekeeping.
      const isTurn = body.tools?.length > 0;
      const step = (isTurn ? nextStep() : undefined) ?? "Done.";
      const id = `call_${bodies.length}`;
      if (pathname.endsWith("/chat/completions")) return chatCompletion(step, id, body);
      if (pathname.endsWith("/responses")) return responses(step, id, body);
      if (/generateContent$/i.test(pathname)) return generateContent(step, pathname.includes(":stream"));
      return new Response(null, { status: 404 });
    },
  });

  return {
    url: `http://127.0.0.1:${server.port}`,
    /** Whether any request held the text. Scripted inputs are sent back too, so they count. */
    saw: (text: string) => bodies.some((body) => body.includes(JSON.stringify(text).slice(1, -1))),
    [Symbol.asyncDispose]: () => server.stop(true),
  };
}
