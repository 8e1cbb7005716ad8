import {
  type CompoundList,
  type For,
  type ParsedScript,
  type Pipeline,
  parse,
  type Select,
  type Statement,
} from "unbash";
import type { Command } from "../command.ts";
import { forEachPossibility, walkAndOr, walkCase, walkIf } from "./branches.ts";
import { expandWord } from "./expand.ts";
import { type Frame, nested, nestingError } from "./frame.ts";
import { defineFunction } from "./functions.ts";
import type { Marked } from "./marks.ts";
import { printedBy } from "./printed.ts";
import { walkRedirected, walkSimpleCommand } from "./simple-command.ts";
import { walkSubstitutionsIn } from "./substitutions.ts";

const MAX_RECOVERIES = 100;

/** Parses and walks shell text. Where the parser gives up, it starts again behind the error. */
export function walkText(text: Marked, frame: Frame): void {
  let source = text;
  for (let attempt = 0; source !== "" && attempt <= MAX_RECOVERIES; attempt++) {
    frame.analysis.spend(source.length);
    const script = parse(source);
    walkScript(script, { ...frame, source });
    const parsedUpTo = script.commands.at(-1)?.end ?? 0;
    const stop = script.errors?.find((error) => error.pos >= parsedUpTo);
    source = stop ? source.slice(Math.max(stop.pos, 1)) : "";
  }
}

export function walkScript(script: ParsedScript, outer: Frame): void {
  const frame = script.source === undefined ? outer : { ...outer, source: script.source };
  for (const statement of script.commands) walkStatement(statement, frame);
  // Past its own limit the parser drops commands, which must never pass for an empty script.
  if (script.errors?.some((error) => error.message.includes("nesting depth"))) throw nestingError();
}

function walkStatement({ command, background }: Statement, frame: Frame): void {
  walk(command, background ? { ...frame, background: true, scope: frame.scope.fork() } : frame);
}

export function walk(node: Statement["command"] | CompoundList, frame: Frame): void {
  switch (node.type) {
    case "Command":
      forEachPossibility(node, frame, walkSimpleCommand);
      break;
    case "Pipeline":
      forEachPossibility(node, frame, walkPipeline);
      break;
    case "AndOr":
      walkAndOr(node, frame);
      break;
    case "CompoundList":
      for (const statement of node.commands) walkStatement(statement, frame);
      break;
    case "Subshell":
      walk(node.body, nested(frame, { scope: frame.scope.fork() }));
      break;
    case "BraceGroup":
      walk(node.body, nested(frame));
      break;
    case "Coproc":
      walk(node.body, nested(frame, { scope: frame.scope.fork(), background: true }));
      break;
    case "Redirected":
      forEachPossibility(node, frame, walkRedirected);
      break;
    case "If":
      walkIf(node, frame);
      break;
    case "Case":
      walkCase(node, frame);
      break;
    case "While":
      walk(node.clause, nested(frame, { inLoop: true }));
      walk(node.body, nested(frame, { inLoop: true }));
      break;
    case "For":
    case "Select":
      forEachPossibility(node, frame, walkLoop);
      break;
    case "ArithmeticFor":
      for (const part of [node.initialize, node.test, node.update])
        if (part) walkSubstitutionsIn(part, frame);
      walk(node.body, nested(frame, { inLoop: true }));
      break;
    case "Function":
      defineFunction(node, frame);
      break;
    case "TestCommand":
    case "ArithmeticCommand":
      walkSubstitutionsIn(node, frame);
      break;
  }
}

function walkPipeline({ commands }: Pipeline, frame: Frame): void {
  const stages = commands.map((): Command[] => []);
  for (const [index, node] of commands.entries()) {
    const [before, stage = [], after] = [stages[index - 1], stages[index], stages[index + 1]];
    walk(node, {
      ...frame,
      stage,
      scope: commands.length > 1 ? frame.scope.fork() : frame.scope,
      pipedFrom: before ?? frame.pipedFrom,
      pipedTo: after ?? frame.pipedTo,
      input: before ? printedBy(before, frame.analysis) : frame.input,
      output: after ? "piped" : frame.output,
    });
  }
  for (const command of stages.flat()) frame.stage.push(command);
}

/** Walks the body once per item, or once with an unknown item when there are too many to follow. */
function walkLoop({ name, wordlist, body }: For | Select, frame: Frame): void {
  const { analysis, scope } = frame;
  const words = wordlist?.flatMap((word) => expandWord(word, frame));
  const items = words ? analysis.marks.ofAll(words) : (scope.positional ?? []);
  const isFollowed = items.length > 0 && analysis.mayWalkAgain((items.length - 1) * (body.end - body.pos));

  for (const item of isFollowed ? items : [undefined]) {
    scope.set(name.value, item === undefined ? undefined : [item]);
    walk(body, nested(frame, { inLoop: true }));
  }
}
