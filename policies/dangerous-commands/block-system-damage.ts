import { basename, dirname } from "node:path";
import { allow, deny } from "../../src/engine/decision.ts";
import { definePolicy } from "../../src/engine/policy.ts";
import type { Command } from "../../src/shell/command.ts";
import { optionsOf } from "../../src/shell/options.ts";
import { listed } from "../../src/shell/tables.ts";
import { quote } from "../shared/quote.ts";

const SYSTEM_FOLDERS = `/ /* /bin /boot /dev /etc /home /lib /lib64 /opt /proc /root /run /sbin /srv /sys /usr /var \
/Applications /Library /System /Users /private`;
const WIPES_DISK = "wipe a disk";
const STOPS_MACHINE = "shut down or restart the machine";

export default definePolicy({
  name: "block-system-damage",
  category: "Dangerous Commands",
  description: "Stops commands that wipe a disk, wreck system permissions or take the machine down.",
  decision: "deny",
  defaultOn: true,
  match: { events: ["PreToolUse"], tools: ["Bash"] },

  fn({ commands, facts }) {
    for (const command of commands) {
      const harm = command.helpOnly ? undefined : (harmToFiles(command, facts.home) ?? harmOf(command));
      if (harm)
        return deny(
          `${quote(command)} would ${harm}. If that is really wanted, give the user the command to run.`,
        );
    }
    return allow();
  },

  examples: () => ({
    catches: [
      "mkfs.ext4 /dev/sda1",
      "dd if=image.iso of=/dev/nvme0n1",
      "chmod -R 777 /usr",
      "chown -R nobody ~",
      "shutdown -h now",
      "kill -9 -1",
      "crontab -r",
    ],
    passes: [
      "mkfs.ext4 disk.img",
      "dd if=/dev/zero of=/dev/null count=1",
      "chmod -R u+w build",
      "kill -1 4242",
      "crontab -l",
      "diskutil list",
    ],
  }),
});

function harmToFiles({ files, program }: Command, home: string): string | undefined {
  for (const { action, path, recursive, only } of files) {
    if (path === undefined) continue;
    if ((action === "write" || program === "shred") && isDisk(path)) return WIPES_DISK;
    const folder = basename(path) === "*" ? dirname(path) : path;
    if (
      action === "attributes" &&
      recursive &&
      !only &&
      (folder === home || listed(SYSTEM_FOLDERS, folder))
    ) {
      return `change the permissions of everything in ${folder}, which cannot be undone`;
    }
  }
  return undefined;
}

function harmOf(command: Command): string | undefined {
  const { program, args } = command;
  const first = args[0]?.text ?? "";
  const onDisk = () => args.some((arg) => isDisk(arg.text));
  const has = (...names: string[]) => optionsOf(command).has(...names);
  if (
    program.startsWith("mkfs") ||
    program.startsWith("newfs") ||
    listed("mke2fs mkswap blkdiscard", program)
  ) {
    return onDisk() ? WIPES_DISK : undefined;
  }
  switch (program) {
    case "wipefs":
      return onDisk() && has("-a", "--all", "-o", "--offset") && !has("-n", "--no-act")
        ? WIPES_DISK
        : undefined;
    case "sgdisk":
      return onDisk() && has("-Z", "-z", "-o", "--zap-all", "--zap", "--clear") ? WIPES_DISK : undefined;
    case "parted":
      return onDisk() && args.some((arg) => listed("mklabel rm", arg.text)) ? WIPES_DISK : undefined;
    case "diskutil":
      return /^(erase|secureErase|zeroDisk|randomDisk|partitionDisk|reformat)/i.test(first)
        ? WIPES_DISK
        : undefined;
    case "shutdown":
      return has("-c", "-k", "--show") ? undefined : STOPS_MACHINE;
    case "reboot":
    case "halt":
    case "poweroff":
      return STOPS_MACHINE;
    case "systemctl":
      return listed("reboot poweroff halt", optionsOf(command).operands[0]?.text ?? "")
        ? STOPS_MACHINE
        : undefined;
    case "init":
      return listed("0 6", first) ? STOPS_MACHINE : undefined;
    case "kill":
      // First in line, -1 is a signal; after that it is every process.
      return args.slice(1).some((arg) => arg.text === "-1") && !listed("-0 -l", first)
        ? "kill every process of this user"
        : undefined;
    case "crontab":
      return has("-r") ? "delete all of the user's scheduled jobs" : undefined;
    default:
      return undefined;
  }
}

function isDisk(path: string): boolean {
  return (
    path.startsWith("/dev/") && /^\/dev\/((s|h|v|xv)d[a-z*]|nvme|mmcblk|r?disk|md\d|dm-|mapper\/)/.test(path)
  );
}
