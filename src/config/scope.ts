import { statSync } from "node:fs";
import { dirname, join } from "node:path";
import type { Problem } from "../engine/problem.ts";
import { dataDir } from "../state/paths.ts";

/** In order of priority. */
export const SCOPES = ["project", "local", "user"] as const;
export type Scope = (typeof SCOPES)[number];

/** `base` is home for the user scope, and the project's root for the other two. */
export function configPath(scope: Scope, base: string): string {
  return join(dataDir(base), scope === "local" ? "policies-config.local.json" : "policies-config.json");
}

/** The folder of convention policy files in a home or a project. */
export function policiesDir(base: string): string {
  return join(dataDir(base), "policies");
}

/** The nearest folder at or above `start`, stopping below home, that holds this user's config or policies. */
export function findConfigRoot(start: string, home: string, problems: Problem[] = []): string | undefined {
  for (let dir = start; dir !== home; dir = dirname(dir)) {
    const owners = ownersOfConfigIn(dir);
    if (owners.length > 0) {
      const user = process.getuid?.();
      if (user === undefined || owners.every((owner) => owner === user)) return dir;
      const file = dataDir(dir);
      problems.push({ file, message: `${file} belongs to another user, so its rules are not applied.` });
    }
    if (dirname(dir) === dir) break;
  }
  return undefined;
}

function ownersOfConfigIn(dir: string): number[] {
  const folderOwner = ownerOf(dataDir(dir));
  if (folderOwner === undefined) return [];
  const contents = [configPath("project", dir), configPath("local", dir), policiesDir(dir)];
  const owners = contents.flatMap((path) => ownerOf(path) ?? []);
  return owners.length > 0 ? [folderOwner, ...owners] : [];
}

function ownerOf(path: string): number | undefined {
  try {
    return statSync(path, { throwIfNoEntry: false })?.uid;
  } catch {
    return undefined;
  }
}
