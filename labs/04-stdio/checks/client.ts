import {
  brief,
  checkGroup,
  containing,
  exactly,
  legacy,
  oneOf,
  passTime,
  prepareControlledServer,
  show,
  type Tester,
} from "../../../grader/author.ts";
import type { ServerCommand } from "../stdio-client.ts";
import { arrivesWhole, ONE_PER_LINE, WIDE_TEXT } from "./framing.ts";
import type * as Harness from "./harness.ts";

export const PATIENCE_MS = 2000;
const SHUTDOWN = legacy(
  "basic/lifecycle#stdio",
  "The client closes the server's input, waits, sends SIGTERM, waits, and sends SIGKILL. This lab requires it.",
);

/** The student's transport, with a real subprocess that the grader plays. */
export async function launch(t: Tester, { args = [], ...rest }: Partial<ServerCommand> = {}) {
  const program = await prepareControlledServer(t);
  const command = { ...program.command, args: [...program.command.args, ...args], ...rest };
  const client = await t.harness<typeof Harness>().launch(command);
  const server = await program.started();

  async function returns(call: Promise<unknown>, result: object): Promise<void> {
    const got = await t.until(call, "the call to return its answer");
    arrivesWhole(t, got, result, "What the call returned");
  }

  async function roundTrip(): Promise<void> {
    const [method, params] = [t.random.name(), { text: WIDE_TEXT }];
    const [call, result] = [client.request(method, params), { text: t.random.text() }];
    server.wire.reply(await server.wire.expect(method, params), result);
    await returns(call, result);
  }
  return { client, server, returns, roundTrip };
}

type Client = Awaited<ReturnType<typeof launch>>["client"];
type Closing = Awaited<ReturnType<Client["startClosing"]>>;

/** `close` has ended the input, has sent just these signals, and has not resolved. */
export async function stillClosing(
  t: Tester,
  client: Client,
  closing: Closing,
  signals: string[],
  when: string,
): Promise<void> {
  await t.settle();
  const state = await client.state();
  t.match(state?.signals, signals, `The list of signals that the server had been sent ${when}`);
  t.assert(state?.hasEndedInput, "close() should end the server's stdin first, but it is open.");
  const isWaiting = (await closing.state()) === "waiting";
  t.assert(isWaiting, "close() resolved while the server was still running.");
}

/** Waits for the process to end. `close` must resolve then, with no more time on the clock. */
export async function hasClosed(t: Tester, client: Client, closing: Closing): Promise<void> {
  await t.until(client.ended(), "the server process to end");
  await t.settle();
  const state = await closing.state();
  t.assert(
    state !== "early",
    "close() resolved before the process was gone. Wait for `this.gone`.",
  );
  t.assert(state === "closed", "The process is gone, but close() is still waiting.");
}

/** Waits for the process to end, and gives the exception of a call that was pending. */
async function failsPending(t: Tester, client: Client, call: Promise<unknown>, what: string) {
  await t.until(client.ended(), "the server process to end");
  await t.settle();
  const times = (await client.state())?.timesClosed;
  t.assert(
    times === 1,
    `For ${what}, \`receiver.closed\` should be called once, but was called ${show(times)} times.`,
  );
  return t.rejection(call, `A call to ${what}`);
}

