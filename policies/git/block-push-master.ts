import { allow, deny } from "../../src/engine/decision.ts";
import { definePolicy } from "../../src/engine/policy.ts";
import type { Command } from "../../src/shell/command.ts";
import { textsOf } from "../../src/shell/word.ts";
import { callsWithBranch, type GitCallOnBranch, PROTECTED_BRANCHES } from "../shared/branches.ts";
import { quote } from "../shared/quote.ts";

export default definePolicy({
  name: "block-push-master",
  category: "Git",
  description: "Stops pushes to protected branches.",
  decision: "deny",
  defaultOn: true,
  match: { events: ["PreToolUse"], tools: ["Bash"], programs: ["git"] },
  params: { protectedBranches: PROTECTED_BRANCHES },

  fn(ctx) {
    for (const push of callsWithBranch(ctx, "push")) {
      if (push.options.has("-n", "--dry-run")) continue;
      const destinations = destinationsOf(push);
      const branch = ctx.params.protectedBranches.find((name) =>
        destinations.some((to) => to === name || to === "*"),
      );
      if (branch) {
        return deny(
          `${quote(push.command)} would push to ${branch}, which is protected. Push a feature branch and open a pull request.`,
        );
      }
    }
    return allow();
  },

  examples: () => ({
    catches: [
      "git push origin main",
      "git push origin HEAD:master",
      "git push --all",
      { command: "git push", branch: "main" },
      "git checkout main && git push",
    ],
    passes: [
      "git push -u origin fix/main-menu",
      "git push origin main:backup",
      "git push --dry-run origin main",
      { command: "git push --tags", branch: "main" },
      { command: "git switch -c fix && git push -u origin HEAD", branch: "main" },
    ],
  }),
});

/** The remote branches that a push would change; `*` is all of them. */
function destinationsOf({ options, branch }: GitCallOnBranch): (string | undefined)[] {
  if (options.has("--all", "--branches", "--mirror")) return ["*"];
  const refspecs = options.operands.slice(1);
  if (refspecs.length === 0) return options.has("--tags") ? [] : [branch];

  return refspecs.map(({ text, value, sources }, index) => {
    if (refspecs[index - 1]?.text === "tag") return undefined;
    if (value === undefined && !text.includes(":"))
      return sources.some(namesCurrentBranch) ? branch : undefined;
    const destination = text.slice(text.lastIndexOf(":") + 1).replace(/^\+?((refs\/)?heads\/)?/, "");
    if (destination === "HEAD" || destination === "@") return branch;
    return text === ":" || destination === "refs/*" ? "*" : destination;
  });
}

function namesCurrentBranch({ program, args }: Command): boolean {
  const words = textsOf(args);
  return (
    program === "git" &&
    (words.includes("--show-current") ||
      (words.includes("HEAD") && (words.includes("--abbrev-ref") || words.includes("symbolic-ref"))))
  );
}
