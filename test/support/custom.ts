import { join } from "node:path";
import { repoRoot, Sandbox } from "./sandbox.ts";

const IMPORTS =
  'import { allow, ask, customPolicies, deny, gitCalls, instruct, llm, optionsOf } from "failproofai";';

/** The source of one `customPolicies.add`, whose function has this body. */
export function policy(name: string, body: string, fields = "") {
  return `customPolicies.add({ name: "${name}", async fn(ctx) { ${body} }, ${fields} });`;
}

/** A policy file: the import on line 1, then one part a line. */
export function policyFile(...parts: string[]) {
  return [IMPORTS, ...parts].join("\n");
}

export const TEAM_FILE = ".failproofai/policies/team-policies.ts";

/** A sandbox whose project has one policy file. */
export function withPolicies(...parts: string[]) {
  const box = new Sandbox();
  box.write(TEAM_FILE, policyFile(...parts));
  return box;
}

export function typeCheck(box: Sandbox, file: string) {
  const tsc = [process.execPath, join(repoRoot, "node_modules/.bin/tsc")];
  return box.exec([...tsc, "--noEmit", "--strict", "--module", "preserve", "--target", "es2022", file]);
}

type Reply = string | Response | Promise<Response>;

/** A loopback server that records JSON requests. A string reply is sent as a chat completion. */
export function startEndpoint(reply: (body: any, count: number) => Reply) {
  const requests: { path: string; authorization: string | null; body: any }[] = [];
  const server = Bun.serve({
    hostname: "127.0.0.1",
    port: 0,
    idleTimeout: 0,
    async fetch(request) {
      const body = await request.json();
      requests.push({
        path: new URL(request.url).pathname,
        authorization: request.headers.get("authorization"),
        body,
      });
      const content = await reply(body, requests.length);
      return typeof content === "string" ? Response.json({ choices: [{ message: { content } }] }) : content;
    },
  });
  return {
    url: `http://127.0.0.1:${server.port}/v1`,
    requests,
    [Symbol.dispose]: () => void server.stop(true),
  };
}
