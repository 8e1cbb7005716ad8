import type { Command } from "../command.ts";
import { optionsOf } from "../options.ts";
import { withRemote } from "../queries.ts";
import { lookUp } from "../tables.ts";
import { textsOf } from "../word.ts";

/** The options that carry SQL. `sqlite3` and `duckdb` also take it after the database's name. */
const sqlOptionsOf = lookUp<string[]>(() => ({
  psql: ["-c", "--command"],
  pgcli: [],
  mysql: ["-e", "--execute"],
  mariadb: ["-e", "--execute"],
  sqlite3: ["-cmd"],
  duckdb: ["-c", "-s", "-cmd"],
  "clickhouse-client": ["-q", "--query"],
  clickhouse: ["-q", "--query"],
}));

export interface SqlStatement {
  command: Command;
  /** In upper case and on one line, with its strings and comments taken out. */
  sql: string;
}

/** Every statement that reaches a database client, here or through `ssh`, `docker` or `kubectl`. */
export function sqlStatements(commands: readonly Command[]): SqlStatement[] {
  return withRemote(commands).flatMap((command) =>
    scriptsGivenTo(command)
      .flatMap((script) => bareSql(script, command.program).split(";"))
      .map((sql) => ({ command, sql: sql.trim() })),
  );
}

function scriptsGivenTo(command: Command): string[] {
  const sqlOptions = sqlOptionsOf(command.program);
  if (!sqlOptions || command.helpOnly) return [];
  const options = optionsOf(command);
  const operands = sqlOptions.includes("-cmd") ? options.operands.slice(1) : [];
  return textsOf([...options.values(...sqlOptions), ...operands, ...(command.input ? [command.input] : [])]);
}

function bareSql(script: string, program: string): string {
  const noise = [
    ...(program === "mysql" || program === "mariadb" ? mysqlNoise() : standardNoise()),
    /"[^"]*"?|`[^`]*`?/,
    /--.*|\/\*[\s\S]*?(?:\*\/|$(?![\s\S]))/,
    // A line that starts with a backslash or a dot is for the client itself.
    /^[ \t]*[\\.][a-z].*/,
  ];
  const pattern = new RegExp(noise.map(({ source }) => source).join("|"), "gm");
  const bare = script.replace(pattern, (text) => (/^[Ee]?['"`]|^\$/.test(text) ? " _ " : " "));
  return bare.replace(/\s+/g, " ").toUpperCase();
}

function mysqlNoise(): RegExp[] {
  return [/'(?:[^'\\]+|\\.)*'?/, /#.*/];
}

function standardNoise(): RegExp[] {
  return [
    /\b[Ee]'(?:[^'\\]+|\\.)*'?|'[^']*'?/,
    // Dollar quotes hold a string or a function's body. Only those of `DO` hold code that runs now, which stays.
    /\b[Dd][Oo]\s{1,40}\$\w{0,40}\$|\b[Ee][Nn][Dd][\s;]{1,40}\$\w{0,40}\$/,
    /(\$\$|\$\w{1,40}\$(?![\w{]))[\s\S]*?(?:\1|$(?![\s\S]))/,
  ];
}
