import { basename } from "node:path";
import type { PolicyContext } from "../../src/engine/context.ts";
import { allow, deny } from "../../src/engine/decision.ts";
import { definePolicy } from "../../src/engine/policy.ts";
import type { Command, FileAccess } from "../../src/shell/command.ts";
import { nameMatches, shellMatches } from "../../src/shell/globs.ts";
import { optionsOf } from "../../src/shell/options.ts";
import { running } from "../../src/shell/queries.ts";
import { listed } from "../../src/shell/tables.ts";
import { textsOf } from "../../src/shell/word.ts";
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
    const touched = ctx.files.filter(touches);
    if (touched.length === 0) return allow();
    const harmless = new Set([...virtualenvsReplaced(ctx.commands), ...copiesOfTemplates(ctx)]);
    const file = touched.find((file) => !harmless.has(file) && !writesFixture(file, ctx));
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

/** The recursive deletes of a folder that the call also makes a virtualenv in. */
function virtualenvsReplaced(commands: readonly Command[]): FileAccess[] {
  const makers = commands.filter(
    ({ program, args }) => listed("venv virtualenv", program) || args[0]?.text === "venv",
  );
  const folders = argumentsOf(makers);
  return commands
    .flatMap((command) => command.files)
    .filter(({ action, recursive, text }) => action === "delete" && recursive && folders.has(text));
}

/** The writes that copy a template to a file that does not exist yet. */
function copiesOfTemplates({ commands, facts }: Surroundings): FileAccess[] {
  const tested = argumentsOf(running(commands, "test", "["));
  return running(commands, "cp", "cat").flatMap((copy) => {
    const sources = copy.files.filter(({ action }) => action === "read");
    if (sources.length === 0 || !sources.every(({ text }) => isTemplateName(basename(text)))) return [];
    const neverReplaces = copy.program === "cp" && optionsOf(copy).has("-n", "--no-clobber");
    const isNew = ({ path, text }: FileAccess) =>
      neverReplaces || tested.has(text) || path === undefined || facts.kindOf(path) !== "file";
    return copy.files.filter((file) => file.action === "write" && isNew(file));
  });
}

/** Output that is redirected to a .env in temp shows no secret, and replaces none that matters. */
function writesFixture({ action, path, redirection }: FileAccess, ctx: Surroundings): boolean {
  if (action !== "write" || !redirection || path === undefined) return false;
  return new Places(ctx).isTemp(ctx.facts.realPath(path));
}

function argumentsOf(commands: readonly Command[]): Set<string> {
  return new Set(commands.flatMap(({ args }) => textsOf(args)));
}
