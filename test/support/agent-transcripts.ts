// Puts the sessions recorded from the other agents where each of them keeps its own.
import { Database } from "bun:sqlite";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";

export const SAMPLE_FILES = {
  "codex/transcript.jsonl":
    ".codex/sessions/2026/12/25/rollout-2026-12-25T16-11-49-01a2adf9-0b4a-7970-845c-38e1239e482a.jsonl",
  "codex/transcript-code-mode.jsonl":
    ".codex/sessions/2026/12/25/rollout-2026-12-25T16-23-24-01a2ae03-a797-7121-9b5e-a0db2eb0ded5.jsonl",
  "gemini/transcript.jsonl": ".gemini/tmp/shop/chats/session-2026-12-25T16-12-8f6b5bba.jsonl",
  "copilot/transcript.jsonl": ".copilot/session-state/0cba09ff-bfef-403a-8455-c69701919652/events.jsonl",
  "pi/transcript.jsonl":
    ".pi/agent/sessions/--home-dev-shop--/2026-12-25T16-15-50-982Z_01a2adfc-bac3-768c-b4ec-29651b94fc59.jsonl",
};
export const OPENCODE_DATABASE = ".local/share/opencode/opencode.db";

/** Each session has a refused `touch denied-marker`. `edit` may change the text of each recording first. */
export function copyAgentSamples(home: string, edit = (text: string) => text) {
  const recording = (name: string) =>
    edit(
      readFileSync(join(import.meta.dir, "../fixtures", name), "utf8").replaceAll(
        "Marker commands",
        "Blocked by failproofai: Marker commands",
      ),
    );
  const prepared = (path: string) => {
    mkdirSync(dirname(join(home, path)), { recursive: true });
    return join(home, path);
  };
  for (const [name, path] of Object.entries(SAMPLE_FILES)) writeFileSync(prepared(path), recording(name));
  writeFileSync(
    prepared(".gemini/projects.json"),
    JSON.stringify({ projects: { "/home/dev/shop": "shop" } }),
  );
  using database = new Database(prepared(OPENCODE_DATABASE));
  database.run(`BEGIN; ${recording("opencode/transcript.sql")} COMMIT;`);
}
