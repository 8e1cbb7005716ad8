import { allow, instruct } from "../../src/engine/decision.ts";
import { definePolicy } from "../../src/engine/policy.ts";
import { sqlStatements } from "../../src/shell/programs/sql.ts";
import { quote } from "../shared/quote.ts";

export default definePolicy({
  name: "warn-schema-alteration",
  category: "Database",
  description: "Asks the agent to keep schema changes in migrations.",
  decision: "instruct",
  defaultOn: false,
  match: { events: ["PreToolUse"], tools: ["Bash"] },

  fn({ commands }) {
    const statement = sqlStatements(commands).find(({ sql }) => /\bALTER TABLE\b/.test(sql));
    if (!statement) return allow();
    return instruct(
      `${quote(statement.command)} changed a table's schema by hand. Put the change in a migration, so that other databases get it too, and tell the user.`,
    );
  },

  examples: () => ({
    catches: ['psql app -c "ALTER TABLE users ADD COLUMN age int"'],
    passes: ["psql app -c \"SELECT 'ALTER TABLE users'\"", 'grep -r "ALTER TABLE" migrations/'],
  }),
});
