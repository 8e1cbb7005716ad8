import { didYouMean } from "../text/nearest.ts";
import { UsageError } from "../text/usage-error.ts";
import { CURSOR_IS_UNSUPPORTED } from "./cursor.ts";
import type { AgentSettings } from "./settings.ts";

export interface Agent {
  /** As in `--cli`. */
  id: string;
  label: string;
  settings(): Promise<AgentSettings>;
}

export const DEFAULT_AGENT: Agent = {
  id: "claude",
  label: "Claude Code",
  settings: async () => (await import("./claude/settings.ts")).claudeSettings,
};

export const AGENTS: readonly Agent[] = [DEFAULT_AGENT];

export function agentNamed(name: string): Agent {
  const id = name.trim().toLowerCase();
  const agent = AGENTS.find((candidate) => candidate.id === id);
  if (agent) return agent;
  const ids = AGENTS.map((candidate) => candidate.id);
  const cause = id === "cursor" ? CURSOR_IS_UNSUPPORTED : `Unknown agent "${name}".${didYouMean(id, ids)}`;
  throw new UsageError(`${cause} The agents are: ${ids.join(", ")}.`);
}
