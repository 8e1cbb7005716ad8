import { allow, deny } from "../../src/engine/decision.ts";
import { definePolicy } from "../../src/engine/policy.ts";
import type { Command } from "../../src/shell/command.ts";
import { optionsOf } from "../../src/shell/options.ts";
import { unwrap } from "../../src/shell/programs/wrappers.ts";
import { listed } from "../../src/shell/tables.ts";
import { quote } from "../shared/quote.ts";
import { findLeak, onlyCounts } from "../shared/secret-output.ts";

export default definePolicy({
  name: "protect-env-vars",
  category: "Environment",
  description: "Keeps the environment, and variables that hold secrets, from being printed.",
  decision: "deny",
  defaultOn: true,
  match: { events: ["PreToolUse"], tools: ["Bash"] },

  fn({ commands }) {
    const dump = commands.find((command) => dumpsEnvironment(command) && !leavesOnlyNames(command));
    if (dump) {
      return deny(
        `${quote(dump)} prints the whole environment, secrets included. Name the variables that you need (\`printenv NAME\`), or list only names (\`env | cut -d= -f1\`).`,
      );
    }
    const leak = findLeak(commands);
    if (!leak) return allow();
    return deny(
      `${quote(leak.command)} prints the secret in $${leak.variable}. To check that it is set, use \`echo "\${${leak.variable}:+set}"\`; to use it, hand it straight to the program.`,
    );
  },

  examples: () => ({
    catches: [
      "env | grep -i token",
      'echo "${NPM_TOKEN:-not set}"',
      "printenv DATABASE_URL",
      "cat /proc/self/environ",
      'echo "$API_KEY" | cut -c1-8',
    ],
    passes: [
      "env | cut -d= -f1",
      "env CI=1 npm test",
      "echo $PATH",
      'echo "${#GITHUB_TOKEN}"',
      'echo "$GH_TOKEN" | docker login --password-stdin',
      "set -e",
    ],
  }),
});

function dumpsEnvironment(command: Command): boolean {
  const { program, args, files, helpOnly } = command;
  if (helpOnly) return false;
  if (program === "set") return args.length === 0;
  if (program === "env") {
    const wrapped = unwrap(command);
    return wrapped?.argv.length === 0 && wrapped.script.length === 0 && !optionsOf(command).has("-i");
  }
  if (listed("printenv export declare typeset", program)) {
    const options = optionsOf(command);
    return options.operands.length === 0 && !options.has("-f", "-F");
  }
  if (listed("get-childitem gci dir ls", program) && args[0]?.text.toLowerCase().startsWith("env:"))
    return true;
  return files.some(
    ({ action, text }) => action === "read" && text.startsWith("/proc/") && text.endsWith("/environ"),
  );
}

function leavesOnlyNames(dump: Command): boolean {
  for (let stage = dump.pipedTo; stage.length > 0; stage = stage[0]?.pipedTo ?? []) {
    if (stage.some((command) => onlyCounts(command) || dropsValues(command))) return true;
  }
  return false;
}

function dropsValues(command: Command): boolean {
  const options = optionsOf(command);
  const script = (options.value("-e") ?? options.operands[0])?.text ?? "";
  switch (command.program) {
    case "cut":
      return (
        options.value("-d", "--delimiter")?.text === "=" && options.value("-f", "--fields")?.text === "1"
      );
    case "awk":
      return options.value("-F")?.text === "=" && /\{\s*print \$1\s*;?\s*\}$/.test(script);
    case "sed":
      return /^s(.)=\.[*+]\$?\1[^&\\]*\1g?$/.test(script);
    case "grep":
      return options.has("-o", "--only-matching") && /^\^(\[\^=\]|[^.^])*$/.test(script);
    default:
      return false;
  }
}
