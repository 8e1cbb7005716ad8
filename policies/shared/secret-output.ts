import type { Command, Word } from "../../src/shell/command.ts";
import { optionsOf } from "../../src/shell/options.ts";
import { hidesInput } from "../../src/shell/programs/summaries.ts";
import { listed } from "../../src/shell/tables.ts";
import { textsOf } from "../../src/shell/word.ts";

const SECRET_PARTS = "KEY APIKEY TOKEN SECRET PASS PASSWD PASSWORD PGPASSWORD CREDENTIALS PAT DSN";
const SERVICES = "DATABASE DB REDIS MONGO MONGODB POSTGRES POSTGRESQL PG MYSQL AMQP RABBITMQ BROKER";
const POWERSHELL_READERS = "get-childitem gci get-item get-content dir";
const PRINTERS = "echo printf print write-output write-host";
/** Programs whose output still shows what they were fed. */
const TEXT_FILTERS = `cat tee head tail cut tr sed awk gawk grep egrep rg sort uniq rev fold fmt nl tac paste column \
less more base64 base32 xxd od hexdump strings jq yq`;

export interface Leak {
  command: Command;
  variable: string;
}

/** The first command that would put a secret variable on screen, directly or through text filters. */
export function findLeak(commands: readonly Command[]): Leak | undefined {
  // Commands come after all that feeds them, so one pass is enough.
  const carriers = new Map<Command, Leak>();
  const carriedBy = (feeders: readonly Command[]) =>
    feeders.flatMap((feeder) => carriers.get(feeder) ?? [])[0];
  const spelledOut = new Set<string>();

  for (const command of commands) {
    for (const name of namesSpelledOut(command)) spelledOut.add(name);
    const words = wordsPrinted(command);
    const lookedUp = namesLookedUp(command).filter((name) => !spelledOut.has(name));
    const variable = [...lookedUp, ...words.flatMap(namesIn)].find(isSecretName);
    const leak =
      (isFilter(command)
        ? carriedBy(command.pipedFrom.filter(({ output }) => output === "piped"))
        : undefined) ??
      (variable ? { command, variable } : undefined) ??
      carriedBy(words.flatMap(lastStagesOf));
    if (leak && command.output === "shown") return leak;
    if (leak) carriers.set(command, leak);
  }
  return undefined;
}

/** The sources whose output lands in a word as it is, and not by way of a later stage. */
function lastStagesOf({ sources }: Word): Command[] {
  const all = new Set<Command | undefined>(sources);
  return sources.filter(
    ({ output, pipedTo }) => output === "captured" || (output === "piped" && !all.has(pipedTo[0])),
  );
}

function isFilter(command: Command): boolean {
  const { program, args } = command;
  // With nothing to run, xargs echoes.
  if (program === "xargs") return args.every(({ text }) => text.startsWith("-"));
  if (program === "awk" && /^\{\s*print length(\(\$0\))?\s*\}$/.test(args[0]?.text ?? "")) return false;
  return listed(TEXT_FILTERS, program) && !hidesInput(command);
}

function wordsPrinted(command: Command): readonly Word[] {
  if (listed(PRINTERS, command.program)) return command.args[0]?.text === "-v" ? [] : command.args;
  return command.input && isFilter(command) ? [command.input] : [];
}

/** The variables that a command looks up by name and prints. */
function namesLookedUp(command: Command): string[] {
  const { program, text, args } = command;
  if (program === "printenv" || (listed("declare typeset", program) && optionsOf(command).has("-p")))
    return textsOf(optionsOf(command).operands);
  if (program === "" && !text.includes("=")) return powerShellNames(text);
  return listed(POWERSHELL_READERS, program) ? textsOf(args).flatMap(powerShellNames) : [];
}

function namesIn({ text, variables, sources }: Word): readonly string[] {
  const last = sources.at(-1);
  // `PASS=$(grep -c ok log)` is a tally, whatever its name.
  if (last && hidesInput(last) && variables.length === 1) return [];
  return variables.includes("env") ? powerShellNames(text) : variables;
}

/** The names in `$env:NAME` and `Env:NAME`, which have no case. */
function powerShellNames(text: string): string[] {
  if (!text.includes(":")) return [];
  return [...text.matchAll(/(?:^|\$)env:\/?(\w+)/gi)].map(([, name = ""]) => name.toUpperCase());
}

/** The variables that `export` or `env` gives a value that the call spells out. */
function namesSpelledOut({ program, args }: Command): string[] {
  if (!listed("export env", program)) return [];
  return args.flatMap(({ value, variables }) =>
    value?.includes("=") && variables.length === 0 ? [value.slice(0, value.indexOf("="))] : [],
  );
}

function isSecretName(name: string): boolean {
  if (name !== name.toUpperCase()) return false;
  const parts = name.split("_");
  const isServiceUrl = listed("URL URI", parts.at(-1) ?? "") && parts.some((part) => listed(SERVICES, part));
  return (
    isServiceUrl || name.endsWith("CONNECTION_STRING") || parts.some((part) => listed(SECRET_PARTS, part))
  );
}
