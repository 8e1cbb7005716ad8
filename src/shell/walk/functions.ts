import type { Function as FunctionNode } from "unbash";
import { type Frame, nested } from "./frame.ts";
import type { Marked } from "./marks.ts";
import type { ShellFunction } from "./scope.ts";
import { walk } from "./statements.ts";

/** A function is judged where it is called, with its arguments. One that is never called counts all the same. */
export function defineFunction(node: FunctionNode, frame: Frame): void {
  const defined: ShellFunction = { node, source: frame.source, wasCalled: false };
  frame.scope.functions.set(node.name.value, defined);
  frame.analysis.deferred.push(() => {
    if (!defined.wasCalled) callFunction(defined, undefined, { ...frame, scope: frame.scope.fork() });
  });
}

export function callFunction(called: ShellFunction, args: readonly Marked[] | undefined, frame: Frame): void {
  const { scope } = frame;
  const { positional, hasExited } = scope;
  const { name, body } = called.node;
  const definition = scope.functions.get(name.value) ?? called;
  frame.analysis.spend(body.end - body.pos);
  called.wasCalled = true;

  // Hidden while it runs, so that recursion ends after one round.
  scope.functions.delete(name.value);
  scope.positional = args;
  walk(body, nested(frame, { source: called.source }));
  scope.functions.set(name.value, definition);
  scope.positional = positional;
  scope.hasExited = hasExited;
}
