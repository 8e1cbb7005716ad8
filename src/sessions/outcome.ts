import type { ActivityEntry } from "../activity/entry.ts";
import { isAfterTool } from "../engine/event.ts";

export const OUTCOMES = ["stopped", "asked", "redacted", "instructed", "observed", "allowed"] as const;
export type Outcome = (typeof OUTCOMES)[number];

export type Judged = Pick<ActivityEntry, "decision" | "mode" | "eventType" | "policyName">;

/** What a decision came to. Only some denies stop anything: one may be observed, or come after the call has run. */
export function outcomeOf({ decision, mode, eventType, policyName }: Judged): Outcome {
  if (decision === "allow") return "allowed";
  if (mode === "observe") return "observed";
  if (decision === "ask") return "asked";
  if (decision === "instruct") return "instructed";
  if (!isAfterTool(eventType)) return "stopped";
  return policyName.startsWith("sanitize-") ? "redacted" : "instructed";
}
