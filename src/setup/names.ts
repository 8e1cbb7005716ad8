import { builtinPolicies } from "../../policies/catalog.ts";
import { canonicalName, isCustomName } from "../config/names.ts";
import { didYouMean } from "../text/nearest.ts";
import { UsageError } from "../text/usage-error.ts";

export function defaultNames(): string[] {
  return builtinPolicies.filter((policy) => policy.defaultOn).map((policy) => policy.name);
}

/** The built-ins that the user means, in the catalog's order. `all` is every one. Throws on an unknown name. */
export function builtinNames(typed: readonly string[]): string[] {
  const known = builtinPolicies.map((policy) => policy.name);
  const names = typed.map(canonicalName);
  const unknown = names.filter((name) => name !== "all" && !known.includes(name));
  if (unknown.length > 0) throw new UsageError(unknown.map((name) => whyUnknown(name, known)).join("\n"));
  return known.filter((name) => names.includes(name) || names.includes("all"));
}

function whyUnknown(name: string, known: readonly string[]): string {
  if (isCustomName(name))
    return `"${name}" is not a built-in. A custom policy is on while its file is in place.`;
  return `Unknown policy "${name}".${didYouMean(name, known) || " To see them all, run: failproofai policies"}`;
}
