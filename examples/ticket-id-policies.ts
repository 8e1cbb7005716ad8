// Wants a ticket id in every commit message, and suggests the one in the branch's name.
import { allow, customPolicies, deny, gitCalls } from "failproofai";

customPolicies.add({
  name: "require-ticket-id",
  description: "Commit messages name a ticket.",
  match: { events: ["PreToolUse"], programs: ["git"] },
  params: {
    pattern: {
      type: "string",
      default: "\\b[A-Z][A-Z0-9]+-\\d+\\b",
      description: "A regular expression for an id.",
    },
  },
  fn({ commands, facts, params, projectRoot }) {
    const ticket = new RegExp(params.pattern);
    for (const { command, options, dir } of gitCalls(commands, "commit")) {
      // A scratch repository elsewhere is not the team's.
      if (dir && !`${dir}/`.startsWith(`${projectRoot}/`)) continue;
      const message = options.values("-m", "--message");
      if (command.input && options.value("-F", "--file")?.value === "-") message.push(command.input);
      // With no message in the call, as in `--amend --no-edit`, there is nothing to judge.
      if (message.length === 0 || message.some((part) => ticket.test(part.text))) continue;

      const likely = dir && facts.branch(dir)?.match(ticket)?.[0];
      return deny(
        `The commit message names no ticket. ${likely ? `Add ${likely}.` : "Ask the user for its id."}`,
      );
    }
    return allow();
  },
  examples: {
    catches: [
      "git commit -am 'Fix the total'",
      "git -C api commit --message=wip && echo SHOP-12",
      "git commit -F - <<EOF\nFix the total\nEOF",
    ],
    passes: [
      "git commit -m 'SHOP-12: fix the total'",
      "git commit -m \"$(cat <<'EOF'\nFix the total\n\nRefs SHOP-12\nEOF\n)\"",
      "git commit --amend --no-edit",
      "cd /tmp/experiment && git commit -m init",
      "echo 'git commit -m wip'",
      { command: "git commit -m 'Fix #12'", params: { pattern: "#\\d+" } },
    ],
  },
});
