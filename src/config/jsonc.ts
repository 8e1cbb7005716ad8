import { type ParseError, parse, printParseErrorCode } from "jsonc-parser";

/** Parses JSON with comments and trailing commas, unless `strict`. A file with no value at all is an empty object. */
export function parseWithComments(text: string, { strict = false } = {}): unknown {
  const errors: ParseError[] = [];
  const options = { allowTrailingComma: !strict, disallowComments: strict, allowEmptyContent: true };
  const json: unknown = parse(text, errors, options);
  const [first] = errors;
  if (!first) return json === undefined ? {} : json;

  const line = text.slice(0, first.offset).split("\n").length;
  const mistake = printParseErrorCode(first.error)
    .replace(/(?<=.)[A-Z]/g, " $&")
    .toLowerCase();
  throw new Error(`line ${line}: not valid JSON in UTF-8 (${mistake})`);
}
