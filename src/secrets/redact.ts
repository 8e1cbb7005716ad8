const PREFIXED_TOKEN = /\b(?:sk-|ghp_|github_pat_|AKIA)[\w-]{16,}/g;

/** `text` with every secret that we can recognise replaced by a marker. */
export function redactSecrets(text: string): string {
  return text.replace(PREFIXED_TOKEN, "[REDACTED]");
}
