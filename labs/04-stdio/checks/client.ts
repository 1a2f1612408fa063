import {
  brief,
  type Check,
  containing,
  handled,
  legacy,
  type Puppet,
  preparePuppet,
  type Tester,
} from "../../../grader/author.ts";
import { ONE_PER_LINE, WIDE_TEXT } from "./framing.ts";
import type * as Harness from "./harness.ts";

const PATIENCE_MS = 2000;
const SHUTDOWN = legacy(
  "basic/lifecycle#stdio",
  "The client closes the server's input, waits, sends SIGTERM, waits, and sends SIGKILL. This lab requires it.",
);

/** The student's transport, with a real subprocess that the grader plays. */
export async function launch(t: Tester) {
  const program = await preparePuppet(t);
  const client = await t.harness<typeof Harness>().launch(program.command);
  const server = await program.started();

  async function returns(call: Promise<unknown>, result: object): Promise<void> {
    t.match(await t.until(call, "the call to return its answer"), result, "What the call returned");
  }

  async function roundTrip(): Promise<void> {
    const [method, params] = [t.random.name(), { text: WIDE_TEXT }];
    const [call, result] = [client.request(method, params), { text: t.random.text() }];
    server.wire.reply(await server.wire.expect(method, params), result);
    await returns(call, result);
  }
  return { client, server, returns, roundTrip };
}

/** Shows that the server is alive, and has seen just these events. */
async function hasSeen(t: Tester, server: Puppet, events: string[], when: string): Promise<void> {
  await t.settle();
  await Promise.race([server.write("stderr", ""), server.event("gone")]);
  t.match(server.events, events, `What the server had seen ${when}`);
}

export const talking: Check[] = [
  {
    id: "client-talks",
    title: "The client talks to a subprocess, and skips its banner",
    category: "transport",
    points: 3,
    about: "6 start",
    rule: ONE_PER_LINE,
    hints: {
      nudge: "You have already written the reading and the writing, in streams.ts.",
      outline:
        "start: readMessages on the child's stdout, with a `refuse` that sends nothing. write: writeMessage.",
    },
    async run(t) {
      const { client, server, returns, roundTrip } = await launch(t);
      await roundTrip();
      const call = client.request("ping");
      const { id } = await server.wire.expect("ping");
      const result = { text: `${t.random.text()} ${WIDE_TEXT}`.repeat(3000) };
      const answer = JSON.stringify({ jsonrpc: "2.0", id, result });
      t.note('the server prints "Listening..." to stdout, and then a long answer in pieces');
      server.wire.sent(answer);
      for (const chunk of t.random.chunks(`Listening...\n${answer}\n`, 4))
        await server.write("stdout", chunk);
      await returns(call, result);
      await roundTrip();
      server.wire.never({ method: undefined }, "Your client answered a line that was no request.");
    },
  },
  {
    id: "server-dies",
    title: "When the server dies, its last answer counts and the other calls fail",
    category: "lifecycle",
    points: 3,
    about: "6 start",
    rule: brief("When the process is gone, the receiver is told why."),
    hints: {
      nudge: "No error response will ever come from a dead process.",
      outline: "In `start`: this.gone.then((reason) => receiver.closed(reason)).",
    },
    async run(t) {
      const { client, server } = await launch(t);
      const [method, result] = [t.random.name(), { text: t.random.text() }];
      const status = t.random.int(10, 99);
      const [answered, unanswered] = [client.request(method), client.request("ping")];
      const { id } = await server.wire.expect(method);
      await server.wire.expect("ping");
      const answer = JSON.stringify({ jsonrpc: "2.0", id, result });
      server.wire.sent(answer);
      await server.write("stdout", `${answer}\n`);
      server.exit(status);
      t.match(await answered, result, "What the answered call returned");
      const error = await t.rejection(unanswered, "A call to a server that died");
      t.match(error, { message: containing(String(status)) }, "The exception");
    },
  },
  {
    id: "never-starts",
    title: "A command that does not exist fails the call, and crashes nothing",
    category: "lifecycle",
    points: 1,
    about: "6 start",
    rule: brief("A process that cannot start is gone too."),
    hints: {
      nudge: "Both the send and the wait can fail here.",
      outline:
        "Return the promise of `writeMessage` from `write`, and pass `gone` on to the receiver.",
    },
    async run(t) {
      const client = await t.harness<typeof Harness>().launch({ command: `./${t.random.name()}` });
      await t.rejection(client.request("ping"), "A call to a server that never started");
      await (await launch(t)).roundTrip();
    },
  },
];

export const shutdown: Check[] = [
  {
    id: "polite-shutdown",
    title: "close ends the server's input, and sends no signal to one that leaves",
    category: "lifecycle",
    points: 2,
    about: "7",
    rule: SHUTDOWN,
    hints: {
      nudge: "A server may have something to save. Give it the chance.",
      outline: "child.stdin.end(), and return as soon as `within` says that it is gone.",
    },
    async run(t) {
      const { client, server } = await launch(t);
      const closed = client.close();
      const anyEvent = (["end of input", "SIGTERM", "gone"] as const).map(server.event);
      await Promise.race([...anyEvent, closed]);
      await hasSeen(t, server, ["end of input"], "right after close()");
      server.exit(0);
      await t.until(closed, "close() to resolve, since the server has exited");
    },
  },
  {
    id: "stubborn-server",
    title: "A server that stays gets SIGTERM, and then SIGKILL",
    category: "lifecycle",
    points: 3,
    about: "7",
    rule: SHUTDOWN,
    hints: {
      nudge: "A process can ignore SIGTERM. Time here is `this.clock`, not setTimeout.",
      outline:
        "For each signal: wait PATIENCE_MS with `within`, then child.kill(signal). Last, await this.gone.",
    },
    async run(t) {
      if (process.platform === "win32") t.skip("Windows has no signal that a process can ignore.");
      const { client, server } = await launch(t);
      let isClosed = false;
      const closed = handled(
        client.closeAndLook().finally(() => {
          isClosed = true;
        }),
      );
      const events: string[] = [];
      for (const event of ["end of input", "SIGTERM"] as const) {
        await Promise.race([server.event(event), server.event("gone"), closed]);
        events.push(event);
        await t.settle();
        await client.advance(PATIENCE_MS - 1);
        await hasSeen(t, server, events, `${PATIENCE_MS - 1} ms into this step`);
        t.assert(!isClosed, "close() resolved while the server was still running.");
        t.note(`${PATIENCE_MS} ms have passed`);
        await client.advance(1);
      }
      await server.event("gone");
      const wasEarly = await t.until(
        closed,
        "close() to resolve, since the server has been killed",
      );
      t.assert(!wasEarly, "close() resolved before the process was gone. Wait after SIGKILL too.");
    },
  },
];
