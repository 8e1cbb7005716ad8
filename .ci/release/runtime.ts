import { existsSync, mkdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import lock from "../../package-lock.json";
import { isWindows, type Platform } from "./platforms.ts";

const CACHE = join(import.meta.dir, "../../node_modules/.cache/bun-runtimes");

/** Unpacks the pinned Bun for a platform into `dir`, and returns its path. The lock file vouches for it. */
export async function fetchRuntime(platform: Platform, dir: string): Promise<string> {
  const packages: Record<string, { version: string; integrity?: string }> = lock.packages;
  const pinned = packages[`node_modules/${platform.runtime}`];
  if (!pinned) throw new Error(`package-lock.json does not list ${platform.runtime}`);

  const tarball = join(CACHE, `${platform.runtime.slice(1).replace("/", "-")}-${pinned.version}.tgz`);
  const isIntact = () =>
    existsSync(tarball) &&
    `sha512-${Bun.CryptoHasher.hash("sha512", readFileSync(tarball), "base64")}` === pinned.integrity;
  if (!isIntact()) {
    mkdirSync(CACHE, { recursive: true });
    await Bun.$`npm pack ${platform.runtime}@${pinned.version} --pack-destination ${CACHE}`.quiet();
    if (!isIntact()) throw new Error(`${platform.runtime} does not match package-lock.json`);
  }
  await Bun.$`tar -xzf ${tarball} -C ${dir}`;
  return join(dir, "package/bin", isWindows(platform) ? "bun.exe" : "bun");
}
