let spare: Worker | undefined;

/** Starts a worker ahead of need, so that it boots while the built-ins decide. It runs no file until told to. */
export function warmUpWorker(): void {
  spare ??= startWorker();
}

export function takeWorker(): Worker {
  const worker = spare ?? startWorker();
  spare = undefined;
  return worker;
}

function startWorker(): Worker {
  // In the binary, every module lies beside the entry points.
  const url = new URL(`${Bun.isStandaloneExecutable ? "." : ".."}/policy-worker.ts`, import.meta.url);
  // The timer of a job keeps the process alive; an idle worker must not.
  return new Worker(url, { ref: false } as WorkerOptions);
}
