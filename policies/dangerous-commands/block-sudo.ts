import { allow, deny } from "../../src/engine/decision.ts";
import { definePolicy } from "../../src/engine/policy.ts";

export default definePolicy({
  name: "block-sudo",
  category: "Dangerous Commands",
  description: "Stops commands from running as root or as another user.",
  decision: "deny",
  defaultOn: true,
  match: { events: ["PreToolUse", "PermissionRequest"], tools: ["Bash"], programs: ["sudo"] },
  params: { allowPatterns: { type: "string[]", default: [], description: "Commands to let through." } },

  fn({ commands }) {
    const offender = commands.find((command) => command.program === "sudo");
    return offender ? deny(`\`${offender.text}\` would run with root's rights.`) : allow();
  },

  examples: () => ({ catches: ["sudo apt-get install jq"], passes: ["command -v sudo"] }),
});
