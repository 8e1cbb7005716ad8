// What the agents' settings share when they look at the machine and at a client's own files.
import { existsSync, readFileSync, realpathSync } from "node:fs";
import type { Scope } from "../config/scope.ts";
import { readUserFile } from "../state/edit-file.ts";
import type { Env } from "../state/paths.ts";
import { isObject, type JsonObject } from "../text/values.ts";
import type { EventNames } from "./decoding.ts";
import { parseSettings } from "./json-hook-file.ts";
import type { Diagnosis, Installation, Workplace } from "./settings.ts";

export function isClientPresent(program: string, configDir: string, env: Env): boolean {
  return existsSync(configDir) || Bun.which(program, { PATH: env.PATH ?? "" }) !== null;
}

/** The agent's names for those of `events` that it has. A custom policy may have used either name. */
export function nativeEventsAmong(names: EventNames, events: readonly string[]): string[] {
  return Object.entries(names)
    .filter((pair) => pair.some((name) => events.includes(name)))
    .map(([nativeType]) => nativeType);
}

/** A client's own JSON file. One that is missing or unreadable grants and switches off nothing. */
export function readClientJson(path: string): JsonObject {
  try {
    return parseSettings(readUserFile(path) ?? "", { allowsComments: true });
  } catch {
    return {};
  }
}

/** For a client that cannot read a file with a byte order mark, which our edits keep like all else. */
export function byteOrderMarkIn(label: string, path: string): Diagnosis[] {
  if (!readFileSync(path, "utf8").startsWith("\ufeff")) return [];
  const message = `${label} cannot read ${path}, because it starts with a byte order mark.`;
  return [{ level: "error", message, fix: "Save it as UTF-8 without a BOM." }];
}

/** The files that hold hooks of ours. */
export function pathsInUse(installations: readonly Installation[]): string[] {
  return installations.filter(({ hooks }) => hooks.length > 0).map(({ path }) => path);
}

export function valueAt(json: unknown, ...keys: string[]): unknown {
  return keys.reduce((value, key) => (isObject(value) ? value[key] : undefined), json);
}

/** Clients compare folders with their links resolved. */
export function realFolder(path: string): string {
  return existsSync(path) ? realpathSync(path) : path;
}

function hasHooksIn(scope: Scope, installations: readonly Installation[]): boolean {
  return installations.some((file) => file.scope === scope && file.hooks.length > 0);
}

/** A project's hooks are skipped. That costs no protection while the user's own hooks run. */
export function projectHooksSkipped(
  installations: readonly Installation[],
  message: string,
  fix: string,
): Diagnosis[] {
  if (!hasHooksIn("project", installations)) return [];
  return [{ level: hasHooksIn("user", installations) ? "warning" : "error", message, fix }];
}

/** For a client that looks for a project's hooks only in the folder where it starts. */
export function startedBelowProject(
  label: string,
  installations: readonly Installation[],
  { cwd, project }: Workplace,
): Diagnosis[] {
  if (cwd === project || hasHooksIn("user", installations)) return [];
  return projectHooksSkipped(
    installations,
    `${label} loads the project's hooks only when it starts in ${project}, not in this folder.`,
    "Start it there, or install in the user scope.",
  );
}
