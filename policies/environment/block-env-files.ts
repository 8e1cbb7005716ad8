import { basename } from "node:path";
import type { PolicyContext } from "../../src/engine/context.ts";
import { allow, deny } from "../../src/engine/decision.ts";
import { definePolicy } from "../../src/engine/policy.ts";
import type { Command, FileAccess } from "../../src/shell/command.ts";
import { nameMatches, shellMatches } from "../../src/shell/globs.ts";
import { optionsOf } from "../../src/shell/options.ts";
import { commandTouching, running } from "../../src/shell/queries.ts";
import { listed } from "../../src/shell/tables.ts";
import { Places, readingsOf } from "../shared/places.ts";
import { quoteAccess } from "../shared/quote.ts";

type Surroundings = Pick<PolicyContext, "commands" | "facts" | "projectRoot">;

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
      readingsOf(file, ctx).some((one) => isEnvFile(one, ctx));
    const file = ctx.files.find((file) => touches(file) && !isHarmless(file, ctx));
    if (!file) return allow();
    return deny(
      `${quoteAccess(file, ctx)} would ${file.action} a .env file, where secrets are kept. Work from .env.example, or ask the user to make the change.`,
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
      "echo DEBUG=1 > /tmp/fixture/.env",
    ],
  }),
});

function isEnvFile({ path, text, glob, only }: FileAccess, { facts }: Surroundings): boolean {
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

function isHarmless(file: FileAccess, ctx: Surroundings): boolean {
  if (file.action === "delete")
    return file.recursive && ctx.commands.some((one) => makesVirtualenv(one, file));
  return file.action === "write" && (writesFixture(file, ctx) || startsFromTemplate(file, ctx));
}

function makesVirtualenv({ program, args }: Command, { text }: FileAccess): boolean {
  return (
    (listed("venv virtualenv", program) || args[0]?.text === "venv") && args.some((arg) => arg.text === text)
  );
}

/** Output that is redirected to a .env in temp shows no secret, and replaces none that matters. */
function writesFixture({ path, redirection }: FileAccess, ctx: Surroundings): boolean {
  return redirection !== undefined && path !== undefined && new Places(ctx).isTemp(ctx.facts.realPath(path));
}

/** Whether a template is copied to a .env that does not exist yet. */
function startsFromTemplate(file: FileAccess, { commands, facts }: Surroundings): boolean {
  const copy = commandTouching(commands, file);
  if (!copy || !listed("cp cat", copy.program)) return false;
  const sources = copy.files.filter(({ action }) => action === "read");
  if (sources.length === 0 || !sources.every(({ text }) => isTemplateName(basename(text)))) return false;

  const isGuarded =
    (copy.program === "cp" && optionsOf(copy).has("-n", "--no-clobber")) ||
    running(commands, "test", "[").some(({ args }) => args.some((arg) => arg.text === file.text));
  return isGuarded || file.path === undefined || facts.kindOf(file.path) !== "file";
}
