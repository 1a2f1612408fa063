import {
  brief,
  type Check,
  containing,
  including,
  jsonRpc,
  legacy,
  oneOf,
  show,
  startProgram,
  type Tester,
  type Wire,
} from "../../../grader/author.ts";
import { ONE_PER_LINE, WIDE_TEXT } from "./framing.ts";
import type { Flag } from "./server-program.ts";

const SHUTDOWN = legacy(
  "basic/lifecycle#stdio",
  "The client ends a stdio server by closing its input.",
);

export function startServer(t: Tester, ...flags: Flag[]) {
  return startProgram(t, "server", { args: flags });
}

async function openServer(t: Tester, ...flags: Flag[]) {
  const server = await startServer(t, ...flags);
  await server.wire.open();
  return server;
}

export const echoed = (text: string) => ({ content: [{ type: "text", text }] });

async function echoes(t: Tester, wire: Wire, name: string, text: string): Promise<void> {
  const result = await wire.result("tools/call", { name, arguments: { text } });
  t.match(result, echoed(text), `The result of ${name}`);
}

export const serving: Check[] = [
  {
    id: "serves",
    title: "The server talks over real pipes, however the bytes are cut",
    category: "transport",
    points: 3,
    about: "3 readMessages",
    rule: ONE_PER_LINE,
    hints: {
      nudge: "One reader has to see every chunk, or it forgets the half line that it holds.",
      outline:
        'Make the LineReader outside the "data" handler. Parse and deliver each line that it gives.',
    },
    async run(t) {
      const { wire, write } = await openServer(t);
      const text = `${t.random.text()}\n${WIDE_TEXT}`;
      const ping = '{"jsonrpc":"2.0","id":"first","method":"ping"}';
      const params = { name: "echo", arguments: { text } };
      const call = JSON.stringify({ jsonrpc: "2.0", id: "second", method: "tools/call", params });
      const bytes = Buffer.from(`${ping}\n${call}\n`);
      const cut = bytes.indexOf("🦉") + t.random.int(1, 3);
      // The answer to the ping proves that the first piece was read on its own.
      wire.sent(ping);
      write(bytes.subarray(0, cut));
      await wire.responseTo("first", "ping");
      t.note("the next message came in two chunks, cut inside the owl");
      wire.sent(call);
      write(bytes.subarray(cut));
      const response = await wire.responseTo("second", "tools/call");
      t.match(response, { result: echoed(text) }, "The response");
      await echoes(t, wire, "echo", text.repeat(4000));
    },
  },
  {
    id: "bad-line",
    title: "A bad line is refused, and the server keeps serving",
    category: "error-codes",
    points: 2,
    about: "3 readMessages",
    rule: jsonRpc("error_object", "Invalid JSON is -32700, and an invalid message -32600."),
    hints: {
      nudge: "`parse` has already written the reply. It has to get to stdout.",
      outline:
        "Pass refusals to `refuse`, and in `start` write them with `writeMessage(stdout, reply)`.",
    },
    async run(t) {
      const { wire, write } = await openServer(t);
      const ping = '{"jsonrpc":"2.0","id":"after","method":"ping"}';
      const lines = [`{"method":"${t.random.name()}`, "[]", ping];
      for (const line of lines) wire.sent(line);
      write(`${lines.join("\n")}\n`);
      await wire.responseTo("after", "ping");
      await echoes(t, wire, "echo", t.random.text());
      const refusals = [-32700, -32600].map((code) => ({
        id: oneOf(undefined, null),
        error: { code },
      }));
      t.match(wire.heard, including(...refusals), "What your server sent");
    },
  },
];

export const cleanliness: Check[] = [
  {
    id: "clean-stdout",
    title: "After protectStdout, logs go to stderr",
    category: "wire-fidelity",
    points: 3,
    about: "4",
    rule: legacy(
      "basic/transports#stdio",
      "Nothing but messages goes to stdout. Logs may go to stderr.",
    ),
    hints: {
      nudge: "console.log, console.info and console.debug all write to stdout.",
      outline: "Replace the global console with `new Console(process.stderr)`.",
    },
    async run(t) {
      const { wire, stdout, stderr } = await startProgram(t, "server", {
        args: ["protected"],
        quiet: true,
        waive: ["not-a-message"],
      });
      await wire.open();
      const text = t.random.text();
      await echoes(t, wire, "chatty", text);
      const stray = stdout.find((line) => !line.startsWith("{"));
      t.assert(
        stray === undefined,
        `${show(stray)} went to stdout, which is the wire. Was it meant for stderr?`,
      );
      await wire.result("ping");
      await t.settle();
      const logged = ["log", "info", "debug"].map((level) => containing(`${level} ${text}`));
      t.match(stderr, including(...logged), "What went to stderr");
    },
  },
];

export const leaving: Check[] = [
  {
    id: "exits",
    title: "At the end of input the server exits, though a timer is ticking",
    category: "lifecycle",
    points: 3,
    about: "5",
    rule: SHUTDOWN,
    hints: {
      nudge: "Node ends by itself only when nothing at all is left open.",
      outline: 'On stdin\'s "end", call receiver.closed(). In `finish`, end with process.exit(0).',
    },
    async run(t) {
      const server = await openServer(t, "lingering");
      await echoes(t, server.wire, "echo", t.random.text());
      t.note("stdin is closed");
      server.end();
      t.match(await server.exited(), { status: 0 }, "The server's exit");
    },
  },
  {
    id: "answers-first",
    title: "A call that is running at the end of input is still answered",
    category: "lifecycle",
    points: 2,
    about: "5",
    rule: brief("Unanswered requests get up to GRACE_MS before the server exits."),
    hints: {
      nudge: "`echo '...' | server` closes stdin right behind the request.",
      outline: "Wait for `serving.answered()` before you exit.",
    },
    async run(t) {
      const server = await openServer(t);
      const answer = echoes(t, server.wire, "late", t.random.text());
      t.note("stdin is closed");
      server.end();
      await answer;
      t.match(await server.exited(), { status: 0 }, "The server's exit");
    },
  },
  {
    id: "grace-ends",
    title: "A call that never ends does not keep the server alive",
    category: "lifecycle",
    points: 1,
    about: "5",
    rule: brief("Unanswered requests get up to GRACE_MS before the server exits."),
    hints: {
      nudge: "Waiting for the answers is right. Waiting without end is not.",
      outline: "await within(clock, GRACE_MS, serving.answered()), and exit whatever it says.",
    },
    async run(t) {
      const server = await openServer(t, "lingering", "impatient");
      server.wire.send("tools/call", { name: "stuck" });
      t.note("stdin is closed");
      server.end();
      t.match(await server.exited(), { status: 0 }, "The server's exit");
    },
  },
];
