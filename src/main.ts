const args = process.argv.slice(2);

// Each side is loaded only when chosen: the hook must not pay for the command line.
if (args[0] === "--hook" || args[0]?.startsWith("--hook=") || (args[0] === "--cli" && args[2] === "--hook")) {
  const { runHook } = await import("./hook/run.ts");
  await runHook(args);
} else {
  const { runCli } = await import("./cli/run.ts");
  await runCli(args);
}

export {};
