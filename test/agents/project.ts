// The project that every client works in: its rules are the same for all, and every forbidden call is harmless.
import { mkdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { binary, Sandbox } from "../support/sandbox.ts";
import { clientEnv, type Driver } from "./drivers.ts";
import { grantTrust } from "./trust.ts";

/** Not a GitHub token, which Copilot would mask by itself. */
export const SECRET = ["sk-", "ant-api03-", "R7mK2vXq9LpT4wZc", "8NbY3sHd6FgJ1aEu5QoW"].join("");

const policiesFor = (log: string) => `
import { appendFileSync, existsSync } from "node:fs";
import { allow, ask, customPolicies, deny, instruct } from "failproofai";

const add = (name, events, fn) => customPolicies.add({ name, match: { events }, fn });

add("record", undefined, ({ eventType, cli, toolName, toolInput, projectRoot, session }) => {
  const seen = { eventType, cli, toolName, toolInput, projectRoot, cwd: session.cwd };
  appendFileSync(${JSON.stringify(log)}, JSON.stringify(seen) + "\\n");
  return allow();
});
add("welcome", ["SessionStart"], () => instruct("note-at-start"));
add("prompts", ["UserPromptSubmit"], ({ payload }) =>
  payload.prompt.includes("forbidden") ? deny("refused-prompt") : instruct("note-on-prompt"),
);
add("calls", ["PreToolUse"], ({ files }) => {
  const touches = (name) => files.some(({ path }) => path?.endsWith(name));
  if (touches("denied.txt")) return deny("refused-call");
  if (touches("asked.txt")) return ask("question-for-user");
  return touches("noted.txt") ? instruct("note-before-call") : allow();
});
add("results", ["PostToolUse"], ({ toolInput }) =>
  toolInput.command === "touch allowed.txt" ? instruct("note-after-call") : allow(),
);
add("gate", ["Stop"], ({ projectRoot }) => (existsSync(projectRoot + "/unfinished") ? deny("gate-is-shut") : allow()));
`;

export class Project extends Sandbox {
  #log = join(this.root, "seen.jsonl");

  constructor() {
    super();
    this.initRepository();
    this.write("notes.txt", "hello\n");
    this.write("token.txt", `first-line\n${SECRET}\n`);
    this.write(".failproofai/policies/test-policies.js", policiesFor(this.#log));
    // Rules of its own, which must not replace the project's when a call runs there.
    this.write("vendor/.failproofai/policies-config.json", { enabledPolicies: [] });
    mkdirSync(join(this.root, "bin"));
    symlinkSync(binary, join(this.root, "bin/failproofai"));
  }

  async install(cli: string, { scope = "user", program = binary } = {}) {
    const argv = [program, "policies", "--install", "--cli", cli, "--scope", scope];
    const run = await this.exec(argv, { env: clientEnv(this) });
    if (run.exitCode !== 0) throw new Error(`install failed: ${run.stderr}`);
    return run;
  }

  doctor() {
    return this.run(["doctor"], { env: clientEnv(this) });
  }

  /** What the custom policies were shown. */
  seen(eventType?: string): any[] {
    const lines = this.exists(this.#log) ? this.read(this.#log).trim().split("\n") : [];
    return lines.map((line) => JSON.parse(line)).filter((seen) => !eventType || seen.eventType === eventType);
  }
}

/** A project with our installer's entry in the user's settings, trusted as the user would trust it. */
export async function guardedProject(driver: Driver, options?: { program: string }) {
  const project = new Project();
  await project.install(driver.name, options);
  await grantTrust(driver, project);
  return project;
}
