import { allow, instruct } from "../../engine/decision.ts";
import { toolFamily } from "../../engine/event.ts";
import type { Detector, RecentCall } from "./detector.ts";

const edit: RecentCall = { tool: "Edit", file: "/home/dev/shop/cart.js", succeeded: true };
const read = (input: object, ...recentCalls: RecentCall[]) => ({
  tool: "Read",
  input: { file_path: edit.file, ...input },
  params: { recentCalls },
});

export default {
  name: "reread-after-edit",
  title: "Reads back a file it just edited",
  description:
    "A successful edit leaves the file as the agent wrote it, so reading all of it again only costs tokens.",
  match: { events: ["PreToolUse"], tools: ["Read"] },

  fn({ toolInput = {}, params }) {
    const { file_path, offset, limit } = toolInput;
    if (!file_path || offset !== undefined || limit !== undefined) return allow();
    // A shell command in between, such as a formatter, may have changed the file.
    const last = (params.recentCalls as RecentCall[]).findLast(
      ({ tool, file }) => file === file_path || tool === "Bash",
    );
    const isEdit = last?.succeeded && (last.tool === "Write" || toolFamily(last.tool) === "Edit");
    return isEdit ? instruct("The agent had just written this file.") : allow();
  },

  examples: () => ({
    catches: [read({}, edit), read({}, { ...edit, tool: "Write" }, { tool: "Grep", succeeded: true })],
    passes: [
      read({}),
      read({ offset: 200, limit: 40 }, edit),
      read({}, { ...edit, succeeded: false }),
      read({}, edit, { tool: "Bash", succeeded: true }),
      read({ file_path: "/home/dev/shop/other.js" }, edit),
    ],
  }),
} satisfies Detector;
