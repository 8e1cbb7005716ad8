import { allow, deny } from "../../src/engine/decision.ts";
import { definePolicy } from "../../src/engine/policy.ts";
import type { Command } from "../../src/shell/command.ts";
import { optionsOf } from "../../src/shell/options.ts";
import { running } from "../../src/shell/queries.ts";
import { listed, lookUp } from "../../src/shell/tables.ts";
import { textsOf } from "../../src/shell/word.ts";
import { ALLOW_PATTERNS, unexcused } from "../shared/allow-patterns.ts";
import { quote } from "../shared/quote.ts";

const pipelineActionsOf = lookUp<string>(() => ({
  workflow: "run enable disable",
  run: "rerun cancel",
  pr: "merge",
  release: "create new delete",
  cache: "delete",
  secret: "set delete remove",
}));

export default definePolicy({
  name: "block-gh-pipeline",
  category: "Infra Commands",
  description: "Stops gh from merging, releasing, starting or cancelling workflows, and changing secrets.",
  decision: "deny",
  defaultOn: false,
  match: { events: ["PreToolUse"], tools: ["Bash"], programs: ["gh"] },
  params: { allowPatterns: ALLOW_PATTERNS },

  fn({ commands, params }) {
    const [command] = unexcused(running(commands, "gh").filter(drivesPipeline), params.allowPatterns);
    if (!command) return allow();
    return deny(
      `${quote(command)} would merge, release or change what CI runs, for everyone. Leave that step to the user.`,
    );
  },

  examples: () => ({
    catches: [
      "gh pr merge 218 --squash",
      "gh -R acme/shop workflow run deploy.yml",
      "gh api -X PUT repos/acme/shop/pulls/218/merge",
    ],
    passes: [
      "gh pr create --fill",
      "gh run watch",
      "gh api repos/acme/shop/pulls/218/merge",
      { command: "gh run rerun 99", params: { allowPatterns: ["gh run rerun *"] } },
    ],
  }),
});

function drivesPipeline(command: Command): boolean {
  const options = optionsOf(command);
  const [group = "", action = ""] = textsOf(options.operands);
  if (group !== "api") return listed(pipelineActionsOf(group), action);
  const sendsBody = options.has("-f", "-F", "--field", "--raw-field", "--input");
  const method = options.value("-X", "--method")?.text.toUpperCase() ?? (sendsBody ? "POST" : "GET");
  return (
    method !== "GET" && /\/(merges?|dispatches|rerun(-failed-jobs)?|(force-)?cancel)\/?(\?|$)/.test(action)
  );
}
