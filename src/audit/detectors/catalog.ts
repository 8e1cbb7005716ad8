import type { Policy } from "../../engine/policy.ts";
import type { Detector } from "./detector.ts";
import findFromRoot from "./find-from-root.ts";
import gitCommitNoVerify from "./git-commit-no-verify.ts";
import preferEditOverReadCat from "./prefer-edit-over-read-cat.ts";
import preferEditOverSedAwk from "./prefer-edit-over-sed-awk.ts";
import preferWriteOverHeredoc from "./prefer-write-over-heredoc.ts";
import redundantCdCwd from "./redundant-cd-cwd.ts";
import rereadAfterEdit from "./reread-after-edit.ts";
import sleepPollingLoop from "./sleep-polling-loop.ts";

export const detectors: readonly Detector[] = [
  findFromRoot,
  gitCommitNoVerify,
  preferEditOverReadCat,
  preferEditOverSedAwk,
  preferWriteOverHeredoc,
  redundantCdCwd,
  rereadAfterEdit,
  sleepPollingLoop,
];

export function isDetector(policy: Policy): policy is Detector {
  return detectors.includes(policy as Detector);
}
