import type { Sandbox } from "../support/sandbox.ts";
import { openInTmux } from "../support/tmux.ts";
import { clientEnv, type Driver, PATIENCE_MS, PROMPT } from "./drivers.ts";
import { type Script, startScriptedModel } from "./scripted-model.ts";

/** Starts a real client's interactive interface against a scripted model. */
export async function openTerminal(driver: Driver, box: Sandbox, steps: Script) {
  const model = startScriptedModel(steps);
  const { program, interactive, env } = driver.launch(box, model.url, {});
  const argv = [...program, ...interactive, PROMPT];
  const { until, close } = await openInTmux(box, argv, { ...clientEnv(box), ...env }, PATIENCE_MS);

  return {
    modelSaw: model.saw,
    until,
    async [Symbol.asyncDispose]() {
      await close();
      await model[Symbol.asyncDispose]();
    },
  };
}
