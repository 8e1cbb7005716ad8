import type { BuiltinPolicy } from "../src/engine/policy.ts";
import blockSudo from "./dangerous-commands/block-sudo.ts";

/** Every built-in, in the order of evaluation. */
export const builtinPolicies: readonly BuiltinPolicy[] = [blockSudo];
