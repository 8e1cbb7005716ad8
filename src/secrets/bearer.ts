import { isPlaceholderToken } from "./placeholder.ts";
import type { Secret } from "./secret.ts";

const MAX_HEADER_LENGTH = 80;
const VALUE = /(?:earer|EARER)[ \t]{1,8}([\w.~+/|%-]{20,}=*)/y;
/** As in HTTP, JSON, YAML, a call that sets a header, and a list of names and values. */
const HEADER = /authorization\W{1,40}(?:value\W{1,8})?b$/i;
const VARIABLE = /^(?:[A-Z]+(?:_[A-Z]+)+|%\w+%|(?:process\.env|os\.environ|env|secrets)\.[\w.]+)$/;

export function findBearerTokens(text: string): Secret[] {
  const secrets: Secret[] = [];
  for (const keyword of ["earer", "EARER"]) {
    for (let at = text.indexOf(keyword); at >= 0; at = text.indexOf(keyword, at + keyword.length)) {
      VALUE.lastIndex = at;
      const value = VALUE.exec(text)?.[1];
      if (!value || !HEADER.test(text.slice(Math.max(0, at - MAX_HEADER_LENGTH), at))) continue;
      if (VARIABLE.test(value) || isPlaceholderToken(value)) continue;
      const end = VALUE.lastIndex;
      secrets.push({ kind: "bearer-token", label: "bearer token", start: end - value.length, end });
    }
  }
  return secrets;
}
