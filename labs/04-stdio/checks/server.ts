import {
  anyObject,
  brief,
  type Check,
  checkGroup,
  containing,
  handled,
  inAnyOrder,
  including,
  jsonRpc,
  legacy,
  type Program,
  parseJson,
  show,
  startProgram,
  type Tester,
  type Wire,
} from "../../../grader/author.ts";
import { CLOCK_UNUSED, STILL_RUNNING } from "./exit-statuses.ts";
import { arrivesWhole, ONE_PER_LINE, WIDE_TEXT } from "./framing.ts";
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

/** Has a tool log at these levels after `protectStdout`, and checks where that went. */
export async function logsToStderr(t: Tester, tool: string, levels: string[]): Promise<void> {
  const { wire, stdout, stderr } = await startProgram(t, "server", {
    args: ["protected"],
    quiet: true,
    waive: ["not-a-message"],
  });
  await wire.open();
  const text = t.random.plainText();
  t.note(`The tool ${tool} calls console.log("log", ${show(text)}), and so on for each level`);
  await echoes(t, wire, tool, text);
  const stray = stdout.find((line) => parseJson(line) === undefined);
  t.assert(
    stray === undefined,
    `${show(stray)} went to stdout, which is the wire. Was it meant for stderr?`,
  );
  await wire.result("ping");
  await t.settle();
  const logged = levels.map((level) => containing(`${level} ${text}`));
  t.match(stderr, including(...logged), "What went to stderr");
}

function closeInput(t: Tester, server: Program): void {
  t.note("stdin is closed");
  server.end();
}

/** `advice` is for a server that stays. */
async function exitsCleanly(t: Tester, server: Program, advice = ""): Promise<void> {
  const exit = await server.exited();
  t.assert(exit.status !== STILL_RUNNING, `Your server did not exit after stdin ended. ${advice}`);
  t.assert(
    exit.status !== CLOCK_UNUSED,
    "A call was running, but your server exited without waiting on the `clock` that it was given.",
  );
  t.match(exit, { status: 0 }, "The server's exit");
}

export const serving: Check[] = [
  {
    id: "serves",
    title: "The server talks over real pipes, however the bytes are cut",
    category: "transport",
    points: 3,
    about: "3 readMessages",
    rule: ONE_PER_LINE,
    nudge: "Where is the first half of a line kept until the next chunk arrives?",
    outline:
      'In `readMessages`, make one LineReader outside the "data" handler. `parse` each line that it gives, and call `deliver` or `refuse`. In `start`, call `readMessages` on stdin, and write refusals with writeMessage(stdout, reply). On stdin\'s "end", call receiver.closed().',
    async run(t) {
      const { wire, write } = await openServer(t);
      const text = `${t.random.plainText()}\n${WIDE_TEXT}`;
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
      arrivesWhole(t, response, { result: echoed(text) }, "The response");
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
    nudge: "`parse` has already written the reply. It has to get to stdout.",
    outline:
      "Pass refusals to `refuse`, and in `start` write them with `writeMessage(stdout, reply)`.",
    async run(t) {
      const { wire, write } = await openServer(t);
      const ping = '{"jsonrpc":"2.0","id":"after","method":"ping"}';
      const lines = [`{"method":"${t.random.name()}`, "[]", '{"id":7,"method":"ping"}', ping];
      for (const line of lines) wire.sent(line);
      write(`${lines.join("\n")}\n`);
      await wire.responseTo("after", "ping");
      await echoes(t, wire, "echo", t.random.text());
      const refusals = wire
        .all({ error: anyObject })
        .map(({ id, error }) => ({ code: error.code, id: id ?? null }));
      const wanted = [
        { code: -32700, id: null },
        { code: -32600, id: null },
        { code: -32600, id: 7 },
      ];
      t.match(refusals, inAnyOrder(wanted), "The list of refusals");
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
    nudge:
      "`new Console(stream)` makes a console that writes to any stream. How can existing code get its methods?",
    outline:
      "Copy the methods of `new Console(process.stderr)` to `console`, with `Object.assign`. Do not replace the object: other code may already hold it.",
    run: (t) => logsToStderr(t, "chatty", ["log", "info", "debug", "warn", "error"]),
  },
];

export const leaving = checkGroup({ category: "lifecycle", about: "5" }, [
  {
    id: "exits",
    title: "At the end of input the server exits, even while a timer is running",
    points: 3,
    rule: SHUTDOWN,
    nudge: "When does a Node process end by itself, and what could prevent that?",
    outline:
      'On stdin\'s "end", call receiver.closed(). In `finish`, await within(clock, GRACE_MS, serving.answered()), and then call process.exit(0).',
    async run(t) {
      const server = await openServer(t, "lingering");
      await echoes(t, server.wire, "echo", t.random.text());
      closeInput(t, server);
      const advice =
        "No call was running, so there was nothing to wait for. Does it reach `receiver.closed()`, and then `process.exit`?";
      await exitsCleanly(t, server, advice);
    },
  },
  {
    id: "answers-first",
    title: "A call that is running at the end of input is still answered",
    points: 2,
    rule: brief("Unanswered requests get up to GRACE_MS before the server exits."),
    nudge: "`echo '...' | server` closes stdin right after the request.",
    outline: "Wait for `serving.answered()` before you exit.",
    async run(t) {
      const server = await openServer(t);
      const texts = [t.random.text(), t.random.text()];
      const answers = texts.map((text) => handled(echoes(t, server.wire, "late", text)));
      const unfinished = '{"jsonrpc":"2.0","id":"unfinished","method":"ping"}';
      t.note("no newline follows the next text");
      server.wire.sent(unfinished);
      server.write(unfinished);
      closeInput(t, server);
      await Promise.all(answers);
      await exitsCleanly(t, server);
      t.about = "3 readMessages";
      const reason = "Text with no newline after it is not a message, so it gets no answer.";
      for (const pattern of [{ id: "unfinished" }, { error: {} }])
        server.wire.never(pattern, reason);
    },
  },
  {
    id: "grace-ends",
    title: "A call that never ends does not keep the server alive",
    points: 1,
    rule: brief("Unanswered requests get up to GRACE_MS before the server exits."),
    nudge: "How long does your server wait for the answers?",
    outline: "await within(clock, GRACE_MS, serving.answered()), and exit whatever the result is.",
    async run(t) {
      const server = await openServer(t, "lingering", "impatient");
      server.wire.send("tools/call", { name: "stuck" });
      closeInput(t, server);
      await exitsCleanly(t, server, "A call was stuck, and GRACE_MS had passed on the clock.");
    },
  },
]);
