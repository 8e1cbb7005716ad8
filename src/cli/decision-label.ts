import type { Decision } from "../engine/decision.ts";
import type { Mode } from "../engine/policy.ts";
import { style } from "./output.ts";

const COLORS = { deny: style.red, ask: style.yellow, instruct: style.cyan, allow: style.green };

/** `deny` in its colour, or `would deny` for a policy that only observes. */
export function decisionLabel(decision: Decision, mode: Mode = "enforce", width = 0): string {
  if (mode === "observe") return style.dim(`would ${decision}`.padEnd(width));
  return COLORS[decision](decision.padEnd(width));
}
