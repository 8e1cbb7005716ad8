import { mkdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { builtinPolicies } from "../../policies/catalog.ts";
import { repoRoot, type Sandbox } from "../support/sandbox.ts";

export const SETTINGS = "~/.claude/settings.json";
export const CONFIG = "~/.failproofai/policies-config.json";
export const PROJECT_CONFIG = ".failproofai/policies-config.json";

export const allNames = builtinPolicies.map(({ name }) => name);
export const defaults = builtinPolicies.filter(({ defaultOn }) => defaultOn).map(({ name }) => name);

export const policies = (box: Sandbox, ...args: string[]) => box.run(["policies", ...args]);
export const json = (box: Sandbox, path: string) => JSON.parse(box.read(path));

/** Puts a program on the sandbox's PATH. */
export function link(box: Sandbox, name: string, target: string) {
  const bin = join(box.root, "bin");
  if (mkdirSync(bin, { recursive: true })) box.env.PATH = `${bin}:${box.env.PATH}`;
  symlinkSync(target, join(bin, name));
}

export function linkClaude(box: Sandbox) {
  link(box, "claude", join(repoRoot, "node_modules/.bin/claude"));
}

export function customPolicy(name: string, event = "PreToolUse", prelude = "") {
  return `import { customPolicies, allow } from "failproofai";
${prelude}
customPolicies.add({ name: "${name}", description: "Mine.", match: { events: ["${event}"] }, fn: () => allow() });`;
}

/** The entries that the original writes. */
export function legacyHooks(program: string) {
  const entry = (event: string) => ({
    type: "command",
    command: `${program} --hook ${event}`,
    timeout: 60000,
    __failproofai_hook__: true,
  });
  const events = ["PreToolUse", "Stop", "PreCompact", "WorktreeCreate"];
  return Object.fromEntries(events.map((event) => [event, [{ hooks: [entry(event)] }]]));
}
