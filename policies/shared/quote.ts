import { redactSecrets } from "../../src/secrets/redact.ts";
import { clip } from "../../src/text/values.ts";

const MAX_QUOTE_LENGTH = 160;

/** A command or path for a message: on one line, and redacted before it is cut so that no half secret is left. */
export function quote(subject: string | { text: string }): string {
  const text = typeof subject === "string" ? subject : subject.text;
  return `\`${clip(redactSecrets(text).replace(/\s+/g, " "), MAX_QUOTE_LENGTH)}\``;
}
