import { mkdtempSync, realpathSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

/** Holds every file that this run of the tests or the benchmark makes. */
export const scratchRoot = realpathSync(mkdtempSync(join(tmpdir(), "failproofai-test-")));

export function scratchDir(prefix = "dir") {
  return mkdtempSync(join(scratchRoot, `${prefix}-`));
}
