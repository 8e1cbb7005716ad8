import { expect, test } from "bun:test";
import { builtinPolicies } from "../../policies/catalog.ts";
import { startDashboard } from "../support/dashboard.ts";
import { Recording } from "../support/demo/recording.ts";
import { Sandbox } from "../support/sandbox.ts";

const USER_CONFIG = "~/.failproofai/policies-config.json";

function withSession() {
  const box = new Sandbox();
  new Recording(box).prompt("Go").bash("kubectl get pods").save();
  return box;
}

test("changes made at once, in the page and on the command line, are all kept with the file's comments", async () => {
  const box = new Sandbox();
  box.configure('{\n  // Mine.\n  "enabledPolicies": []\n}\n');
  await using dashboard = await startDashboard(box);
  const names = builtinPolicies.slice(0, 16).map(({ name }) => name);
  await Promise.all(
    names.map((policy, index) =>
      index % 4
        ? dashboard.post("/api/policies", { policy, enabled: true, settings: { hint: policy } })
        : box.run(["policies", "--install", policy, "--cli", "claude"]),
    ),
  );
  const config: any = Bun.JSONC.parse(box.read(USER_CONFIG));
  expect(config.enabledPolicies.sort()).toEqual(names.toSorted());
  expect(Object.keys(config.policyParams)).toHaveLength(12);
  expect(box.read(USER_CONFIG)).toContain("// Mine.");
});

test.each([
  [{ policy: "block-nothing", enabled: true }, 404, "block-nothing"],
  [{ policy: "block-helm", enabled: true, settings: { allowPatterns: 1 } }, 400, "a list of strings"],
  [{ policy: "block-helm", settings: { allowPattern: [] } }, 400, "allowPatterns"],
  [{ policy: "block-helm", enabled: true, scope: "project" }, 400, "needs a project"],
  [{ policy: "block-helm", enabled: true, extra: 1 }, 400, "extra"],
])("%j is refused, and writes nothing", async (change, status, cause) => {
  const box = new Sandbox();
  await using dashboard = await startDashboard(box);
  expect(await dashboard.post("/api/policies", change)).toEqual({
    status,
    json: { error: expect.stringContaining(cause) },
  });
  expect(box.exists(USER_CONFIG)).toBe(false);
});

test("only a folder that an agent has worked in can be configured", async () => {
  const box = withSession();
  box.write("~/other/README", "");
  await using dashboard = await startDashboard(box);
  const change = { policy: "block-helm", enabled: true };
  expect((await dashboard.post("/api/policies", { ...change, project: box.path("~/other") })).status).toBe(
    404,
  );
  expect(box.exists("~/other/.failproofai")).toBe(false);
  expect(
    (await dashboard.post("/api/policies", { ...change, project: box.project, scope: "local" })).status,
  ).toBe(200);
  expect((await box.bash("helm list")).decision).toBe("deny");
});

test("a config that does not parse is named and left alone", async () => {
  const box = new Sandbox();
  box.configure('{ "enabledPolicies": [');
  await using dashboard = await startDashboard(box);
  expect((await dashboard.get("/api/policies")).problems[0].message).toContain("policies-config.json");
  const { json } = await dashboard.post("/api/policies", { policy: "block-helm", enabled: true });
  expect(json.error).toContain("policies-config.json");
  expect(box.read(USER_CONFIG)).toBe('{ "enabledPolicies": [');
});

test("no route runs a project's policy code, or gives out its API key", async () => {
  const box = withSession();
  const code = `import { writeFileSync } from "node:fs"; writeFileSync(${JSON.stringify(box.path("ran"))}, "");`;
  box.write(".failproofai/policies/team-policies.ts", code);
  box.write("more.ts", code);
  box.configure({ llm: { apiKey: "made-up-key" } }, "local");
  await using dashboard = await startDashboard(box, { cwd: box.project });
  const { project } = box;

  const writes = {
    "policies/custom-path": { project, path: "./more.ts" },
    hooks: { project, scope: "local", agent: "claude", installed: true },
    policies: { project, policy: "block-kubectl", enabled: true },
    "policies/try": { project, command: "kubectl get pods" },
    "audit/backtest": { project, policy: "block-kubectl" },
  };
  for (const [route, body] of Object.entries(writes))
    expect((await dashboard.post(`/api/${route}`, body)).status).toBe(200);
  for (const route of ["doctor", "audit", "policies"]) {
    const response = await dashboard.fetch(`/api/${route}?${new URLSearchParams({ project })}`);
    expect(response.status).toBe(200);
    expect(await response.text()).not.toContain("made-up-key");
  }
  expect(box.exists("ran")).toBe(false);

  await box.bash("ls");
  expect(box.exists("ran")).toBe(true);
});
