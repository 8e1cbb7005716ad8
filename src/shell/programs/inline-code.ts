import { listed } from "../tables.ts";
import type { Language } from "./interpreters.ts";

/** What a one-off Python, JavaScript, Ruby or Perl program does with a string literal. */
export type InlineEffect = { script: string } | { argv: string[] } | { deletes: string };

type Inline = Exclude<Language, "shell">;

const RUNS: Record<Inline, string> = {
  python: "system popen Popen run call check_call check_output getoutput getstatusoutput",
  javascript: "exec execSync execFile execFileSync spawn spawnSync",
  ruby: "system exec spawn popen capture2 capture3",
  perl: "system exec",
};
const DELETES: Record<Inline, string> = {
  python: "rmtree",
  javascript: "rm rmSync rmdirSync",
  ruby: "rm_rf rm_r rmtree remove_dir",
  perl: "rmtree remove_tree",
};

/** Finds the literals passed straight to a call that runs a command or deletes a tree. Other strings are data. */
export function inlineEffects(
  code: string,
  language: Inline,
  unknown: (text: string) => string,
): InlineEffect[] {
  const reader = new CodeReader(code, language, unknown);
  const effects: InlineEffect[] = [];
  const token = language === "javascript" ? /["'`]|\/\/.*|[\w$.]+/g : /["'`]|(?<!\$)#.*|[\w.]+/g;

  for (let match = token.exec(code); match; match = token.exec(code)) {
    const [text] = match;
    if (listed(`" ' \``, text)) {
      reader.position = match.index;
      const literal = reader.string() ?? "";
      if (text === "`" && listed("ruby perl", language)) effects.push({ script: literal });
      token.lastIndex = Math.max(reader.position, token.lastIndex);
      continue;
    }
    const name = text.slice(text.lastIndexOf(".") + 1);
    const runs = listed(RUNS[language], name) && isProcessCall(text, language, reader, code[match.index - 1]);
    if (!runs && !listed(DELETES[language], name)) continue;

    reader.position = token.lastIndex;
    const [first, ...others] = reader.arguments();
    if (first === undefined) continue;
    if (runs) effects.push(others.length > 0 ? { argv: [first, ...others] } : { script: first });
    else if (language !== "javascript" || reader.comesSoon("recursive")) effects.push({ deletes: first });
  }
  return effects;
}

/** `run` and `exec` are common names: they count only on the modules that start processes. */
function isProcessCall(
  callee: string,
  language: Inline,
  reader: CodeReader,
  before: string | undefined,
): boolean {
  if (language === "python") {
    if (callee.includes(".")) return /^(os|subprocess|sp)?\.\w+$/.test(callee);
    return callee === "system" || reader.importsProcesses;
  }
  if (language !== "javascript" || !callee.endsWith("exec")) return true;
  return reader.importsProcesses && before !== "/";
}

class CodeReader {
  position = 0;
  readonly importsProcesses: boolean;

  constructor(
    private readonly code: string,
    private readonly language: Inline,
    private readonly unknown: (text: string) => string,
  ) {
    this.importsProcesses = code.includes("subprocess") || code.includes("child_process");
  }

  /** The literals that open a call's arguments, those in a list included. */
  arguments(): string[] {
    const literals: string[] = [];
    this.skip(/\s*\(?\s*/y);
    for (;;) {
      const opensList = this.skip(/\[\s*/y);
      const literal = this.string();
      if (literal === undefined) {
        const isInList = literals.length > 1 && !opensList && this.skip(/[\w.]+\s*[,\]]/y);
        return isInList ? [...literals, this.unknown("…")] : literals;
      }
      literals.push(this.skip(/\s*[+%.]/y) ? literal + this.unknown("…") : literal);
      if (!this.skip(/\s*,\s*/y)) return literals;
    }
  }

  string(): string | undefined {
    const opening = this.skip(this.language === "python" ? /[rfb]{0,2}("""|'''|"|')/y : /["'`]/y);
    if (!opening) return undefined;
    const quote = opening.replace(/^\w+/, "");
    const start = this.position;
    while (this.position < this.code.length && !this.code.startsWith(quote, this.position)) {
      // A quote that its line does not close is an apostrophe in a comment or a regex.
      if (this.code[this.position] === "\n" && quote !== "`" && quote.length === 1) return undefined;
      this.position += this.code[this.position] === "\\" ? 2 : 1;
    }
    const body = this.code.slice(start, this.position);
    this.position += quote.length;
    const unescaped = body.replace(/\\([\\"'`n])/g, (_, char) => (char === "n" ? "\n" : char));
    const interpolates = this.language === "python" ? opening.includes("f") : quote !== "'";
    return interpolates ? unescaped.replace(this.interpolation(), this.unknown) : unescaped;
  }

  comesSoon(text: string): boolean {
    return this.code.slice(this.position, this.position + 80).includes(text);
  }

  private interpolation(): RegExp {
    return this.language === "python" ? /\{[^{}]*\}/g : /[$#]\{[^{}]*\}/g;
  }

  private skip(pattern: RegExp): string | undefined {
    pattern.lastIndex = this.position;
    const text = pattern.exec(this.code)?.[0];
    this.position += text?.length ?? 0;
    return text;
  }
}
