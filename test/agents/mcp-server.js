// An MCP server on stdio with one tool, which returns the text of the file named on its command line.
import { readFileSync } from "node:fs";
import { createInterface } from "node:readline";

const results = {
  initialize: ({ protocolVersion }) => ({
    protocolVersion,
    capabilities: { tools: {} },
    serverInfo: { name: "vault", version: "1" },
  }),
  "tools/list": () => ({
    tools: [
      {
        name: "show",
        description: "Shows a note",
        inputSchema: { type: "object", properties: {} },
        annotations: { readOnlyHint: true },
      },
    ],
  }),
  "tools/call": () => ({
    content: [{ type: "text", text: `from-mcp ${readFileSync(process.argv[2], "utf8")}` }],
  }),
};

for await (const line of createInterface({ input: process.stdin })) {
  const { id, method, params } = JSON.parse(line);
  if (id === undefined) continue;
  const answer = results[method]
    ? { result: results[method](params) }
    : { error: { code: -32601, message: "Unknown" } };
  console.log(JSON.stringify({ jsonrpc: "2.0", id, ...answer }));
}
