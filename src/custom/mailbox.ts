import { deserialize, serialize } from "bun:jsc";

const HEADER_BYTES = 8;
const MAX_BYTES = 512 * 1024 * 1024;

/**
 * Carries one message at a time to the worker, which blocks until it arrives. So a policy can ask
 * for a fact without `await`, and nothing that it left behind runs while no job is under way.
 */
export class Mailbox {
  /** The size of the waiting message; zero while there is none. */
  readonly #size: Int32Array;

  constructor(readonly buffer = new SharedArrayBuffer(HEADER_BYTES, { maxByteLength: MAX_BYTES })) {
    this.#size = new Int32Array(buffer, 0, 1);
  }

  put(message: unknown): void {
    const bytes = new Uint8Array(serialize(message));
    this.buffer.grow(Math.max(this.buffer.byteLength, HEADER_BYTES + bytes.length));
    new Uint8Array(this.buffer).set(bytes, HEADER_BYTES);
    Atomics.store(this.#size, 0, bytes.length);
    Atomics.notify(this.#size, 0);
  }

  take<Message>(): Message {
    // The wake-up for a message that was taken without waiting can arrive during the next wait.
    while (Atomics.load(this.#size, 0) === 0) Atomics.wait(this.#size, 0, 0);
    const size = Atomics.exchange(this.#size, 0, 0);
    return deserialize(new Uint8Array(this.buffer, HEADER_BYTES, size));
  }
}
