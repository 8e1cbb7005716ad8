import { expect, test } from "bun:test";
import { backtest } from "../../src/audit/backtest.ts";
import { machine } from "../sessions/support.ts";

const { env, session, store } = machine();
session().bash("sudo ls").bash("ls").bash("sudo id").save();
session({ cwd: "/home/dev/api", start: "2026-04-01" }).bash("sudo make").save();
const trial = (request = {}) => backtest({ env, policy: "block-sudo", ...request });

test("counts what proposed settings would have stopped", async () => {
  expect(await trial()).toMatchObject({ calls: 4, hits: 3 });
  expect(await trial({ settings: { allowPatterns: ["sudo ls"] } })).toMatchObject({ calls: 4, hits: 2 });
  expect(await trial({ project: "/home/dev/api" })).toMatchObject({ calls: 1, hits: 1 });
  expect(await trial({ project: "/home/dev/shop", last: 2 })).toMatchObject({ calls: 2, hits: 1 });
});

test("each example leads to its call", async () => {
  const [{ sessionId, folder, entryId }] = (await trial()).examples;
  expect((await (await store.open({ id: sessionId, folder })).entry(entryId)).headline).toBe("sudo make");
});

test("masks the user's own formats of secrets", async () => {
  const own = machine();
  own.session().bash("sudo login acme-48151623").save();
  const additionalPatterns = [{ regex: "acme-\\d{8}", label: "Acme key" }];
  const config = { policyParams: { "sanitize-api-keys": { additionalPatterns } } };
  await Bun.write(`${own.home}/.failproofai/policies-config.json`, JSON.stringify(config));
  const { examples } = await trial({ env: own.env });
  expect(examples).toMatchObject([{ example: "sudo login [REDACTED:acme-key]" }]);
  expect(examples[0].reason).not.toContain("48151623");
});

test("refuses settings of the wrong type, and custom policies", async () => {
  await expect(trial({ settings: { allowPatterns: "sudo" } })).rejects.toThrow("a list of strings");
  await expect(trial({ policy: "custom/mine" })).rejects.toThrow("Unknown policy");
});
