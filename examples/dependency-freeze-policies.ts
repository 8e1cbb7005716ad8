// No dependency is added, removed or updated. Installing what the lock file lists is fine.
import { basename } from "node:path";
import { allow, type Command, customPolicies, deny, optionsOf } from "failproofai";

const MANAGERS = ["npm", "pnpm", "yarn", "bun", "cargo", "uv", "poetry"];
const CHANGES = ["add", "remove", "rm", "uninstall", "update", "up", "upgrade"];
const LOCK_FILES = [
  "package-lock.json",
  "pnpm-lock.yaml",
  "yarn.lock",
  "bun.lock",
  "Cargo.lock",
  "uv.lock",
  "poetry.lock",
];

function changesDependencies(command: Command, exempt: readonly string[]): boolean {
  if (command.helpOnly || !MANAGERS.includes(command.program)) return false;
  const options = optionsOf(command);
  const [verb = "", ...packages] = options.operands.map((word) => word.text);
  if (options.has("-g", "--global", "--dry-run")) return false;
  if (packages.length > 0 && packages.every((name) => exempt.includes(name))) return false;
  // `cargo install` puts a program on the machine, and leaves the project alone.
  const installs = (verb === "install" || verb === "i") && command.program !== "cargo";
  return CHANGES.includes(verb) || (installs && packages.length > 0);
}

customPolicies.add({
  name: "freeze-dependencies",
  description: "Dependencies stay as they are until the release is out.",
  match: { events: ["PreToolUse"] },
  params: { exempt: { type: "string[]", default: [], description: "Packages that may still change." } },
  fn({ commands, files, params }) {
    const offender =
      commands.find((command) => changesDependencies(command, params.exempt)) ??
      files.find(
        ({ action, text }) =>
          (action === "write" || action === "delete") && LOCK_FILES.includes(basename(text)),
      );
    if (!offender) return allow();
    return deny(`Dependencies are frozen, so leave \`${offender.text}\` alone. Work with what is installed.`);
  },
  examples: {
    catches: [
      "npm install -D left-pad",
      "cd api && uv add httpx",
      "cargo update",
      "rm package-lock.json && npm install",
    ],
    passes: [
      "npm ci",
      "npm install",
      "npm run update",
      "cat yarn.lock",
      { command: "pnpm update @shop/ui", params: { exempt: ["@shop/ui"] } },
    ],
  },
});
