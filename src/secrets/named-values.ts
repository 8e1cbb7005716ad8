import { isPlaceholderPassword } from "./placeholder.ts";
import type { Secret } from "./secret.ts";
import { findUrlPasswords } from "./url-passwords.ts";

const KEYWORDS = [
  "pass",
  "secret",
  "token",
  "key",
  "credential",
  "pwd",
  "authorization",
  "cookie",
  "curl",
  "mysql",
  "bearer",
];

/** Each ends where a value begins. */
const LEADS = [
  // API_KEY=…, password=…, --token=…, ?access_token=…
  /(?:pass(?:word|wd|phrase)|secret|token|credentials?|(?:api|access|secret|private|auth)[_-]?key)=(?!=)/gi,
  /(?:_KEY|_PASS|_PWD|_PAT|SECRET_[A-Z_]{1,20})=/g,
  // "password": "…", apiKey = '…'
  /(?:pass(?:word|wd|phrase)|secret|token|(?:api|access|secret|private)[_-]?key)\\?["']? ?[:=] ?(?=\\?["'])/gi,
  /--(?:[a-z]{1,12}-){0,2}(?:password|passphrase|secret|token|api-?key) +(?![-<>|&])/g,
  /(?:authorization: ?(?:basic|bearer|token) |x-[a-z-]{0,12}(?:key|token): ?|(?:api-key|private-token|cookie): ?)/gi,
  /\bcurl [^\n|;&]{0,200}?(?:-u|--user) ?["']?[\w.@-]{1,64}:/g,
  /\b(?:mysql(?:dump|admin)? [^\n|;&]{0,200}?(?<= )-p|sshpass -p ?)/g,
];
const VALUE = /(\\?["'])((?:(?!\1)[^\n]){0,500})(?=\1)|(\\?["']?)([^\s"'`;&|)]+)/y;

/**
 * Values that only their name or place gives away. Good enough for a log, where hiding too much costs little;
 * the sanitizers leave them, because source code is full of them.
 */
export function findNamedValues(text: string): Secret[] {
  const secrets = findUrlPasswords(text, /\w$/);
  const lowerCase = text.toLowerCase();
  if (!KEYWORDS.some((keyword) => lowerCase.includes(keyword)) && !text.includes("_PAT=")) return secrets;

  for (const lead of LEADS) {
    lead.lastIndex = 0;
    while (lead.test(text)) {
      VALUE.lastIndex = lead.lastIndex;
      const match = VALUE.exec(text);
      const value = match?.[2] ?? match?.[4];
      if (!value) continue;
      const end = VALUE.lastIndex;
      lead.lastIndex = end;
      if (isWorthHiding(value))
        secrets.push({ kind: "secret", label: "secret", start: end - value.length, end });
    }
  }
  return secrets;
}

function isWorthHiding(value: string): boolean {
  return !isPlaceholderPassword(value) && !/^(?:true|false|null|none|\d|\\|\$[A-Za-z_]+)$/i.test(value);
}
