import type { AndOr, Case, CompoundList, If } from "unbash";
import { expandWord } from "./expand.ts";
import { type Frame, nested } from "./frame.ts";
import { FOLDER, type Name } from "./scope.ts";
import { walk } from "./statements.ts";

export function walkIf(node: If, frame: Frame): void {
  for (const { clause } of [node, ...node.elif]) walk(clause, nested(frame));
  const bodies = [node.then, ...node.elif.map((branch) => branch.then)];
  walkOneOf(node.else ? [...bodies, node.else] : [undefined, ...bodies], frame);
}

export function walkCase({ word, items }: Case, frame: Frame): void {
  const patterns = items.flatMap((item) => item.pattern);
  for (const each of [word, ...patterns]) expandWord(each, frame);
  const bodies = items.map((item) => item.body);
  walkOneOf(patterns.some(({ text }) => text === "*") ? bodies : [undefined, ...bodies], frame);
}

/** A run of `&&`, or of `||`, is a branch that may not be taken. */
export function walkAndOr({ commands, operators }: AndOr, frame: Frame): void {
  let scope = frame.scope;
  for (const [index, command] of commands.entries()) {
    walk(command, { ...frame, scope });
    if (operators[index] === operators[index - 1]) continue;
    if (index > 0) frame.scope.join([frame.scope.fork(), scope]);
    scope = frame.scope.fork();
  }
}

/** Calls `visit` once for each value that branches have left for the folder, and for the variables that `node` names. */
export function forEachPossibility<Node extends { pos: number; end: number }>(
  node: Node,
  frame: Frame,
  visit: (node: Node, frame: Frame) => void,
): void {
  const { analysis, scope } = frame;
  const name = scope.isUndecided ? undecidedIn(frame.source.slice(node.pos, node.end), frame) : undefined;
  const values = name ? scope.valuesOf(name) : [];
  if (!name || !analysis.mayWalkAgain((values.length - 1) * (node.end - node.pos))) {
    visit(node, frame);
    return;
  }
  const forks = values.map((value) => {
    const fork = scope.fork();
    fork.set(name, value);
    forEachPossibility(node, { ...frame, scope: fork }, visit);
    return fork;
  });
  scope.join(forks);
}

function undecidedIn(text: string, { scope, analysis }: Frame): Name | undefined {
  analysis.spend(text.length);
  const names: Name[] = [FOLDER, ...(text.match(/(?<=\$\{?)\w+/g) ?? [])];
  return names.find((name) => scope.valuesOf(name).length > 1);
}

/** An undefined body is the way past all the others. */
function walkOneOf(bodies: readonly (CompoundList | undefined)[], frame: Frame): void {
  const branches = bodies.map((body) => {
    const scope = frame.scope.fork();
    if (body) walk(body, nested(frame, { scope }));
    return scope;
  });
  frame.scope.join(branches);
}
