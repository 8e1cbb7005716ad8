import { allow, instruct } from "../../engine/decision.ts";
import type { Command } from "../../shell/command.ts";
import { running } from "../../shell/queries.ts";
import { BEFORE_SHELL, type Detector } from "./detector.ts";

const LONG_SECONDS = 30;
const UNIT_SECONDS: Record<string, number> = { m: 60, h: 3600, d: 86_400 };

export default {
  name: "sleep-polling-loop",
  title: "Waits by sleeping",
  description:
    "A long `sleep`, or one in a loop, holds up the turn. A watch command returns as soon as it can.",
  match: { ...BEFORE_SHELL, programs: ["sleep"] },

  fn({ commands, toolName, toolInput }) {
    if (toolName === "Monitor" || toolInput?.run_in_background) return allow();
    const offender = running(commands, "sleep").find(
      (command) => !command.background && (command.inLoop || secondsOf(command) >= LONG_SECONDS),
    );
    return offender ? instruct(`The turn waits on \`${offender.text}\`.`) : allow();
  },

  examples: () => ({
    catches: [
      "sleep 60 && gh run list",
      "sleep 2m",
      "until curl -s localhost:3000; do sleep 1; done",
      "for i in $(seq 30); do gh pr checks && break; sleep 10; done",
    ],
    passes: [
      "npm start & sleep 2; curl localhost:3000",
      "sleep 100 &",
      "for f in a b; do ls $f; done; sleep 1",
      "echo 'sleep 60'",
      { command: "sleep 60", input: { run_in_background: true } },
    ],
  }),
} satisfies Detector;

function secondsOf({ args }: Command): number {
  return args.reduce(
    (total, { text }) => total + Number.parseFloat(text) * (UNIT_SECONDS[text.slice(-1)] ?? 1),
    0,
  );
}
