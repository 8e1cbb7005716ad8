import type * as Declared from "failproofai";
import { allow, ask, deny, instruct } from "../../engine/decision.ts";
import type { Command } from "../../shell/command.ts";

/** The arguments of `customPolicies.add`, unchecked, from the file that is being loaded. */
let added: Declared.CustomPolicy[] = [];

/** Hands over what has been added since the last time. */
export function takeAdded(): unknown[] {
  const taken = added;
  added = [];
  return taken;
}

/** Makes `import … from "failproofai"` work in this thread, whatever is or is not installed. */
export function provideModule(llm: Declared.Llm): void {
  const api: Omit<typeof Declared, "default"> = {
    customPolicies: {
      add(policy) {
        added.push(policy as Declared.CustomPolicy);
      },
    },
    getCustomHooks: () => [...added],
    clearCustomHooks() {
      added = [];
    },
    allow,
    deny,
    ask,
    instruct,
    llm,
    // Loaded on first use. The commands are the analyser's own, of which the public type shows a part.
    optionsOf: (command) => {
      const { optionsOf } = require("../../shell/options.ts") as typeof import("../../shell/options.ts");
      return optionsOf(command as Command);
    },
    gitCalls: (commands, ...subcommands) => {
      const { gitCalls } =
        require("../../shell/programs/git.ts") as typeof import("../../shell/programs/git.ts");
      return gitCalls(commands as readonly Command[], ...subcommands);
    },
  };
  Bun.plugin({
    name: "failproofai",
    setup(build) {
      for (const name of ["failproofai", "claudeye"]) {
        build.module(name, () => ({ exports: { ...api, default: api }, loader: "object" }));
      }
    },
  });
}
