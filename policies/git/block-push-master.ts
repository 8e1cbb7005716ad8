import { allow, deny } from "../../src/engine/decision.ts";
import { definePolicy } from "../../src/engine/policy.ts";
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
    for (const push of callsWithBranch(ctx, "push", "subtree")) {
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
function destinationsOf({ subcommand, options, operands, branch }: GitCallOnBranch): (string | undefined)[] {
  if (subcommand === "subtree" && operands[0] !== "push") return [];
  if (options.has("--all", "--branches", "--mirror")) return ["*"];
  const refspecs = operands.slice(subcommand === "subtree" ? 2 : 1);
  if (refspecs.length === 0) return options.has("--tags") ? [] : [branch];

  return refspecs.map((refspec, index) => {
    if (refspecs[index - 1] === "tag") return undefined;
    const destination = refspec.slice(refspec.lastIndexOf(":") + 1).replace(/^\+?((refs\/)?heads\/)?/, "");
    if (destination === "HEAD" || destination === "@") return branch;
    return refspec === ":" || destination === "refs/*" ? "*" : destination;
  });
}
