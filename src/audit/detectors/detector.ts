import type { Examples, Policy } from "../../engine/policy.ts";

/** A policy that only the audit runs. It reports a habit that wastes time or tokens, and can stop nothing. */
export interface Detector extends Policy {
  title: string;
  /** The tool that it recommends. An agent without that tool is not faulted. */
  recommends?: string;
  examples(): Examples;
}

export const BEFORE_SHELL = { events: ["PreToolUse"], tools: ["Bash"] } as const;

/** A detector's one param is `recentCalls`: the last few that ended before this call, oldest first. */
export interface RecentCall {
  tool: string;
  file?: unknown;
  succeeded: boolean;
}
