import { dirname, relative } from "node:path";
import type { Workplace } from "../agents/settings.ts";
import { removeJson, setJson } from "../config/json-edit.ts";
import type { Scope } from "../config/scope.ts";
import { isWithin } from "../shell/paths.ts";
import { type Change, withNotes } from "./change.ts";
import { editConfig } from "./config-edit.ts";
import { configAt, configPathAt } from "./workplace.ts";

/** Sets `customPoliciesPath` to an absolute `file`, or without one removes it. */
export async function setCustomPath(scope: Scope, place: Workplace, file?: string): Promise<Change> {
  const value = file && scope === "project" ? portable(file, place) : file;
  const saved = editConfig(scope, place, (text) =>
    value ? setJson(text, ["customPoliciesPath"], value) : removeJson(text, ["customPoliciesPath"]),
  );
  const inForce = (await configAt(place)).customPoliciesPath;
  if (!inForce || inForce.value === file) return saved;
  return withNotes(saved, [
    `The custom file in force here is ${inForce.value}, which the ${inForce.scope} scope names.`,
  ]);
}

/** A committed file must work in every clone, wherever it lies. */
function portable(file: string, place: Workplace): string {
  const root = dirname(dirname(configPathAt("project", place)));
  return isWithin(file, root) ? `./${relative(root, file)}` : file;
}
