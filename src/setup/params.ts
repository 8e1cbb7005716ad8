import { isAbsolute, relative, resolve } from "node:path";
import type { Workplace } from "../agents/settings.ts";
import { removeJson, setJson } from "../config/json-edit.ts";
import type { Config } from "../config/load.ts";
import { canonicalName, isCustomName } from "../config/names.ts";
import { type Field, settingFields } from "../config/schema.ts";
import type { Scope } from "../config/scope.ts";
import type { LabelledPattern } from "../engine/params.ts";
import type { Policy } from "../engine/policy.ts";
import { didYouMean } from "../text/nearest.ts";
import { UsageError } from "../text/usage-error.ts";
import { isObject, type JsonObject, messageOf } from "../text/values.ts";
import { type Change, combine } from "./change.ts";
import { editConfig } from "./config-edit.ts";
import { scopeOption } from "./enable.ts";
import { configAt, configPathAt } from "./workplace.ts";

export type Tunable = Pick<Policy, "name" | "params">;

/** Saves params, `mode` or `hint` of one policy, all or none. An undefined value goes back to its default. */
export async function tunePolicy(
  scope: Scope,
  place: Workplace,
  policy: Tunable,
  values: JsonObject,
): Promise<Change> {
  const checked = Object.entries(values).map(([key, value]) => ({
    key,
    value: value === undefined ? undefined : checkedValue(policy, key, value),
  }));
  const saved = editConfig(scope, place, (original, { policyParams = {} }) => {
    if (!isObject(policyParams)) throw new Error('"policyParams" must be an object');
    const name = Object.keys(policyParams).find((key) => canonicalName(key) === policy.name) ?? policy.name;
    const current = policyParams[name] ?? {};
    if (!isObject(current)) throw new Error(`"policyParams.${name}" must be an object`);

    let text = original;
    for (const { key, value } of checked) {
      const path = ["policyParams", name, key];
      if (Bun.deepEquals(current[key], value)) continue;
      text = value === undefined ? removeJson(text, path) : setJson(text, path, value);
    }
    // An empty entry would still hide the entries of the scopes below it.
    const isEmptied = Object.values({ ...current, ...values }).every((value) => value === undefined);
    return isEmptied ? removeJson(text, ["policyParams", name]) : text;
  });
  return combine(saved, { files: [], notes: tuningNotes(scope, policy.name, await configAt(place)) });
}

/** The rule for one of a policy's settings. Throws when it has no such setting. */
export function settingField(policy: Tunable, key: string): Field {
  const fields = settingFields(policy.params);
  const keys = Object.keys(fields);
  if (keys.includes(key)) return fields[key] as Field;
  throw new UsageError(
    `${policy.name} has no setting "${key}".${didYouMean(key, keys)} Its settings are: ${keys.join(", ")}.`,
  );
}

/** Sets `customPoliciesPath` to an absolute `file`, or without one removes it. */
export async function setCustomPath(scope: Scope, place: Workplace, file?: string): Promise<Change> {
  const value = file && scope === "project" ? portable(file, place) : file;
  const saved = editConfig(scope, place, (text) =>
    value ? setJson(text, ["customPoliciesPath"], value) : removeJson(text, ["customPoliciesPath"]),
  );
  const inForce = (await configAt(place)).customPoliciesPath;
  if (!inForce || inForce.value === file) return saved;
  const note = `The custom file in force here is ${inForce.value}, which the ${inForce.scope} scope names.`;
  return combine(saved, { files: [], notes: [note] });
}

/** A committed file must work in every clone, wherever it lies. */
function portable(file: string, place: Workplace): string {
  const fromRoot = relative(resolve(configPathAt("project", place), "../.."), file);
  return fromRoot.startsWith("../") || isAbsolute(fromRoot) ? file : `./${fromRoot}`;
}

function checkedValue(policy: Tunable, key: string, value: unknown): unknown {
  const field = settingField(policy, key);
  const parsed = field.schema().safeParse(value);
  if (!parsed.success)
    throw new UsageError(`${key} must be ${field.expected}, not ${JSON.stringify(value)}.`);
  if (policy.params?.[key]?.type === "pattern[]") {
    for (const { regex } of parsed.data as LabelledPattern[]) {
      try {
        new RegExp(regex);
      } catch (error) {
        throw new UsageError(`${key}: "${regex}" does not compile. ${messageOf(error)}.`);
      }
    }
  }
  return parsed.data;
}

function tuningNotes(scope: Scope, name: string, config: Config): string[] {
  const tuning = config.files.filter(({ data }) =>
    Object.keys(data.policyParams ?? {}).some((key) => canonicalName(key) === name),
  );
  const [winner, ...hidden] = tuning.map((file) => file.scope);
  const notes: string[] = [];
  if (winner && hidden.length > 0) {
    notes.push(
      `Here ${name} takes all its settings from the ${winner} scope, and none from the ${hidden.join(" or the ")} scope.`,
    );
  }
  if (!isCustomName(name) && !config.enabled.has(name)) {
    notes.push(
      `${name} is off. To switch it on, run: failproofai policies --install ${name}${scopeOption(scope)}`,
    );
  }
  return notes;
}
