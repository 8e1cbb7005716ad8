import { isPlaceholderToken } from "./placeholder.ts";
import type { Secret } from "./secret.ts";
import { apiKeyFormats, jwtFormats, type TokenFormat } from "./token-formats.ts";

/** No path or URL runs this long on letters, digits and slashes alone. */
const BLOB_LENGTH = 100;
const LONG_TEXT = 8192;

export function findJwts(text: string): Secret[] {
  return findTokens(text, jwtFormats());
}

export function findApiKeys(text: string): Secret[] {
  return findTokens(text, apiKeyFormats());
}

function findTokens(text: string, formats: readonly TokenFormat[]): Secret[] {
  const secrets: Secret[] = [];
  // Bytes are searched several times faster, and latin1 gives one byte for each position.
  const haystack = text.length > LONG_TEXT ? Buffer.from(text, "latin1") : text;
  for (const format of formats) {
    for (const keyword of format.keywords) {
      let at = haystack.indexOf(keyword);
      while (at >= 0)
        at = haystack.indexOf(keyword, readToken(text, at, format, secrets) ?? at + keyword.length);
    }
  }
  return secrets;
}

/** Adds the token at `at` to `secrets` if it is a real one. Returns where the match ends. */
function readToken(text: string, at: number, format: TokenFormat, secrets: Secret[]): number | undefined {
  const { kind, label, pattern, shape, isNamed } = format;
  if (!isNamed && !startsWord(text, at)) return undefined;
  pattern.lastIndex = at;
  const match = pattern.exec(text);
  if (!match) return undefined;
  const value = match[1] ?? match[0];
  const end = at + match[0].length;
  const isReal = (!shape || shape.test(value)) && !isPlaceholderToken(value) && !isInsideBase64(text, at);
  if (isReal) secrets.push({ kind, label, start: end - value.length, end });
  return end;
}

/** A word also starts after an escape that ends in a letter or digit: `\n`, `%3D`, `\u003d` or a colour code. */
function startsWord(text: string, at: number): boolean {
  if (at === 0 || !isWordCharacter(text.charCodeAt(at - 1))) return true;
  if (text[at - 2] === "\\" || text[at - 3] === "%" || (text[at - 6] === "\\" && text[at - 5] === "u"))
    return true;
  const endsColour = text[at - 1] === "m" || text[at - 1] === "K";
  return endsColour && /\[[\d;]*.$/.test(text.slice(Math.max(0, at - 20), at));
}

function isWordCharacter(code: number): boolean {
  const lower = code | 32;
  return (lower >= 97 && lower <= 122) || (code >= 48 && code <= 57) || code === 95;
}

function isInsideBase64(text: string, at: number): boolean {
  const followsSign = text[at - 1] === "+" || text[at - 1] === "/";
  return followsSign && at >= BLOB_LENGTH && /^[A-Za-z\d+/]+$/.test(text.slice(at - BLOB_LENGTH, at));
}
