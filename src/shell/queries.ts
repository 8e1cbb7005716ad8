import type { Command } from "./command.ts";
import { listed } from "./tables.ts";

/** The commands that run one of these programs for more than its help. */
export function running(commands: readonly Command[], ...programs: string[]): Command[] {
  return commands.filter((command) => !command.helpOnly && programs.includes(command.program));
}

/** These commands and all that feed them: through pipes, or through a substitution that they print. */
export function withFeeders(commands: readonly Command[]): Command[] {
  const all = new Set(commands);
  for (const command of all) {
    const { program, args, input, pipedFrom } = command;
    const printed = listed("echo printf cat", program) ? [...args, ...(input ? [input] : [])] : [];
    const piped = listed("echo printf", program) ? [] : pipedFrom;
    for (const feeder of [...piped, ...printed.flatMap((word) => word.sources)]) all.add(feeder);
  }
  return [...all];
}

/** These commands and those that they would run through `ssh`, `docker` or `kubectl`. */
export function withRemote(commands: readonly Command[]): Command[] {
  return commands.flatMap((command) => [command, ...withRemote(command.remote)]);
}
