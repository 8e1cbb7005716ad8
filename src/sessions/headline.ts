import type { ToolCall } from "../engine/event.ts";
import { stringOrUndefined } from "../text/values.ts";
import { maskField, shortLine } from "./mask.ts";

const TELLING_FIELDS = [
  "command",
  "pattern",
  "file_path",
  "notebook_path",
  "path",
  "url",
  "query",
  "description",
];
export const HEADLINE_LENGTH = 200;

/** The command, path or pattern of a call: masked, and on one line. */
export function headlineOf({ input }: Pick<ToolCall, "input">): string {
  const name = [...TELLING_FIELDS, ...Object.keys(input)].find((field) => stringOrUndefined(input[field]));
  return name === undefined ? "" : shortLine(maskField(name, input[name] as string), HEADLINE_LENGTH);
}
