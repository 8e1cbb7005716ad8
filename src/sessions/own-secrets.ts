// The formats of secrets that the user added to `sanitize-api-keys`. Unlike the known ones, they are matched in a worker.
import sanitizeApiKeys from "../../policies/sanitize/sanitize-api-keys.ts";
import type { Item } from "../agents/transcripts.ts";
import { activate } from "../config/activate.ts";
import { loadConfig } from "../config/load.ts";
import { findConfigRoot } from "../config/scope.ts";
import { textOf, valueWithMarkers } from "../secrets/json-text.ts";
import { merged } from "../secrets/secret.ts";
import { findByUserPatterns, type UserPattern } from "../secrets/user-patterns.ts";

export type OwnPatterns = readonly UserPattern[];
export type PatternLookup = (folder: string | undefined) => Promise<OwnPatterns>;

/** Gives the patterns in force in a folder. It reads each config once, so make one for each request. */
export function patternLookup(home: string): PatternLookup {
  const byFolder = new Map<string, Promise<OwnPatterns>>();
  const byRoot = new Map<string, Promise<OwnPatterns>>();
  const load = async (root: string): Promise<OwnPatterns> => {
    const { policies } = await activate([sanitizeApiKeys], await loadConfig(root, home, [sanitizeApiKeys]));
    return policies[0]?.params.additionalPatterns as OwnPatterns;
  };
  return (folder = home) =>
    byFolder.getOrInsertComputed(folder, () =>
      byRoot.getOrInsertComputed(findConfigRoot(folder, home, []) ?? home, load),
    );
}

/** A text or a JSON value with a marker for each match. Like `mask`, it must come before any cut. */
export async function withoutOwnSecrets<Value>(value: Value, patterns: OwnPatterns): Promise<Value> {
  if (patterns.length === 0 || value === undefined) return value;
  const { secrets } = await findByUserPatterns(textOf(value), patterns);
  return secrets.length > 0 ? (valueWithMarkers(value, merged(secrets)) as Value) : value;
}

/** The same for all that is shown of an item. Its ids stay, whatever they look like. */
export async function itemWithoutOwnSecrets<Kind extends Item>(
  item: Kind,
  patterns: OwnPatterns,
): Promise<Kind> {
  if (patterns.length === 0) return item;
  if (item.kind === "call") return { ...item, input: await withoutOwnSecrets(item.input, patterns) };
  const text = await withoutOwnSecrets(item.text, patterns);
  if (item.kind !== "result") return { ...item, text };
  return { ...item, text, changes: await withoutOwnSecrets(item.changes, patterns) };
}
