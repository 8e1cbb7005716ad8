import { binary, Sandbox } from "../support/sandbox.ts";
import { timeInTurns } from "./processes.ts";

const SIZES = { "1 kB": 1e3, "100 kB": 1e5, "1 MB": 1e6, "10 MB": 1e7, "32 MiB": 32 * 1024 * 1024 - 1000 };
const LINE = "const total = items.reduce((sum, item) => sum + item.price, 0);\n";

/** How the hook's time and memory grow with the size of its payload. */
export default async function run() {
  const box = new Sandbox().initRepository();
  const table: Record<string, Record<string, string>> = {};
  for (const [size, bytes] of Object.entries(SIZES)) {
    // Each line break takes two bytes in JSON.
    const text = LINE.repeat(Math.floor(bytes / (LINE.length + 1)));
    const calls = [
      [
        "Write",
        "PreToolUse",
        { tool_name: "Write", tool_input: { file_path: box.path("a.ts"), content: text } },
      ],
      [
        "Bash heredoc",
        "PreToolUse",
        { tool_name: "Bash", tool_input: { command: `cat > a.ts <<'E'\n${text}E` } },
      ],
      [
        "PostToolUse",
        "PostToolUse",
        { tool_name: "Bash", tool_input: { command: "x" }, tool_response: { stdout: text } },
      ],
    ] as const;
    const contenders = calls.map(([name, event, fields]) => ({
      name,
      box,
      argv: [binary, "--hook", event],
      stdin: box.payload(event, fields),
    }));
    const cells = timeInTurns(contenders, 9).map(({ name, median, peakMb }) => [
      name,
      `${median.toFixed(0)} ms, ${peakMb?.toFixed(0) ?? "?"} MB`,
    ]);
    table[size] = Object.fromEntries(cells);
  }
  console.table(table);
}
