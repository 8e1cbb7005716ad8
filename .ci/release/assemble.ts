import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { thirdPartyNotices } from "./notices.ts";

const ROOT = join(import.meta.dir, "../..");

/** Packs a binary and the licences into the release folder, all at the archive's top. */
export async function writeArchive(releaseDir: string, platform: string, binary: string): Promise<string> {
  const stem = join(releaseDir, `failproofai-${platform}`);
  const notices = join(releaseDir, "../NOTICES");
  writeFileSync(notices, await thirdPartyNotices());
  if (binary.endsWith(".exe")) {
    await Bun.$`zip -9 -q -X -j ${stem}.zip ${binary} ${ROOT}/LICENSE ${notices}`;
    return `${stem}.zip`;
  }
  const members = [binary, join(ROOT, "LICENSE"), notices].flatMap((path) => [
    "-C",
    dirname(path),
    basename(path),
  ]);
  const { stdout: tar } = await Bun.$`tar --owner=0 --group=0 --numeric-owner -cf - ${members}`.quiet();
  writeFileSync(
    `${stem}.tar.gz`,
    Bun.gzipSync(tar as Buffer<ArrayBuffer>, { library: "libdeflate", level: 9 }),
  );
  return `${stem}.tar.gz`;
}

/** Adds install.sh, which downloads from `url` unless it is told otherwise, and the checksums of everything. */
export function finishRelease(releaseDir: string, url = ""): void {
  if (!/^[\w.~:/@%+=[\]-]*$/.test(url)) throw new Error(`This cannot be a download URL: ${url}`);
  const installer = readFileSync(join(ROOT, "install.sh"), "utf8");
  const stamped = installer.replace("release_url=''", `release_url='${url}'`);
  writeFileSync(join(releaseDir, "install.sh"), stamped, { mode: 0o755 });

  const names = readdirSync(releaseDir).filter((name) => name !== "SHA256SUMS");
  const sumOf = (name: string) =>
    Bun.CryptoHasher.hash("sha256", readFileSync(join(releaseDir, name)), "hex");
  const lines = names.sort().map((name) => `${sumOf(name)}  ${name}\n`);
  writeFileSync(join(releaseDir, "SHA256SUMS"), lines.join(""));
}
