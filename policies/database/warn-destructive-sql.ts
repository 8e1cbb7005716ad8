import { basename } from "node:path";
import { allow, instruct } from "../../src/engine/decision.ts";
import { definePolicy } from "../../src/engine/policy.ts";
import type { Command } from "../../src/shell/command.ts";
import { optionsOf } from "../../src/shell/options.ts";
import { sqlStatements } from "../../src/shell/programs/sql.ts";
import { withRemote } from "../../src/shell/queries.ts";
import { listed } from "../../src/shell/tables.ts";
import { textsOf } from "../../src/shell/word.ts";
import { quote } from "../shared/quote.ts";

export default definePolicy({
  name: "warn-destructive-sql",
  category: "Database",
  description: "Makes the agent report commands that drop, truncate or wipe a database.",
  decision: "instruct",
  defaultOn: false,
  match: { events: ["PreToolUse"], tools: ["Bash"] },

  fn({ commands }) {
    const command =
      sqlStatements(commands).find(({ sql }) => destroysData(sql))?.command ??
      withRemote(commands).find(wipesDatabase);
    if (!command) return allow();
    return instruct(
      `${quote(command)} deletes data that cannot be brought back. Check which database it reached, tell the user what was removed, and ask before doing so again.`,
    );
  },

  examples: () => ({
    catches: [
      'psql app -c "DROP TABLE users"',
      'sqlite3 app.db "DELETE FROM sessions"',
      "docker compose exec db psql -c 'TRUNCATE orders'",
      "npx prisma migrate reset",
    ],
    passes: [
      'psql app -c "DELETE FROM sessions WHERE expired"',
      'mysql -e "SELECT TRUNCATE(price, 2) FROM products"',
      'echo "DROP TABLE users" > down.sql',
    ],
  }),
});

function destroysData(sql: string): boolean {
  if (/^(GRANT|REVOKE|EXPLAIN(?! \(?ANALYZE))\b/.test(sql)) return false;
  if (/\bDROP (TABLE|DATABASE|SCHEMA)\b|(^|\b(BEGIN|THEN|ELSE|LOOP) )TRUNCATE (?!\()/.test(sql)) return true;
  const deletion = sql.search(/^DELETE\b|\bDELETE FROM\b/);
  return deletion >= 0 && !hasOwnWhere(sql.slice(deletion));
}

/** Whether a statement has a `WHERE` that belongs neither to a subquery nor to a query around it. */
function hasOwnWhere(statement: string): boolean {
  let depth = 0;
  for (const [token] of statement.matchAll(/[()]|\bWHERE\b/g)) {
    if (token === "(") depth++;
    else if (token === ")") depth--;
    else if (depth === 0) return true;
    if (depth < 0) break;
  }
  return false;
}

function wipesDatabase(command: Command): boolean {
  if (command.helpOnly) return false;
  const program = command.program.replace(/[\d.]{1,8}$/, "");
  const options = optionsOf({ program, args: command.args });
  const operands = textsOf(options.operands);
  // `php artisan …` and `python manage.py …` name their tool second.
  const isInterpreter = listed("php python ruby sail", program);
  const [tool = "", ...rest] = isInterpreter ? operands : [program, ...operands];
  const action = rest.slice(0, 2).join(" ");
  switch (basename(tool)) {
    case "dropdb":
      return true;
    case "prisma":
      return (
        action === "migrate reset" ||
        (action === "db push" && options.has("--force-reset", "--accept-data-loss"))
      );
    case "supabase":
      return action === "db reset";
    case "rails":
    case "rake":
      return (
        !options.has("-T", "--tasks") && rest.some((task) => /^db:(drop|reset|migrate:reset)(:|$)/.test(task))
      );
    case "artisan":
      return listed("migrate:fresh db:wipe", rest[0] ?? "");
    case "manage.py":
    case "django":
    case "django-admin":
      return rest[0] === "flush";
    default:
      return false;
  }
}
