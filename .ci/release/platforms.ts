export interface Platform {
  /** As it stands in the archive's name, and as install.sh spells it. */
  name: string;
  target: Bun.Build.CompileTarget;
  /** The npm package that holds Bun for this platform. */
  runtime: string;
}

export const PLATFORMS: readonly Platform[] = [
  { name: "linux-x64", target: "bun-linux-x64", runtime: "@oven/bun-linux-x64" },
  { name: "linux-arm64", target: "bun-linux-arm64", runtime: "@oven/bun-linux-aarch64" },
  { name: "linux-x64-musl", target: "bun-linux-x64-musl", runtime: "@oven/bun-linux-x64-musl" },
  { name: "linux-arm64-musl", target: "bun-linux-arm64-musl", runtime: "@oven/bun-linux-aarch64-musl" },
  { name: "darwin-x64", target: "bun-darwin-x64", runtime: "@oven/bun-darwin-x64" },
  { name: "darwin-arm64", target: "bun-darwin-arm64", runtime: "@oven/bun-darwin-aarch64" },
  { name: "windows-x64", target: "bun-windows-x64", runtime: "@oven/bun-windows-x64" },
];

export function isWindows({ name }: Platform): boolean {
  return name.startsWith("windows");
}
