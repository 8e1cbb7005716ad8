import type { Command, Word } from "../command.ts";
import { Options } from "../options.ts";
import { listed } from "../tables.ts";
import { valueOptionsOf } from "./value-options.ts";

const SSH_VALUES = "-b -c -D -E -e -F -I -i -J -L -l -m -O -o -p -R -S -W -w";
const CONTAINER_VALUES = `-e -u -w -v -p -h -l -m --env --env-file --user --workdir --volume --publish --name \
--network --net --link --mount --platform --entrypoint --hostname --label --memory --cpus --add-host --index --pull \
--shm-size --gpus --restart --device --cap-add --cap-drop --security-opt --ulimit --tmpfs --volumes-from --dns`;

/** What a command would run elsewhere: a command line, or for `ssh` the pieces of a script. */
export function remoteRun({ program, args }: Command): { argv: Word[] } | { script: Word[] } | undefined {
  if (program === "ssh") {
    const [, ...afterHost] = new Options(args, { values: SSH_VALUES, leading: true }).operands;
    return { script: new Options(afterHost, { values: SSH_VALUES, leading: true }).operands };
  }
  if (program === "kubectl") {
    const dashes = args.findIndex((arg) => arg.text === "--");
    return dashes < 0 ? undefined : { argv: args.slice(dashes + 1) };
  }
  if (!listed("docker podman docker-compose", program)) return undefined;

  const pastOptions = (words: readonly Word[]) =>
    new Options(words, { values: valueOptionsOf("docker-compose"), leading: true }).operands;
  let operands = pastOptions(args);
  if (listed("compose container", operands[0]?.text ?? "")) operands = pastOptions(operands.slice(1));
  if (!listed("exec run", operands[0]?.text ?? "")) return undefined;
  const [, ...argv] = new Options(operands.slice(1), { values: CONTAINER_VALUES, leading: true }).operands;
  return { argv };
}
