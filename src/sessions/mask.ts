import { redactSecrets } from "../secrets/redact.ts";
import { clip } from "../text/values.ts";

/** Transcript text as it may be shown or cached. Always mask before cutting: half a secret is not recognised. */
export function mask(text: string): string {
  return redactSecrets(Bun.stripANSI(text));
}

export function maskedLine(text: string, limit: number): string {
  return clip(
    mask(text)
      .trim()
      .slice(0, limit * 20)
      .replace(/\s+/g, " "),
    limit,
  );
}