export const talking = checkGroup({ category: "lifecycle", points: 3, about: "6 start" }, [
  {
    id: "client-talks",
    title: "The client talks to a subprocess, and skips its start-up text",
    category: "transport",
    rule: ONE_PER_LINE,
    nudge: "You have already written the reading and the writing, in streams.ts.",
    outline:
      "In `start`, call `readMessages` on the child's stdout, with a `refuse` that sends nothing. When `this.gone` resolves, pass its reason to receiver.closed. In `write`, return writeMessage(this.child.stdin, message).",
    async run(t) {
      const { client, server, returns, roundTrip } = await launch(t);
      await roundTrip();
      const [short, long] = [client.request("short"), client.request("long")];
      const [first, second] = [await server.wire.expect("short"), await server.wire.expect("long")];
      const result = { text: `${t.random.text()} ${WIDE_TEXT}`.repeat(3000) };
      const news = { jsonrpc: "2.0", method: t.random.name(), params: { text: t.random.text() } };
      const lines = [
        "Listening...",
        JSON.stringify({ level: "info", text: t.random.text() }),
        JSON.stringify(news),
        '{"jsonrpc":"2.0","id":"asked","method":"ping"}',
        JSON.stringify({ jsonrpc: "2.0", id: first.id, result: {} }),
        JSON.stringify({ jsonrpc: "2.0", id: second.id, result }),
      ];
      for (const line of lines) server.wire.sent(line);
      t.note("these lines come in two chunks, cut inside an owl, and the server logs to stderr");
      const bytes = Buffer.from(`${lines.join("\n")}\n`);
      const cut = bytes.indexOf("🦉") + t.random.int(1, 3);
      await server.write("stderr", "The server's log\n");
      // The short answer proves that the first piece was read on its own.
      await server.write("stdout", bytes.subarray(0, cut));
      await returns(short, {});
      const heard = (await client.state())?.notifications;
      t.match(heard, [exactly(news)], "The list of notifications that were delivered");
      await server.wire.responseTo("asked", "ping");
      await server.write("stdout", bytes.subarray(cut));
      await returns(long, result);
      await roundTrip();
      server.wire.never({ error: {} }, "Your client answered a line that was no request.");

      t.assert(
        (await client.state())?.unreadLog === 0,
        'Nothing reads the server\'s stderr, so the server blocks once that pipe is full. Use "inherit", or read it.',
      );
    },
  },
  {
    id: "server-dies",
    title: "When the server dies, its last answer counts and the other calls fail",
    rule: brief("When the process is gone, the receiver is told why."),
    nudge: "No error response will ever come from a dead process.",
    outline: "In `start`: this.gone.then((reason) => receiver.closed(reason)).",
    async run(t) {
      const { client, server } = await launch(t);
      const [method, result] = [t.random.name(), { text: t.random.text() }];
      const status = t.random.int(10, 99);
      const [answered, unanswered] = [client.request(method), client.request("ping")];
      const { id } = await server.wire.expect(method);
      await server.wire.expect("ping");
      const answer = JSON.stringify({ jsonrpc: "2.0", id, result });
      server.wire.sent(answer);
      await client.readLate();
      await server.write("stdout", `${answer}\n`);
      t.note(`the server exits with status ${status}, before that answer has been read`);
      server.exit(status);
      const error = await failsPending(t, client, unanswered, "a server that died");
      t.match(error, { message: containing(String(status)) }, "The exception");
      const last = await answered.catch(() =>
        t.fail('The last answer was lost. "exit" comes before the last output: use `this.gone`.'),
      );
      t.match(last, result, "What the answered call returned");
      t.about = "6 write";
      await t.rejection(client.notify(t.random.name()), "A message to a server that died");
    },
  },
  {
    id: "never-starts",
    title: "A command that does not exist fails the call, and crashes nothing",
    points: 1,
    rule: brief("A process that cannot start is gone too."),
    nudge: "Both the send and the wait can fail here.",
    outline:
      "Return the promise of `writeMessage` from `write`, and pass `gone` on to the receiver.",
    async run(t) {
      const name = t.random.plainName();
      const client = await t.harness<typeof Harness>().launch({ command: `./${name}` });
      const call = client.request("ping");
      const error = await failsPending(t, client, call, "a server that never started");
      t.match(error.message, oneOf(containing("ENOENT"), containing(name)), "The call's exception");
    },
  },
]);

export const shutdown = checkGroup({ category: "lifecycle", about: "7", rule: SHUTDOWN }, [
  {
    id: "polite-shutdown",
    title: "close ends the server's input, and sends no signal if the server exits",
    points: 2,
    nudge: "A server may have something to save. What tells it to exit, without a signal?",
    outline:
      "Call this.child.stdin.end(). Then, for SIGTERM and for SIGKILL: return if within(this.clock, PATIENCE_MS, this.gone) gives true, or else call this.child.kill(signal). Last, await this.gone.",
    async run(t) {
      const { client, server, returns } = await launch(t);
      const [method, farewell] = [t.random.name(), t.random.name()];
      const [answered, unanswered] = [client.request(method), client.request("ping")];
      const request = await server.wire.expect(method);
      await server.wire.expect("ping");
      t.note(`the client sends ${farewell}, and calls close() at once`);
      const closing = await client.startClosing(farewell);
      await stillClosing(t, client, closing, [], "right after close()");
      await server.event("end of input");
      t.assert(
        server.wire.all({ method: farewell }).length === 1,
        "The last message before close() was lost. `stdin.end()` sends what is waiting first.",
      );

      const result = { text: t.random.text() };
      const answer = JSON.stringify({ jsonrpc: "2.0", id: request.id, result });
      server.wire.sent(answer);
      await server.write("stdout", `${answer}\n`);
      server.exit(0);
      await hasClosed(t, client, closing);
      const lost = "The server answered after its stdin ended, but the call failed. Keep reading.";
      await returns(
        answered.catch(() => t.fail(lost)),
        result,
      );
      t.about = "6 start";
      await failsPending(t, client, unanswered, "a server that left with status 0");
    },
  },
  {
    id: "stubborn-server",
    title: "A server that does not exit gets SIGTERM, and then SIGKILL",
    points: 3,
    nudge: "A process can ignore SIGTERM. Time here is `this.clock`, not setTimeout.",
    outline:
      "For each signal: wait PATIENCE_MS with `within`, then child.kill(signal). Last, await this.gone.",
    async run(t) {
      const { client } = await launch(t);
      const closing = await client.startClosing();
      for (const signals of [[], ["SIGTERM"]]) {
        await stillClosing(t, client, closing, signals, "at the start of this step");
        await passTime(t, client, PATIENCE_MS - 1);
        await stillClosing(t, client, closing, signals, `${PATIENCE_MS - 1} ms into this step`);
        await passTime(t, client, 1);
      }
      const signals = (await client.state())?.signals;
      t.match(signals, ["SIGTERM", "SIGKILL"], "The list of signals that the server was sent");
      await hasClosed(t, client, closing);
    },
  },
]);
