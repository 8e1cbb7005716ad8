// Long sessions and many sessions, through the HTTP routes of the compiled binary.
import { rmSync } from "node:fs";
import { type Dashboard, peakMegabytes, startDashboard } from "../support/dashboard.ts";
import { Sandbox } from "../support/sandbox.ts";
import { writeLongSession, writeManySessions } from "../support/transcripts.ts";

const TRANSCRIPTS = "~/.claude/projects";
const ROUNDS = 9;

export default async function benchSessions() {
  console.log("One session. Targets at 10,000 calls: the first window in 1 s, the server under 250 MB.");
  console.table([await longSession(10_000), await longSession(100_000)]);
  console.log("Many sessions. Targets at 2,000: the list in 1 s cold and 100 ms warm.");
  console.table([await manySessions(2000), await manySessions(20_000)]);
}

async function longSession(calls: number) {
  const box = new Sandbox();
  const session = writeLongSession(box.path(TRANSCRIPTS), calls);
  const name = `-home-dev-monolith/${session.id}`;
  await using server = await startDashboard(box);
  const entries = (at: number) => timed(server, `/api/session/${name}/entries?at=${at}`);
  const row = {
    calls,
    MB: Math.round(Bun.file(session.path).size / 1e6),
    "first window ms": await entries(0),
    "another ms": await median((round) => entries(Math.floor((round * calls) / ROUNDS))),
    "after growth ms": await median(() => session.bash("ls").save() && entries(calls)),
    "find ms": await timed(server, `/api/session/${name}/find?q=install-99`),
    "original ms": await timed(server, `/api/download/${name}`),
    "JSON ms": await timed(server, `/api/download/${name}?format=json`),
    "peak MB": peakMegabytes(server),
  };
  rmSync(box.path(TRANSCRIPTS), { recursive: true });
  return row;
}

async function manySessions(sessions: number) {
  const box = new Sandbox();
  writeManySessions(box.path(TRANSCRIPTS), sessions);
  await using server = await startDashboard(box);
  const row = {
    sessions,
    "cold ms": await timed(server, "/api/sessions"),
    "warm ms": await median(() => timed(server, "/api/sessions")),
    "after restart ms": await afterRestart(box),
    "search, no match ms": await timed(server, "/api/sessions?q=nowhere"),
    "peak MB": peakMegabytes(server),
  };
  rmSync(box.path(TRANSCRIPTS), { recursive: true });
  return row;
}

async function afterRestart(box: Sandbox) {
  await using server = await startDashboard(box);
  return await timed(server, "/api/sessions");
}

async function timed(server: Dashboard, path: string) {
  const started = performance.now();
  const response = await server.fetch(path);
  if (!response.ok) throw new Error(`${path}: ${await response.text()}`);
  await response.body?.pipeTo(new WritableStream());
  return Math.round(performance.now() - started);
}

async function median(measure: (round: number) => Promise<number>) {
  const times: number[] = [];
  for (let round = 0; round < ROUNDS; round++) times.push(await measure(round));
  return times.sort((a, b) => a - b)[Math.floor(ROUNDS / 2)];
}
