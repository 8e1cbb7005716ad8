import { isWithin } from "../shell/paths.ts";
import type { Facts, GuardFiles } from "./facts.ts";

/** What a transcript or an example says about the moment of a call. Plain data. */
export interface FactRecord {
  home: string;
  projectRoot: string;
  branch?: string;
  guardFiles?: GuardFiles;
}

/** Facts that never touch today's machine. */
export function recordedFacts(record: FactRecord): Facts {
  return {
    home: record.home,
    tmpDir: undefined,
    kindOf: () => undefined,
    realPath: (path) => path,
    branch: (dir) => (isWithin(dir, record.projectRoot) ? record.branch : undefined),
    isRef: () => undefined,
    upstream: () => undefined,
    guardFiles: () => record.guardFiles ?? { settings: [], folders: [], logins: [] },
  };
}
