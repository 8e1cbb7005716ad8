import { type Env, homeOf } from "../state/paths.ts";
import { kindOf, realPath } from "./disk.ts";
import type { Facts, GuardFiles } from "./facts.ts";
import { currentBranch, isRef, upstreamOf } from "./git-refs.ts";

export interface LiveFactsOptions {
  env: Env;
  guardFiles(): GuardFiles;
  sessionId?: string;
  /** Asking must leave no trace, as for `explain`. */
  dryRun?: boolean;
}

/** Facts answered by this machine, each looked up only when a policy asks. */
export function liveFacts({ env, guardFiles }: LiveFactsOptions): Facts {
  return {
    home: homeOf(env),
    tmpDir: env.TMPDIR || undefined,
    kindOf,
    realPath,
    branch: (dir) => currentBranch(dir, env),
    isRef: (dir, name) => isRef(dir, name, env),
    upstream: (dir, branch) => upstreamOf(dir, branch, env),
    guardFiles,
  };
}
