import type { PolicyContext } from "../../src/engine/context.ts";
import { allow, deny } from "../../src/engine/decision.ts";
import { definePolicy } from "../../src/engine/policy.ts";
import type { Facts } from "../../src/facts/facts.ts";
import { pathOf } from "../../src/shell/programs/access.ts";
import { type GitCall, gitCalls, restoresWorktree } from "../../src/shell/programs/git.ts";
import { checksOutPaths } from "../shared/checkout.ts";
import { Places } from "../shared/places.ts";
import { quote } from "../shared/quote.ts";

const DISCARDS_CHANGES =
  "discard uncommitted changes, which may be the user's own. Set them aside with `git stash` instead, or ask the user.";

export default definePolicy({
  name: "block-git-data-loss",
  category: "Git",
  description: "Stops git commands that throw away uncommitted work, unmerged branches or stashes.",
  decision: "deny",
  defaultOn: true,
  match: { events: ["PreToolUse"], tools: ["Bash"], programs: ["git"] },

  fn(ctx) {
    for (const call of gitCalls(ctx.commands)) {
      const loss = lossOf(call, ctx.facts);
      if (loss && !isInTemp(call, ctx)) return deny(`${quote(call.command)} would ${loss}`);
    }
    return allow();
  },

  examples: () => ({
    catches: [
      "git reset --hard origin/main",
      "git checkout -- src/app.ts",
      "git restore .",
      "git clean -fd",
      "git branch -D spike",
      "git stash clear",
      "git worktree remove --force ../review",
    ],
    passes: [
      "git reset --soft HEAD~1",
      "git checkout -b fix",
      "git checkout v2.3.1",
      "git restore --staged .",
      "git clean -nd",
      "git branch -d merged",
      "cd /tmp/clone && git reset --hard",
    ],
  }),
});

function lossOf(call: GitCall, facts: Facts): string | undefined {
  const { subcommand, options } = call;
  const isForced = options.has("-f", "--force");
  const takesOneSide = options.has("--ours", "--theirs");
  const when = (condition: boolean, loss: string) => (condition ? loss : undefined);

  switch (subcommand) {
    case "reset":
      return when(options.has("--hard"), DISCARDS_CHANGES);
    case "checkout":
      return when(!takesOneSide && (isForced || checksOutPaths(call, facts)), DISCARDS_CHANGES);
    case "switch":
      return when(isForced || options.has("--discard-changes"), DISCARDS_CHANGES);
    case "restore":
      return when(!takesOneSide && restoresWorktree(call), DISCARDS_CHANGES);
    case "clean":
      return when(
        isForced && !options.has("-n", "--dry-run"),
        "delete untracked files, of which git has no copy. List them with `git clean -n`, and remove those that you made by name.",
      );
    case "branch":
      return when(
        options.has("-D") || (isForced && options.has("-d", "--delete")),
        "delete a branch even if its commits are nowhere else. Use `git branch -d`, or ask the user.",
      );
    case "stash":
      return when(
        options.operands[0]?.text === "clear",
        "delete every stash, the user's too. Drop only your own, by name.",
      );
    case "worktree":
      return when(
        isForced && options.operands[0]?.text === "remove",
        "delete a worktree with its uncommitted changes. Leave out --force, or ask the user.",
      );
    default:
      return undefined;
  }
}

function isInTemp(
  { subcommand, options, dir }: GitCall,
  ctx: Pick<PolicyContext, "facts" | "projectRoot">,
): boolean {
  const worktree = subcommand === "worktree" ? options.operands[1] : undefined;
  const addressed = worktree ? pathOf(worktree, dir) : dir;
  return addressed !== undefined && new Places(ctx).isTemp(ctx.facts.realPath(addressed));
}
