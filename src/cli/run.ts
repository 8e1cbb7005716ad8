import { Command } from "commander";
import { version } from "../../package.json";

export async function runCli(args: string[]): Promise<void> {
  const program = new Command("failproofai").version(version, "-v, --version");
  await program.parseAsync(args, { from: "user" });
}
