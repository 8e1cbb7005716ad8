import { join } from "node:path";
import type { Sandbox } from "../support/sandbox.ts";
import { clientEnv, type Driver, PATIENCE_MS, PROMPT } from "./drivers.ts";
import { type Script, startScriptedModel } from "./scripted-model.ts";

/** Starts a real client's interactive interface in a tmux server of its own. */
export async function openTerminal(driver: Driver, box: Sandbox, steps: Script) {
  const model = startScriptedModel(steps);
  const { program, interactive, env } = driver.launch(box, model.url, {});
  const tmux = async (...args: string[]) => {
    const argv = ["tmux", "-u", "-f", "/dev/null", "-S", join(box.root, "tmux"), ...args];
    return (await box.exec(argv, { env: { ...clientEnv(box), ...env } })).stdout;
  };
  const screen = () => tmux("capture-pane", "-p", "-J", "-S", "-");
  await tmux("new-session", "-d", "-x", "200", "-y", "100", ...program, ...interactive, PROMPT);

  return {
    modelSaw: model.saw,
    /** Waits until `isDone` holds for the text on the screen, pressing a key meanwhile if one is given. */
    async until(isDone: (text: string) => boolean, { press = "" } = {}) {
      for (const deadline = Date.now() + PATIENCE_MS; Date.now() < deadline; await Bun.sleep(100)) {
        if (isDone(await screen())) return;
        if (press) await tmux("send-keys", press);
      }
      throw new Error(`Gave up waiting for ${isDone}:\n${await screen()}`);
    },
    async [Symbol.asyncDispose]() {
      await tmux("kill-server");
      await model[Symbol.asyncDispose]();
    },
  };
}
