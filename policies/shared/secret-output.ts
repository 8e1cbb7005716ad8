import type { Command, Word } from "../../src/shell/command.ts";
import { optionsOf } from "../../src/shell/options.ts";
import { searchHidesContent } from "../../src/shell/programs/text-tools.ts";
import { listed } from "../../src/shell/tables.ts";

const SECRET_PARTS = "KEY APIKEY TOKEN SECRET PASS PASSWD PASSWORD PGPASSWORD CREDENTIALS PAT DSN";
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
  const carriedBy = (feeders: readonly Command[], output: Command["output"]) =>
    carriers.get(feeders.find((feeder) => feeder.output === output && carriers.has(feeder)) as Command);

  for (const command of commands) {
    const words = wordsPrinted(command);
    const variable = namesPrinted(command, words).find(isSecretName);
    const leak =
      (isFilter(command) ? carriedBy(command.pipedFrom, "piped") : undefined) ??
      (variable ? { command, variable } : undefined) ??
      carriedBy(
        words.flatMap((word) => word.sources),
        command.wrappers.includes("xargs") ? "piped" : "captured",
      );
    if (leak && command.output === "shown") return leak;
    if (leak) carriers.set(command, leak);
  }
  return undefined;
}

/** Whether a command reduces its input to a number or an exit code. */
export function onlyCounts(command: Command): boolean {
  return (
    command.program === "wc" || (listed("grep egrep rg", command.program) && searchHidesContent(command))
  );
}

function isFilter(command: Command): boolean {
  return listed(TEXT_FILTERS, command.program) && !onlyCounts(command);
}

function wordsPrinted(command: Command): readonly Word[] {
  if (listed(PRINTERS, command.program)) return command.args[0]?.text === "-v" ? [] : command.args;
  return command.input && isFilter(command) ? [command.input] : [];
}

function namesPrinted(command: Command, words: readonly Word[]): string[] {
  const { program, text } = command;
  const showsNamed =
    program === "printenv" || (listed("declare typeset", program) && optionsOf(command).has("-p"));
  if (showsNamed) return optionsOf(command).operands.map((word) => word.text);
  if (program === "" && text.startsWith("$env:") && !text.includes("=")) return [text.slice("$env:".length)];
  return words.flatMap(({ text, variables, sources }) => {
    const last = sources.at(-1);
    // `PASS=$(grep -c ok log)` is a tally, whatever its name.
    if (last && onlyCounts(last) && variables.length === 1) return [];
    return variables.includes("env")
      ? [...text.matchAll(/\$env:(\w+)/g)].map(([, name]) => name ?? "")
      : variables;
  });
}

function isSecretName(name: string): boolean {
  if (name !== name.toUpperCase()) return false;
  if (name.split("_").some((part) => listed(SECRET_PARTS, part))) return true;
  if (!name.includes("_UR") && !name.includes("CONN")) return false;
  return /(^|_)(DATABASE|DB|REDIS|MONGO(DB)?|POSTGRES(QL)?|PG|MYSQL|AMQP|RABBITMQ|BROKER)(_\w+)?_UR[LI]$|CONNECTION_STRING$/.test(
    name,
  );
}
