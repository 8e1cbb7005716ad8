import { findConnectionPasswords } from "../../src/secrets/url-passwords.ts";
import { madeUp } from "../shared/made-up.ts";
import { sanitizer } from "../shared/sanitizer.ts";

export default sanitizer({
  name: "sanitize-connection-strings",
  description: "Hides the passwords in database, broker and mail URLs in tool output from the model.",
  find: findConnectionPasswords,

  examples: () => ({
    catches: [{ command: "cat database.yml", output: `url: postgres://shop:${madeUp(12)}@db:5432/shop` }],
    passes: [
      { command: "cat database.yml", output: "url: postgres://shop@db:5432/shop" },
      { command: "cat compose.yml", output: "url: postgres://shop:${DB_PASSWORD}@db/shop" },
    ],
  }),
});
