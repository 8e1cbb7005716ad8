import { groupMultiselect, isCancel } from "@clack/prompts";
import { builtinPolicies } from "../../../policies/catalog.ts";
import type { Config } from "../../config/load.ts";
import type { Scope } from "../../config/scope.ts";
import type { BuiltinPolicy } from "../../engine/policy.ts";
import { fit } from "../layout.ts";
import { terminalWidth } from "../output.ts";

const ENTER_FULL_SCREEN = "\x1b[?1049h\x1b[H";
const LEAVE_FULL_SCREEN = "\x1b[?1049l";
/** The columns that the prompt keeps for its guide and its check boxes. */
const PROMPT_MARGIN = 8;

/** Lets the user choose the built-ins of one scope. Undefined when they cancel. */
export async function pickPolicies(
  scope: Scope,
  current: string[],
  config: Config,
): Promise<string[] | undefined> {
  const groups = Map.groupBy(builtinPolicies, (policy) => policy.category);
  const options = [...groups].map(([category, policies]) => {
    const width = Math.max(...policies.map(({ name }) => name.length));
    const optionOf = (policy: BuiltinPolicy) => {
      const label = `${policy.name.padEnd(width)}  ${elsewhere(policy, scope, config)}${policy.description}`;
      return { value: policy.name, label: fit(label, terminalWidth() - PROMPT_MARGIN) };
    };
    return [category, policies.map(optionOf)];
  });

  // On a screen of its own, because the prompt ends by printing every chosen label.
  process.stdout.write(ENTER_FULL_SCREEN);
  try {
    const chosen = await groupMultiselect<string>({
      message: `Which policies should be on? (${scope} scope; Ctrl+C changes nothing)`,
      options: Object.fromEntries(options),
      initialValues: current,
      required: false,
      withGuide: false,
    });
    return isCancel(chosen) ? undefined : chosen;
  } finally {
    process.stdout.write(LEAVE_FULL_SCREEN);
  }
}

function elsewhere({ name }: BuiltinPolicy, scope: Scope, config: Config): string {
  const others = config.enabled.get(name)?.filter((other) => other !== scope) ?? [];
  return others.length > 0 ? `[on in ${others.join(", ")}] ` : "";
}
