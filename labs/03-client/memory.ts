import { parse } from "../01-json-rpc/jsonrpc.ts";
import type { Message } from "../01-json-rpc/messages.ts";
import type { Receiver, Transport } from "./links.ts";

/** One end of a connection inside a process. Only text crosses it, as on a real wire. */
export class MemoryTransport implements Transport {
  /** Sees every text that this end sends. */
  tap?: (text: string) => void;
  private other: MemoryTransport = this;
  private receiver?: Receiver;
  private open = true;

  static pair(): [MemoryTransport, MemoryTransport] {
    const [left, right] = [new MemoryTransport(), new MemoryTransport()];
    [left.other, right.other] = [right, left];
    return [left, right];
  }

  start(receiver: Receiver): void {
    this.receiver = receiver;
  }

  async send(message: Message): Promise<void> {
    // TODO 1: Send the message to the other end, as JSON text. Reject if the transport is closed.
    // `this.transmit` carries text. Passing the object would be faster, but would hide bugs that a
    // real connection shows.
    throw new Error("TODO 1");
  }

  /** Puts text on the wire. It arrives in order, and never before the sender has returned. */
  transmit(text: string): void {
    this.tap?.(text);
    queueMicrotask(() => this.other.receive(text));
  }

  private receive(text: string): void {
    // TODO 1: Give `this.receiver` the message in this text.
    // Text that is not a valid message never reaches the receiver: its sender gets the refusal from
    // lab 01's `parse`.
    throw new Error("TODO 1");
  }

  async close(): Promise<void> {
    if (!this.open) return;
    this.open = this.other.open = false;
    // Text that is already on its way arrives first.
    await Promise.resolve();
    this.receiver?.closed();
    this.other.receiver?.closed();
  }
}
