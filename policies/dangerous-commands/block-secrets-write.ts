import { basename, relative } from "node:path";
import { allow, deny } from "../../src/engine/decision.ts";
import { definePolicy } from "../../src/engine/policy.ts";
import { nameMatches } from "../../src/shell/globs.ts";
import { isWithin } from "../../src/shell/paths.ts";
import { quote } from "../shared/quote.ts";

export default definePolicy({
  name: "block-secrets-write",
  category: "Dangerous Commands",
  description: "Stops private keys and credential files from being written.",
  decision: "deny",
  defaultOn: false,
  match: { events: ["PreToolUse"], tools: ["Write", "Edit", "Bash"] },
  params: {
    additionalPatterns: {
      type: "string[]",
      default: [],
      description: "More files: a glob on the name, or any part of the path.",
    },
  },

  fn({ files, params, projectRoot }) {
    const file = files.find(({ action, path, text }) => {
      if (action !== "write") return false;
      const name = basename(path ?? text);
      const place =
        path !== undefined && isWithin(path, projectRoot) ? relative(projectRoot, path) : (path ?? text);
      const fits = (pattern: string) =>
        /[*?]/.test(pattern) ? nameMatches(pattern, name) : pattern !== "" && place.includes(pattern);
      return isSecretFileName(name) || params.additionalPatterns.some(fits);
    });
    if (!file) return allow();
    return deny(
      `${quote(file)} is named like a private key or a credentials file, and writing it could replace or leak one. Ask the user to create it.`,
    );
  },

  examples: () => ({
    catches: [
      { tool: "Write", input: { file_path: "/home/dev/shop/certs/server.key", content: "\u2026" } },
      'echo "[default]" | tee -a ~/.aws/credentials',
      "cp backup.pem certs/",
      { command: "echo x > app/upload.jks", params: { additionalPatterns: ["*.jks"] } },
    ],
    passes: [
      { tool: "Write", input: { file_path: "/home/dev/shop/src/credentials.ts", content: "\u2026" } },
      "cp id_rsa.pub keys/",
      "openssl genrsa -out server.key 2048",
    ],
  }),
});

function isSecretFileName(name: string): boolean {
  return /^(id_(rsa|dsa|ecdsa|ed25519)|credentials(\.json)?)$|\.(pem|key|p12|pfx)$/i.test(name);
}
