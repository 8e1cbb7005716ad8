import { join, resolve } from "node:path";

export type Env = Record<string, string | undefined>;

/** Stands in for an unset HOME: nothing can be read from it or written below it. */
export const NO_HOME = "/dev/null";

export function homeOf(env: Env): string {
  const home = env.HOME || env.USERPROFILE;
  return home ? resolve(home) : NO_HOME;
}

/** The `.failproofai` folder of a home or a project. */
export function dataDir(base: string): string {
  return join(base, ".failproofai");
}

export function dashboardTokenPath(home: string): string {
  return join(dataDir(home), "dashboard-token");
}
