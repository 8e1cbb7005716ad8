import type { Command, Word } from "../command.ts";
import { Options } from "../options.ts";
import { listed, lookUp } from "../tables.ts";
import { valueOptionsOf } from "./value-options.ts";

interface Wrapper {
  /** Its options that take a value. */
  values?: string;
  /** How many operands of its own come before the command. */
  skip?: number;
  /** With one of these options it runs nothing. */
  inert?: string[];
  /** Options that name the folder to run in. */
  chdir?: string[];
  /** Options whose value is shell text. */
  script?: string[];
  /** It joins its operands and hands them to a shell. */
  joins?: boolean;
}

const npx = (): Wrapper => ({
  values: "-p -c -w --package --call --workspace --registry",
  script: ["-c", "--call"],
});
const uvRun = (): Wrapper => ({
  values: "-p -w --python --with --from --extra --group --package --project --directory --env-file --index",
  chdir: ["--directory"],
});
const timeout = (): Wrapper => ({ values: "-s -k --signal --kill-after", skip: 1 });

/** Programs that start another. A key with spaces is a program and its subcommand. */
const wrapperNamed = lookUp<Wrapper>(() => ({
  env: {
    values: "-u -C -S -P --unset --chdir --split-string",
    chdir: ["-C", "--chdir"],
    script: ["-S", "--split-string"],
  },
  command: { inert: ["-v", "-V"] },
  builtin: {},
  exec: { values: "-a" },
  time: { values: "-f -o --format --output" },
  timeout: timeout(),
  gtimeout: timeout(),
  nice: { values: "-n --adjustment" },
  ionice: { values: "-c -n --class --classdata" },
  nohup: {},
  setsid: {},
  stdbuf: { values: "-i -o -e" },
  unbuffer: {},
  caffeinate: { values: "-t -w" },
  busybox: {},
  strace: { values: "-e -o -p -s -u -E -P" },
  "xvfb-run": { values: "-e -f -n -s -w --server-args --server-num" },
  corepack: {},
  flock: { values: "-w -E -c --timeout --command", skip: 1, script: ["-c", "--command"] },
  watch: { values: "-n --interval", joins: true },
  sudo: {
    values: "-u -g -p -C -D -R -T -U -r -t --user --group --prompt --chdir --host",
    chdir: ["-D", "--chdir"],
    inert: ["-l", "--list", "-e", "--edit"],
  },
  doas: { values: "-u -C" },
  pkexec: { values: "--user" },
  su: { values: "-c -s -g --command --shell --group", skip: Infinity, script: ["-c", "--command"] },
  script: { values: "-c --command", skip: Infinity, script: ["-c", "--command"] },
  "cross-env": {},
  dotenv: { values: "-e -f -v -c" },
  npx: npx(),
  pnpx: npx(),
  bunx: npx(),
  uvx: uvRun(),
  "npm exec": npx(),
  "npm x": npx(),
  "bun x": npx(),
  "pnpm exec": {},
  "pnpm dlx": { values: "--package" },
  "yarn exec": {},
  "yarn dlx": { values: "-p --package" },
  "uv run": uvRun(),
  "uv tool run": uvRun(),
  "poetry run": {},
  "pipenv run": {},
  "pdm run": {},
  "pipx run": { values: "--spec --python" },
  "conda run": { values: "-n -p --name --prefix --cwd", chdir: ["--cwd"] },
  "bundle exec": {},
  "aws-vault exec": { values: "-d --duration --region", skip: 1 },
  "direnv exec": { skip: 1 },
  "git bisect run": {},
  "git rebase": { values: "-x --exec", skip: Infinity, script: ["-x", "--exec"] },
  "git submodule foreach": { joins: true },
}));

const HAS_RUNNER_SUBCOMMAND = "npm pnpm yarn bun uv poetry pipenv pdm pipx conda bundle direnv aws-vault git";
/** `yarn x` runs a package script or an installed tool. These names are known to be tools. */
const INSTALLED_TOOLS = "failproofai rimraf prisma supabase cdk";

/** What a wrapper starts: a command line, shell text in pieces, or (as a bare `env`) nothing. */
export interface Wrapped {
  argv: Word[];
  script: Word[];
  /** `NAME=value` words for the started command's environment. */
  assignments: Word[];
  chdir?: Word;
}

export function unwrap({ program, args }: Pick<Command, "program" | "args">): Wrapped | undefined {
  const direct = wrapperNamed(program);
  if (direct) return readWrapper(direct, args);
  if (!listed(HAS_RUNNER_SUBCOMMAND, program)) return undefined;

  const { operands } = new Options(args, { values: valueOptionsOf(program), leading: true });
  const [first = "", second = ""] = operands.slice(0, 2).map((word) => word.text);
  const bySubcommand = wrapperNamed(`${program} ${first}`);
  if (bySubcommand) return readWrapper(bySubcommand, operands.slice(1));
  const byTwoWords = wrapperNamed(`${program} ${first} ${second}`);
  if (byTwoWords) return readWrapper(byTwoWords, operands.slice(2));
  const argv = operands.slice(first === "run" ? 1 : 0);
  const runsTool = listed("pnpm yarn bun", program) && listed(INSTALLED_TOOLS, argv[0]?.text ?? "");
  return runsTool ? { argv, script: [], assignments: [] } : undefined;
}

function readWrapper(wrapper: Wrapper, args: readonly Word[]): Wrapped | undefined {
  const { values, skip = 0, inert = [], chdir = [], script = [] } = wrapper;
  const options = new Options(args, { values, leading: skip !== Infinity });
  if (options.has(...inert)) return undefined;

  const operands = options.operands.slice(skip);
  let start = listed("- --", operands[0]?.text ?? "") ? 1 : 0;
  const assignments: Word[] = [];
  while (isAssignment(operands[start])) assignments.push(operands[start++] as Word);
  const rest = operands.slice(start);
  const wrapped = { argv: [], script: [], assignments, chdir: options.value(...chdir) };

  const text = options.value(...script);
  if (text) return { ...wrapped, script: skip ? [text] : [text, ...rest] };
  if (script.includes(rest[0]?.text ?? "")) return { ...wrapped, script: rest.slice(1, 2) };
  return wrapper.joins ? { ...wrapped, script: rest } : { ...wrapped, argv: rest };
}

function isAssignment(word: Word | undefined): boolean {
  return word?.text.includes("=") === true && /^\w+=/.test(word.text);
}
