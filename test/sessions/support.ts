import { join } from "node:path";
import { SessionStore } from "../../src/sessions/store.ts";
import { scratchDir } from "../support/scratch.ts";
import { ClaudeSession } from "../support/transcripts.ts";

export const TOKEN = ["ghp", "Zq7Lm2Xc9Vb4Nk8Rt5Yw1Hs6Jd3Fg0Pa7Ue2"].join("_");

/** A scratch home with a store on it. */
export function machine() {
  const home = scratchDir("home");
  const root = join(home, ".claude/projects");
  const env = { HOME: home };
  const store = new SessionStore(env);
  return {
    home,
    root,
    env,
    store,
    session: (options = {}) => new ClaudeSession(root, options),
    entries: async (id, view = {}) => (await (await store.open({ id })).window(0, 500, view)).entries,
  };
}

export function outline(entries) {
  return entries.map((entry) =>
    [
      `${"  ".repeat(entry.depth)}${entry.tool ?? entry.label ?? entry.kind}`,
      entry.status,
      entry.headline ?? entry.text,
    ]
      .filter(Boolean)
      .join(": "),
  );
}
