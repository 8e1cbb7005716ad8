import type { Command } from "commander";

/**
 * Ends a command's help with example invocations, each given without the leading `failproofai`.
 * The first also follows a mistake in its arguments.
 */
export function withExamples(command: Command, ...examples: string[]): Command {
  const title = examples.length === 1 ? "Example" : "Examples";
  const lines = examples.map((example) => `failproofai ${example}`);
  return command
    .addHelpText("after", `\n${title}:\n  ${lines.join("\n  ")}`)
    .showHelpAfterError(`Example: ${lines[0]}\nFor more, add --help.`);
}
