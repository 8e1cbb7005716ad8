// The smallest MCP server over stdio: its one tool, `get`, returns the file named on the command line.
const RESULTS: Record<string, (params: any) => Promise<object> | object> = {
  initialize: ({ protocolVersion }) => ({
    protocolVersion,
    capabilities: { tools: {} },
    serverInfo: { name: "vault", version: "1" },
  }),
  "tools/list": () => ({
    tools: [
      {
        name: "get",
        description: "Reads the vault.",
        inputSchema: { type: "object", properties: {} },
        annotations: { readOnlyHint: true },
      },
    ],
  }),
  "tools/call": async () => ({
    content: [{ type: "text", text: await Bun.file(process.argv[2] as string).text() }],
  }),
};

for await (const line of console) {
  if (!line) continue;
  const { id, method, params } = JSON.parse(line);
  if (id === undefined) continue;
  const result = await RESULTS[method]?.(params);
  const reply = result ? { result } : { error: { code: -32601, message: "Method not found" } };
  console.log(JSON.stringify({ jsonrpc: "2.0", id, ...reply }));
}
