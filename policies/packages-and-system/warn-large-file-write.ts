import { allow, instruct } from "../../src/engine/decision.ts";
import { definePolicy } from "../../src/engine/policy.ts";
import { quote } from "../shared/quote.ts";

export default definePolicy({
  name: "warn-large-file-write",
  category: "Packages & System",
  description: "Asks the agent to check a very large file that it has written.",
  decision: "instruct",
  defaultOn: false,
  match: { events: ["PreToolUse"], tools: ["Write"] },
  params: {
    thresholdKb: {
      type: "number",
      default: 1024,
      description: "The size to warn above, in units of 1,024 bytes.",
    },
  },

  fn({ toolInput, params }) {
    const bytes = typeof toolInput?.content === "string" ? Buffer.byteLength(toolInput.content) : 0;
    if (bytes <= params.thresholdKb * 1024) return allow();
    return instruct(
      `${quote(String(toolInput?.file_path))} was written with ${Math.ceil(bytes / 1024)} KB, over the limit of ${params.thresholdKb} KB. Check that this was meant, and keep generated data out of git.`,
    );
  },

  examples: () => ({
    catches: [
      {
        tool: "Write",
        input: { file_path: "data.csv", content: "a,b,c\n1,2,3\n" },
        params: { thresholdKb: 0.01 },
      },
    ],
    passes: [{ tool: "Write", input: { file_path: "notes.md", content: "# Notes" } }],
  }),
});
