import { builtinPolicies } from "../../policies/catalog.ts";
import type { ActivityEntry } from "../activity/entry.ts";
import type { Finding } from "../engine/evaluate.ts";
import { type Judgement, judge } from "../guard/judge.ts";
import { grantPass, hasPass, spendPass } from "../guard/pass.ts";
import { homeOf } from "../state/paths.ts";
import type { HookCall } from "./decide.ts";

/** The judgements that replace a refusal when the user has allowed this very call; spends the pass. */
export async function usePass(
  { events, env }: HookCall,
  judged: Judgement[],
  fingerprint: string,
): Promise<Judgement[] | undefined> {
  const home = homeOf(env);
  // The agent may ask about the same call a second time, just before it prompts the user.
  const promptPass = `${fingerprint}-prompt`;
  const pass = events[0]?.type === "PermissionRequest" ? promptPass : fingerprint;
  if (!isRefused(judged) || !hasPass(home, pass)) return undefined;

  const excused: Judgement[] = [];
  for (const event of events) excused.push(await judge(event, { env, excused: true }));
  if (isRefused(excused) || !spendPass(home, pass)) return undefined;
  if (pass === fingerprint) grantPass(home, promptPass);

  for (const finding of excused.flatMap((judgement) => judgement.findings)) {
    finding.reason = `Let through once by the user. ${finding.reason}`;
  }
  return excused;
}

/** Tells the user how to let a refused call through. The model never sees the id. */
export function offerPass(entries: readonly ActivityEntry[]): string[] {
  const refusal = entries.find((entry) => entry.decision === "deny" && entry.mode !== "observe");
  if (!refusal?.fingerprint) return [];
  if (builtinPolicies.some((policy) => policy.essential && policy.name === refusal.policyName)) return [];
  return [
    `failproofai stopped this call (${refusal.policyName}). To let it through once: failproofai allow ${refusal.id}`,
  ];
}

function isRefused(judgements: Judgement[]): boolean {
  return judgements.some((judgement) => judgement.findings.some(isRefusal));
}

function isRefusal({ decision, mode }: Finding): boolean {
  return mode !== "observe" && (decision === "deny" || decision === "ask");
}
