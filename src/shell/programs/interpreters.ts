import type { Command, Word } from "../command.ts";
import { Options } from "../options.ts";
import { listed } from "../tables.ts";

export type Language = "shell" | "python" | "javascript" | "ruby" | "perl";

/** Where an interpreter takes its program from. */
export type ProgramSource =
  | { from: "argument"; language: Language; code: Word[]; args: Word[] }
  | { from: "stdin"; language: Language; args: Word[] }
  | { from: "file"; language: Language; file: Word; args: Word[] }
  | { from: "module"; language: Language; argv: Word[] };

const SYNTAX = {
  python: { values: "-c -m -W -X", code: ["-c"] },
  javascript: {
    values: "-e -p -r --eval --print --require --import --loader --input-type --env-file",
    code: ["-e", "-p", "--eval", "--print"],
  },
  ruby: { values: "-e -r -I -C", code: ["-e"] },
  perl: { values: "-e -E -I -M", code: ["-e", "-E"] },
};

export function programSourceOf({ program, args }: Command): ProgramSource | undefined {
  if (listed("sh bash zsh dash ksh ash fish", program)) return shellSource(args);
  if (listed("source .", program)) return fileSource("shell", [...args]);
  if (listed("powershell pwsh cmd", program)) return windowsSource(args);
  const language = languageOf(program);
  if (!language) return undefined;

  if (language === "python") {
    // Whatever follows the module's name is the module's own.
    const flag = args.findIndex((arg) => arg.text === "-m");
    const before = new Options(args.slice(0, flag), { values: SYNTAX.python.values });
    if (flag >= 0 && before.operands.length === 0)
      return { from: "module", language, argv: args.slice(flag + 1) };
  }
  const options = new Options(args, { values: SYNTAX[language].values, leading: true });
  const code = options.values(...SYNTAX[language].code);
  if (code.length > 0) return { from: "argument", language, code, args: options.operands };
  const module = language === "python" && options.value("-m");
  if (module) return { from: "module", language, argv: [module, ...options.operands] };
  return program === "bun" ? undefined : fileSource(language, options.operands);
}

function languageOf(program: string): keyof typeof SYNTAX | undefined {
  if (program.startsWith("python") && /^python[\d.]*$/.test(program)) return "python";
  if (listed("node nodejs bun", program)) return "javascript";
  return program === "ruby" || program === "perl" ? program : undefined;
}

function shellSource(args: readonly Word[]): ProgramSource | undefined {
  const options = new Options(args, { values: "-o -O --rcfile --init-file", leading: true });
  const { operands } = options;
  if (options.has("-n")) return undefined;
  if (options.has("-c"))
    return { from: "argument", language: "shell", code: operands.slice(0, 1), args: operands.slice(2) };
  return options.has("-s")
    ? { from: "stdin", language: "shell", args: operands }
    : fileSource("shell", operands);
}

function windowsSource(args: readonly Word[]): ProgramSource | undefined {
  const flag = args.findIndex((arg) => listed("-c -command /c //c", arg.text.toLowerCase()));
  return flag < 0 ? undefined : { from: "argument", language: "shell", code: args.slice(flag + 1), args: [] };
}

function fileSource(language: Language, [file, ...args]: Word[]): ProgramSource {
  if (!file || listed("- /dev/stdin /dev/fd/0", file.text)) return { from: "stdin", language, args };
  return { from: "file", language, file, args };
}
