import { allow, deny } from "../../src/engine/decision.ts";
import { definePolicy } from "../../src/engine/policy.ts";
import { running } from "../../src/shell/queries.ts";
import { textsOf } from "../../src/shell/word.ts";
import { ALLOW_PATTERNS, unexcused } from "../shared/allow-patterns.ts";
import { quote } from "../shared/quote.ts";

const ELEVATORS = ["sudo", "sudoedit", "doas", "pkexec", "su", "runas"];

export default definePolicy({
  name: "block-sudo",
  category: "Dangerous Commands",
  description: "Stops commands from running as root or as another user.",
  decision: "deny",
  defaultOn: true,
  match: {
    events: ["PreToolUse", "PermissionRequest"],
    tools: ["Bash"],
    programs: [...ELEVATORS, "start-process", "saps"],
  },
  params: { allowPatterns: ALLOW_PATTERNS },

  fn({ commands, params }) {
    const asAdministrator = running(commands, "start-process", "saps").filter(({ args }) =>
      /-verb[: ]runas\b/i.test(textsOf(args).join(" ")),
    );
    const [command] = unexcused(
      [...running(commands, ...ELEVATORS), ...asAdministrator],
      params.allowPatterns,
    );
    if (!command) return allow();
    return deny(
      `${quote(command)} would run with another user's rights, beyond the reach of any undo. Do it without them, or give the user the command to run.`,
    );
  },

  examples: () => ({
    catches: [
      "sudo apt-get install jq",
      "make && sudo make install",
      "su -c 'service nginx reload' root",
      { command: "sudo systemctl stop redis", params: { allowPatterns: ["sudo systemctl status"] } },
    ],
    passes: [
      "command -v sudo",
      'git commit -m "Drop sudo from the installer"',
      { command: "sudo systemctl status redis", params: { allowPatterns: ["sudo systemctl status"] } },
    ],
  }),
});
