// Codex skips a hook that the user has not trusted, and `codex exec` says nothing about it.
import { join } from "node:path";
import { readUserFile } from "../../state/edit-file.ts";
import { isObject, type JsonObject, messageOf } from "../../text/values.ts";
import {
  byteOrderMarkIn,
  projectHooksSkipped,
  readClientJson,
  realFolder,
  valueAt,
} from "../client-config.ts";
import type { Diagnosis, Installation, Workplace } from "../settings.ts";
import { codexDir } from "./locations.ts";

export const TRUST_HOOKS_STEP = "Start codex, type /hooks, and trust failproofai's hooks.";
const DEFAULT_TIMEOUT_SECONDS = 600;

export function diagnoseCodex(installations: readonly Installation[], place: Workplace): Diagnosis[] {
  const path = join(codexDir(place.env), "config.toml");
  let config: unknown;
  try {
    config = Bun.TOML.parse(readUserFile(path) ?? "");
  } catch (error) {
    const message = `${path} cannot be read, so Codex's trust in our hooks is unknown: ${messageOf(error)}`;
    return [{ level: "error", message, fix: "Correct the file." }];
  }

  const found = installations.flatMap((file) => diagnoseFile(file, config));
  for (const feature of ["hooks", "codex_hooks"]) {
    if (valueAt(config, "features", feature) !== false) continue;
    const fix = `Remove "${feature} = false" from its [features].`;
    found.push({ level: "error", message: `${path} switches Codex's hooks off.`, fix });
  }
  const isTrusted = [place.project, realFolder(place.project)].some(
    (folder) => valueAt(config, "projects", folder, "trust_level") === "trusted",
  );
  if (isTrusted) return found;
  const untrusted = `Codex does not trust ${place.project}, so it skips the project's hooks.`;
  return [
    ...projectHooksSkipped(installations, untrusted, "Start codex in the project and trust it."),
    ...found,
  ];
}

export function whyCodexIgnores(path: string): Diagnosis[] {
  const unknownKeys = Object.keys(readClientJson(path)).filter(
    (key) => key !== "hooks" && key !== "description",
  );
  return [
    ...byteOrderMarkIn("Codex", path),
    ...unknownKeys.map(
      (key): Diagnosis => ({
        level: "error",
        message: `Codex ignores all of ${path}, because it has a "${key}" key.`,
        fix: "Remove that key.",
      }),
    ),
  ];
}

function diagnoseFile(file: Installation, config: unknown): Diagnosis[] {
  const { path, hooks } = file;
  if (hooks.length === 0) return [];
  const unreadable = whyCodexIgnores(path);
  if (unreadable.length > 0) return unreadable;
  const json = readClientJson(path);
  const skipped = hooks.filter(({ event, command }) => !isHookTrusted(path, json, event, command, config));
  if (skipped.length === 0) return [];
  const events = skipped.map(({ event }) => event).join(", ");
  const message = `Codex skips our hooks in ${path} that are not trusted or are switched off: ${events}.`;
  return [{ level: "error", message, fix: TRUST_HOOKS_STEP }];
}

/** Trust is stored by the hook's place in its file, with a hash of what it runs. */
function isHookTrusted(
  path: string,
  json: JsonObject,
  event: string,
  command: string,
  config: unknown,
): boolean {
  const eventKey = event.replace(/(?<=.)[A-Z]/g, "_$&").toLowerCase();
  return objectsIn(valueAt(json, "hooks", event)).some((group, groupIndex) =>
    objectsIn(group.hooks).some((entry, index) =>
      [path, realFolder(path)].some((file) => {
        const state = valueAt(config, "hooks", "state", `${file}:${eventKey}:${groupIndex}:${index}`);
        if (entry.command !== command || !isObject(state)) return false;
        return state.enabled !== false && state.trusted_hash === hashOf(eventKey, group, entry);
      }),
    ),
  );
}

/** Codex hashes this JSON, with its keys in alphabetical order. */
function hashOf(event_name: string, { matcher }: JsonObject, entry: JsonObject): string {
  const { command, onFailure, statusMessage, timeout = DEFAULT_TIMEOUT_SECONDS } = entry;
  const hooks = [{ async: false, command, onFailure, statusMessage, timeout, type: "command" }];
  return `sha256:${Bun.CryptoHasher.hash("sha256", JSON.stringify({ event_name, hooks, matcher }), "hex")}`;
}

function objectsIn(list: unknown): JsonObject[] {
  return Array.isArray(list) ? list.filter(isObject) : [];
}
