import { mkdirSync, readdirSync, rmSync, statSync, unlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { dataDir } from "../state/paths.ts";

export const PASS_LIFETIME_MS = 15 * 60 * 1000;

/** Lets the call with this fingerprint through once. A pass is an empty file, and its age is its clock. */
export function grantPass(home: string, fingerprint: string): void {
  const dir = passesDir(home);
  mkdirSync(dir, { recursive: true, mode: 0o700 });
  for (const name of readdirSync(dir)) if (!hasPass(home, name)) rmSync(join(dir, name), { force: true });
  writeFileSync(passPath(home, fingerprint), "", { mode: 0o600 });
}

export function hasPass(home: string, fingerprint: string): boolean {
  try {
    const granted = statSync(passPath(home, fingerprint), { throwIfNoEntry: false })?.mtimeMs;
    return granted !== undefined && Date.now() - granted <= PASS_LIFETIME_MS;
  } catch {
    return false;
  }
}

/** Of several hooks that hold the same call, only one can remove the file. */
export function spendPass(home: string, fingerprint: string): boolean {
  if (!hasPass(home, fingerprint)) return false;
  try {
    unlinkSync(passPath(home, fingerprint));
    return true;
  } catch {
    return false;
  }
}

function passesDir(home: string): string {
  return join(dataDir(home), "passes");
}

function passPath(home: string, fingerprint: string): string {
  return join(passesDir(home), encodeURIComponent(fingerprint));
}
