// Keeps the agent's hands off generated code, and asks before it changes a migration that exists.
import { relative } from "node:path";
import { allow, ask, customPolicies, deny, type PolicyContext } from "failproofai";

/** The paths that a call would write or delete, and that match one of the globs from the project's root. */
function changedPaths({ files, projectRoot }: PolicyContext<unknown>, globs: readonly string[]): string[] {
  const matches = (path: string) =>
    globs.some((glob) => new Bun.Glob(glob).match(relative(projectRoot, path)));
  return files.flatMap(({ action, path, recursive }) => {
    if (!path || (action !== "write" && action !== "delete")) return [];
    return matches(path) || (recursive && matches(`${path}/any`)) ? [path] : [];
  });
}

customPolicies.add({
  name: "protect-generated-files",
  description: "Generated files change only through their generator.",
  match: { events: ["PreToolUse"] },
  params: {
    globs: { type: "string[]", default: ["**/generated/**", "**/*.gen.*", "**/*.pb.go"] },
    generator: { type: "string", default: "npm run generate", description: "What to run instead." },
  },
  fn(ctx) {
    const [path] = changedPaths(ctx, ctx.params.globs);
    if (!path) return allow();
    return deny(`${path} is generated. Change its source and run \`${ctx.params.generator}\`.`);
  },
  examples: {
    catches: [
      { tool: "Edit", input: { file_path: "src/generated/client.ts" } },
      "cd api && sed -i s/v1/v2/ orders.pb.go",
      "rm -r src/generated",
    ],
    passes: [
      "cat src/generated/client.ts",
      "npm run generate",
      { tool: "Edit", input: { file_path: "src/app.ts" } },
    ],
  },
});

customPolicies.add({
  name: "protect-migrations",
  description: "New migrations are free; changing one that exists needs a human.",
  match: { events: ["PreToolUse"] },
  params: { globs: { type: "string[]", default: ["**/migrations/**"] } },
  fn(ctx) {
    const path = changedPaths(ctx, ctx.params.globs).find(
      (path) => path.includes("*") || ctx.facts.kindOf(path) !== "missing",
    );
    return path ? ask(`${path} may already have run on a database. A new migration is safer.`) : allow();
  },
  examples: {
    catches: [
      { tool: "Edit", input: { file_path: "db/migrations/001_users.sql" } },
      "rm db/migrations/*.sql",
    ],
    passes: ["ls db/migrations", "grep -r users db/migrations"],
  },
});
