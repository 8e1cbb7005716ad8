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
  const isMysql = program === "mysql" || program === "mariadb";
  const strings = isMysql ? /'(?:[^'\\]+|\\.)*'?|#.*/ : /'[^']*'?/;
  // A line that starts with a backslash or a dot is for the client itself.
  const others = /"[^"]*"?|`[^`]*`?|--.*|\/\*[\s\S]*?(?:\*\/|$(?![\s\S]))|^[ \t]*[\\.][a-z].*/;
  const noise = new RegExp(`${strings.source}|${others.source}`, "gm");
  const bare = script.replace(noise, (text) => (/^['"`]/.test(text) ? " _ " : " "));
  return bare.replace(/\s+/g, " ").toUpperCase();
}
