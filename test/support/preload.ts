import "./isolate.ts";
import { afterAll } from "bun:test";
import { rmSync } from "node:fs";
import { scratchRoot } from "./scratch.ts";

afterAll(() => rmSync(scratchRoot, { recursive: true, force: true }), 120_000);
