// The formats of secrets that the user added to `sanitize-api-keys`.
import sanitizeApiKeys from "../../policies/sanitize/sanitize-api-keys.ts";
import { activate } from "../config/activate.ts";
import type { Config } from "../config/load.ts";
import { merged, withMarkers } from "../secrets/secret.ts";
import { findByUserPatterns, type UserPattern } from "../secrets/user-patterns.ts";
import type { FlaggedCall } from "./call-replayer.ts";

export async function ownPatternsIn(config: Config): Promise<readonly UserPattern[]> {
  const { policies } = await activate([sanitizeApiKeys], config);
  return policies[0]?.params.additionalPatterns as UserPattern[];
}

export async function maskOwnPatterns(call: FlaggedCall, patterns: readonly UserPattern[]): Promise<void> {
  const masked = async (text: string): Promise<string> =>
    withMarkers(text, merged((await findByUserPatterns(text, patterns)).secrets));
  call.example = await masked(call.example);
  for (const finding of call.findings) finding.reason = await masked(finding.reason);
}
