import type { Span } from "./secret.ts";

export interface PatternJob {
  pattern: RegExp;
  text: string;
}

export interface PatternResult {
  spans: Span[];
  elapsedMs: number;
}

export function matchPattern({ pattern, text }: PatternJob): PatternResult {
  const spans: Span[] = [];
  const started = performance.now();
  for (const { 0: value, index } of text.matchAll(pattern)) {
    if (value) spans.push({ start: index, end: index + value.length });
  }
  return { spans, elapsedMs: performance.now() - started };
}
