import { readInside } from "../agents/transcript-files.ts";
import type { CallItem, Change, ResultItem, TranscriptReader } from "../agents/transcripts.ts";
import type { ToolCall } from "../engine/event.ts";
import { clip, isObject, type JsonObject, stringOrUndefined } from "../text/values.ts";
import { changesAskedBy, diffLines } from "./diff.ts";
import { digestOf } from "./digest.ts";
import { mask, maskedLine, maskField, shortLine } from "./mask.ts";
import type { CallEntry, Diff, Entry } from "./model.ts";
import { toolsOf } from "./tools.ts";
import type { Row } from "./transcript-index.ts";

const HEADLINE_FIELDS = [
  "command",
  "pattern",
  "file_path",
  "notebook_path",
  "path",
  "url",
  "query",
  "description",
];
const HEADLINE_LENGTH = 200;
const MAX_INPUT_DEPTH = 32;

/** How much of each part of an entry (its text, input, output, diffs) to give. */
export interface Detail {
  characters: number;
  /** Whether to fetch an output that the agent kept in a file of its own. */
  wholeOutput: boolean;
}

export function headlineOf({ input }: ToolCall): string {
  const name = [...HEADLINE_FIELDS, ...Object.keys(input)].find((field) => stringOrUndefined(input[field]));
  return name === undefined ? "" : shortLine(maskField(name, input[name] as string), HEADLINE_LENGTH);
}

/** Reads a row's entry from disk. Its depth, subagent and decisions are for the timeline to fill in. */
export function readEntry(row: Row, reader: TranscriptReader, detail: Detail): Entry {
  const item = reader
    .recordAt(row.position)
    ?.items.find(({ id, kind }) => digestOf(id) === row.key && kind !== "result");
  const base = {
    id: item?.id ?? String(row.key),
    timestamp: row.time ? new Date(row.time).toISOString() : undefined,
    depth: 0,
    subagentId: row.index.transcript.subagentId,
    decisions: [],
  };
  if (item?.kind === "call") return { ...base, ...callFields(item, row, reader, detail) };
  if (!item || item.kind === "result") {
    return { ...base, kind: "notice", text: "This entry is no longer in the transcript.", clipped: false };
  }
  const budget = new Budget(detail.characters);
  const text = budget.take(mask(item.text));
  return { ...base, kind: item.kind, label: item.label, text, clipped: budget.exceeded };
}

type CallFields = Omit<CallEntry, "id" | "depth" | "decisions">;

function callFields(call: CallItem, row: Row, reader: TranscriptReader, detail: Detail): CallFields {
  const record = row.resultPosition === undefined ? undefined : reader.recordAt(row.resultPosition);
  const result = record?.items.find(
    (item): item is ResultItem => item.kind === "result" && item.callId === call.callId,
  );
  const { root } = row.index.transcript;
  const outputFile = result?.outputFile;
  const whole =
    outputFile && detail.wholeOutput ? readInside(root, outputFile, detail.characters * 4) : undefined;

  const end = result?.time ?? record?.time;
  const tools = toolsOf(call, row.index.transcript, row.cwd);
  const [tool] = tools;
  const forInput = new Budget(detail.characters);
  const forOutput = new Budget(detail.characters);
  const forDiffs = new Budget(detail.characters);
  const input = shownValue("", tool.input, forInput, 0) as JsonObject;
  const output = result && forOutput.take(mask(whole ?? result.text));
  const diffs = shownDiffs(result?.changes ?? tools.flatMap(changesAskedBy), forDiffs);
  return {
    kind: "call",
    toolUseId: call.callId,
    tool: maskedLine(tool.name, HEADLINE_LENGTH),
    headline: clip(tools.map(headlineOf).join(", "), HEADLINE_LENGTH),
    input,
    status: row.status ?? "pending",
    output,
    durationMs: end && row.time && end > row.time ? end - row.time : undefined,
    diffs,
    clipped:
      forInput.exceeded ||
      forOutput.exceeded ||
      forDiffs.exceeded ||
      Boolean(outputFile && !detail.wholeOutput),
  };
}

function shownValue(name: string, value: unknown, budget: Budget, depth: number): unknown {
  if (typeof value === "string") return budget.take(maskField(name, value));
  if (!Array.isArray(value) && !isObject(value)) return value;
  if (depth > MAX_INPUT_DEPTH) return "…";
  const entries: [string, unknown][] = [];
  for (const [key, child] of Object.entries(value)) {
    if (!budget.admits(key.length)) break;
    entries.push([mask(key), shownValue(key, child, budget, depth + 1)]);
  }
  return Array.isArray(value) ? entries.map(([, child]) => child) : Object.fromEntries(entries);
}

function shownDiffs(changes: readonly Change[], budget: Budget): Diff[] {
  const diffs: Diff[] = [];
  for (const change of changes) {
    if (!budget.admits(change.path.length)) break;
    const lines: Diff["lines"] = [];
    // Each side is masked whole, since a key may span lines.
    for (const line of diffLines({ ...change, before: mask(change.before), after: mask(change.after) })) {
      if (!budget.admits(LINE_COST)) break;
      lines.push({ ...line, text: budget.take(line.text) });
    }
    if (lines.length > 0) diffs.push({ path: mask(change.path), lines });
  }
  return diffs;
}

const LINE_COST = 10;
/** Kept for each text even once the budget is spent, so that a long field does not hide the next one. */
const RESERVE = 200;

/** Characters left to show. */
class Budget {
  exceeded = false;
  #left: number;

  constructor(characters: number) {
    this.#left = characters;
  }

  admits(cost: number): boolean {
    this.#left -= cost;
    const admitted = this.#left > -5 * RESERVE;
    this.exceeded ||= !admitted;
    return admitted;
  }

  take(text: string): string {
    const shown = clip(text, Math.max(this.#left, RESERVE));
    this.#left -= shown.length;
    this.exceeded ||= shown !== text;
    return shown;
  }
}
