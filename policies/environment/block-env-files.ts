import { basename } from "node:path";
import type { PolicyContext } from "../../src/engine/context.ts";
import { allow, deny } from "../../src/engine/decision.ts";
import { definePolicy } from "../../src/engine/policy.ts";
import type { Command, FileAccess } from "../../src/shell/command.ts";
import { nameMatches, shellMatches } from "../../src/shell/globs.ts";
import { optionsOf } from "../../src/shell/options.ts";
import { running } from "../../src/shell/queries.ts";
import { listed } from "../../src/shell/tables.ts";
import { withRealPath } from "../shared/places.ts";
import { quote } from "../shared/quote.ts";

const TEMPLATE_PARTS = "example sample template dist defaults";
const USUAL_NAMES = ".env .env.local .env.development .env.production .env.staging .env.test";

export default definePolicy({
  name: "block-env-files",
  category: "Environment",
  description: "Keeps .env files from being read, changed, copied or staged.",
  decision: "deny",
  defaultOn: true,
  match: { events: ["PreToolUse"] },

  fn(ctx) {
    const touches = (file: FileAccess) =>
      file.action !== "list" &&
      file.action !== "attributes" &&
      withRealPath(file, ctx).some((one) => isEnvFile(one, ctx));
    const file = ctx.files.find((file) => touches(file) && !isHarmless(file, ctx));
    if (!file) return allow();
    const command = ctx.commands.find((command) => command.files.includes(file));
    return deny(
      `${command ? quote(command) : `${ctx.toolName} of ${quote(file)}`} would ${file.action} a .env file, where secrets are kept. Work from .env.example, or ask the user to make the change.`,
    );
  },

  examples: () => ({
    catches: [
      "cat .env",
      "source .env.production",
      "git add .env.local",
      "tail -n +1 .env*",
      { tool: "Read", input: { file_path: "/home/dev/shop/api/.env" } },
      { tool: "Grep", input: { pattern: "KEY", glob: ".env*" } },
    ],
    passes: [
      "cat .env.example",
      "ls -la .env",
      "grep -q API_KEY .env",
      "cp .env.example .env",
      "node --env-file=.env app.js",
      "echo .env >> .gitignore",
    ],
  }),
});

function isEnvFile({ path, text, glob, only }: FileAccess, { facts }: Pick<PolicyContext, "facts">): boolean {
  // A filter that merely happens to fit, such as `*.*`, is a search of everything and not of these files.
  if (only?.some((pattern) => pattern.includes("env") && canSelect(pattern, nameMatches))) return true;
  const name = basename(path ?? text);
  if (glob) return canSelect(name, shellMatches);
  return (
    isProtectedName(name) && !text.endsWith("/") && (path === undefined || facts.kindOf(path) !== "folder")
  );
}

function isProtectedName(name: string): boolean {
  const lowered = name.toLowerCase();
  return lowered === ".env" || (lowered.startsWith(".env.") && !isTemplateName(lowered));
}

function isTemplateName(name: string): boolean {
  return name.split(".").some((part) => listed(TEMPLATE_PARTS, part));
}

function canSelect(pattern: string, matches: (pattern: string, name: string) => boolean): boolean {
  if (USUAL_NAMES.split(" ").some((name) => matches(pattern, name))) return true;
  return isProtectedName(basename(pattern)) && !matches(pattern, ".env.example");
}

/** Starting a missing .env from its template, or replacing a virtualenv of that name. */
function isHarmless(
  file: FileAccess,
  { commands, facts }: Pick<PolicyContext, "commands" | "facts">,
): boolean {
  const makesVirtualenv = (command: Command) =>
    (listed("venv virtualenv", command.program) || command.args[0]?.text === "venv") &&
    command.args.some((arg) => arg.text === file.text);
  if (file.action === "delete") return file.recursive && commands.some(makesVirtualenv);

  const copy = commands.find((command) => listed("cp cat", command.program) && command.files.includes(file));
  const sources = copy?.files.filter(({ action }) => action === "read") ?? [];
  if (!copy || sources.length === 0 || !sources.every(({ text }) => isTemplateName(basename(text))))
    return false;
  const isGuarded =
    (copy.program === "cp" && optionsOf(copy).has("-n", "--no-clobber")) ||
    running(commands, "test", "[").some(({ args }) => args.some((arg) => arg.text === file.text));
  return isGuarded || file.path === undefined || facts.kindOf(file.path) !== "file";
}
