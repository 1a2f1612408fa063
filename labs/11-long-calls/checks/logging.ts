import {
  brief,
  checkGroup,
  exactly,
  fieldsOf,
  legacy,
  paramsSent,
  type Received,
  type Tester,
  textOf,
  type Wire,
} from "../../../grader/author.ts";
import { keepsContext, LOG, newSlowServer } from "./fixtures.ts";
import type { SlowRun } from "./harness-server.ts";

const PAGE = "server/utilities/logging";
export const SET_LEVEL = "logging/setLevel";
const LEVELS = [
  "debug",
  "info",
  "notice",
  "warning",
  "error",
  "critical",
  "alert",
  "emergency",
] as const;
type Level = (typeof LEVELS)[number];

/** Has the handler log once at each level, and checks that those from `lowest` up arrive. */
async function logsFrom(
  t: Tester,
  wire: Wire,
  call: Pick<Received<SlowRun>, "log">,
  lowest?: Level,
): Promise<void> {
  const before = wire.all({ method: LOG }).length;
  const logger = t.random.name();
  const messages = LEVELS.map((level) => ({ level, logger, data: { step: t.random.name() } }));
  t.note("The handler logs once at each level");
  await call.log(...messages);

  const got = (await paramsSent(t, wire, LOG)).slice(before);
  const wanted = lowest ? messages.slice(LEVELS.indexOf(lowest)) : [];
  const levels = (list: unknown[]) =>
    list.map((it) => textOf(fieldsOf(it).level)).join(", ") || "nothing";
  t.assert(
    levels(got) === levels(wanted),
    `This client should get ${levels(wanted)}, but got ${levels(got)}.`,
  );
  t.match(got, wanted, "The params of the log messages");
}

export const logging = checkGroup({ category: "primitives", points: 1 }, [
  {
    id: "log-level",
    title: "Log messages at the client's level and above arrive, and no others",
    points: 3,
    about: "4 log",
    rule: legacy(
      `${PAGE}#setting-log-level`,
      "A client sets the least severe level that it wants. In this lab it starts at info.",
    ),
    nudge:
      "How do you tell which of two levels is more severe? And when is the client's level read?",
    outline:
      "For logging/setLevel, set `level` to parseLogLevel(params.level) and return {}. For other methods, add `logLevel: () => level` to a copy of the context. `log` returns if there is no `context.logLevel`, or if its own level has a lower index in LOG_LEVELS. Otherwise it calls `context.notify` with { level, logger, data }.",
    async run(t) {
      const server = await newSlowServer(t, { logging: true });
      const wire = await server.client();
      const call = await server.call(wire);
      await logsFrom(t, wire, call, "info");
      for (const level of [...LEVELS.toReversed(), "emergency"] as const) {
        await wire.gives(SET_LEVEL, { level }, exactly({}));
        await logsFrom(t, wire, call, level);
      }
      await call.succeeds();
      t.about = "4 dispatch";
      await keepsContext(t, server);
    },
  },
  {
    id: "log-per-client",
    title: "One client's level does not change another's",
    about: "4 dispatch",
    rule: brief("Each session has its own log level."),
    nudge: "Where do you store the level?",
    outline:
      "Use the `level` inside `withLogging`, of which each session has one, and not a variable of the module.",
    async run(t) {
      const server = await newSlowServer(t, { logging: true });
      const [one, other] = [await server.client(), await server.client()];
      await one.result(SET_LEVEL, { level: "debug" });
      await other.result(SET_LEVEL, { level: "critical" });
      await logsFrom(t, one, await server.call(one), "debug");
      await logsFrom(t, other, await server.call(other), "critical");
      const newcomer = await server.client();
      await logsFrom(t, newcomer, await server.call(newcomer), "info");
    },
  },
  {
    id: "log-by-context",
    title: "`log` obeys the context's level, and is silent without one",
    about: "4 log",
    rule: brief("Without `context.logLevel`, nothing is logged. Lab 14 sets it for each request."),
    nudge: "This server has no `withLogging`, so only the context can name a level.",
    outline:
      "Return at once if `context.logLevel?.()` is undefined. Do not fall back to a default.",
    async run(t) {
      const server = await newSlowServer(t, { declaresLogging: true });
      const logLevel = t.random.pick(LEVELS.slice(2));
      const asked = await server.client({ level: logLevel, signal: true });
      t.note(`This request's context has the logLevel ${logLevel}`);
      await logsFrom(t, asked, await server.call(asked), logLevel);
      const unasked = await server.client();
      t.note("This request's context has no logLevel");
      await logsFrom(t, unasked, await server.call(unasked));
    },
  },
  {
    id: "bad-log-level",
    title: "An unknown level gets -32602, and changes nothing",
    category: "error-codes",
    about: "4 parseLogLevel",
    rule: legacy(
      `${PAGE}#error-handling`,
      "An invalid log level is error -32602. This lab requires it.",
    ),
    nudge: '"warn" is not one of the eight.',
    outline:
      "`parseLogLevel` throws an RpcError unless LOG_LEVELS has the value. Assign only what it returns.",
    async run(t) {
      const server = await newSlowServer(t, { logging: true });
      const wire = await server.client();
      await wire.result(SET_LEVEL, { level: "error" });
      for (const level of [
        "warn",
        "DEBUG",
        "info ",
        "",
        t.random.name(),
        "constructor",
        "length",
        "0",
        3,
        ["info"],
        null,
        undefined,
      ]) {
        await wire.error(SET_LEVEL, { level }, -32602);
      }
      await logsFrom(t, wire, await server.call(wire), "error");
    },
  },
]);
