import type { ParameterExpansionPart } from "unbash";
import { expandUnsplit } from "./expand.ts";
import { type Frame, nested } from "./frame.ts";
import { BREAK, hasMarks, type Marked } from "./marks.ts";
import { walkSubstitutionsIn } from "./substitutions.ts";

const SOME_DIGITS = "12345";

/** `$NAME`: its value when this call has set it or it is always known, else a mark. */
export function expandVariable(name: string, typed: string, frame: Frame): Marked {
  const items = itemsOf(name, frame);
  if (!items) return frame.analysis.marks.add({ text: typed, variables: [name] });
  return withOrigin(name, name === "@" || name === "*" ? items.join(BREAK) : (items[0] ?? ""), frame);
}

/** `${…}` in all its forms. */
export function expandParameter(part: ParameterExpansionPart, frame: Frame): Marked {
  const { parameter: name, prefix, index, operation, text } = part;
  const { marks } = frame.analysis;
  const items = itemsOf(name, frame);

  if (!prefix && !operation && !index) return expandVariable(name, text, frame);
  if (!prefix && !operation && items && (index?.text === "@" || index?.text === "*"))
    return items.join(BREAK);
  if (!prefix && !index && operation?.type === "Default") {
    const operand = expandUnsplit(operation.operand, nested(frame));
    const isSet = items !== undefined && (items.join("") !== "" || !operation.operator.startsWith(":"));
    if (operation.operator.endsWith("+")) {
      if (items) return isSet ? operand : "";
      return marks.add({ text, variables: marks.toWord(operand).variables });
    }
    if (isSet || operation.operator.endsWith("?")) return expandVariable(name, text, frame);
    if (operation.operator.endsWith("=")) frame.scope.set(name, [operand]);
    // An empty default is the usual way to say "may be unset", which tells us nothing about the value.
    if (operand === "" && !items) return expandVariable(name, text, frame);
    return items ? operand : operand + marks.add({ text: "", variables: [name] });
  }

  walkSubstitutionsIn(part, frame);
  if (prefix === "#") return marks.add({ text });
  const origin = marks.toWord(expandVariable(name, text, frame));
  // `${!name}` is the variable whose name `name` holds.
  const variables = prefix === "!" ? [origin.value ?? ""] : origin.variables;
  return marks.add({ text, variables });
}

function itemsOf(name: string, { scope }: Frame): readonly Marked[] | undefined {
  if (name === "$" || name === "RANDOM" || name === "BASHPID") return [SOME_DIGITS];
  if (name === "PWD") return scope.cwd === undefined ? undefined : [scope.cwd];
  if (name === "OLDPWD") return scope.previousCwd === undefined ? undefined : [scope.previousCwd];
  if (name === "@" || name === "*") return scope.positional;
  const position = Number(name);
  if (position >= 1) return scope.positional && [scope.positional[position - 1] ?? ""];
  return scope.get(name);
}

/** A value that this call did not spell out stays tied to the variable that holds it. */
function withOrigin(name: string, value: Marked, frame: Frame): Marked {
  const { marks } = frame.analysis;
  if (!hasMarks(value)) return value;
  const { sources, variables } = marks.toWord(value);
  return sources.length + variables.length > 0 ? value + marks.add({ text: "", variables: [name] }) : value;
}
