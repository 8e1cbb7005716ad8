import { basename } from "node:path";
import { forEachChild, parse, type SyntaxNode } from "unbash";
import type { Command, ShellEnvironment } from "./command.ts";

/** Every command that `script` would run, in order. */
export function analyze(script: string, { cwd }: ShellEnvironment): Command[] {
  const commands: Command[] = [];
  const visit = (node: SyntaxNode): void => {
    forEachChild(node, visit);
    if (node.type !== "Command" || !node.name) return;
    commands.push({
      program: basename(node.name.value),
      args: node.args.map((arg) => {
        const text = arg.type === "Word" ? arg.value : arg.text;
        return { value: text, text, glob: false, variables: [], sources: [] };
      }),
      text: script.slice(node.pos, node.end),
      wrappers: [],
      cwd,
      input: undefined,
      pipedFrom: [],
      pipedTo: [],
      background: false,
      files: [],
    });
  };
  visit(parse(script));
  return commands;
}
