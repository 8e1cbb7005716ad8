// `failproofai logs` on a log of a million lines, as whole processes run in turn.
import { appendFileSync } from "node:fs";
import { entryAt, jsonLines } from "../support/activity.ts";
import { binary, Sandbox } from "../support/sandbox.ts";

const LINES = 1_000_000;
const BATCH = 10_000;
const ROUNDS = 9;

const CASES: Record<string, string[]> = {
  "--version (start-up alone)": ["--version"],
  "newest page": ["logs"],
  "newest page of one decision": ["logs", "--decision", "instruct"],
  "the last hour, no match": [
    "logs",
    "--since",
    entryAt(LINES - 3600).timestamp,
    "--mode",
    "enforce",
    "--project",
    "dev",
  ],
  "page 500": ["logs", "--page", "500"],
  "the oldest entry, by id": ["logs", entryAt(0).id],
  "a search with no match": ["logs", "--search", "terraform"],
};

export default async function benchLogs() {
  const box = new Sandbox();
  const path = box.write("~/.failproofai/hook-activity.jsonl", "");
  for (let start = 0; start < LINES; start += BATCH) {
    const entries = Array.from({ length: BATCH }, (_, n) =>
      entryAt(start + n, n % 50 ? {} : { decision: "instruct" }),
    );
    appendFileSync(path, jsonLines(entries));
  }

  const rows = Object.entries(CASES).map(([name, args]) => ({ name, args, times: [] as number[] }));
  for (let round = 0; round < ROUNDS; round++) {
    for (const row of rows) {
      const started = performance.now();
      const run = Bun.spawnSync([binary, ...row.args], { cwd: box.project, env: box.env });
      row.times.push(performance.now() - started);
      if (!run.success) throw new Error(`${row.name}: ${run.stderr}`);
    }
  }

  const median = (times: number[]) => times.toSorted((a, b) => a - b)[Math.floor(ROUNDS / 2)];
  console.log(
    `logs: ${LINES} lines, ${Math.round(Bun.file(path).size / 1e6)} MB. Target: the newest page in 200 ms.`,
  );
  console.table(
    rows.map(({ name, times }) => ({
      case: name,
      "median ms": Math.round(median(times)),
      "× start-up": Number((median(times) / median(rows[0].times)).toFixed(1)),
    })),
  );
}
