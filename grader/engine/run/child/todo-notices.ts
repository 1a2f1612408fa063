// `mcplab run` loads this before unfinished code, so that a TODO is named and shows no stack trace.

const PLACE = /^ +at .*[\\/](labs[\\/].+:\d+):\d+\)?$/m;
const named = new Set<string>();

const isTodo = (error: unknown): error is Error =>
  error instanceof Error && /^TODO \w+$/.test(error.message);

function name({ message, stack = "" }: Error): void {
  const place = PLACE.exec(stack)?.[1]?.replaceAll("\\", "/");
  const notice = `${message}${place ? ` at ${place}` : ""} is not filled in yet.`;
  if (!named.has(notice)) console.error(notice);
  named.add(notice);
}

// A TODO is named when its error is made, since a `catch` may hide it from then on.
globalThis.Error = new Proxy(Error, {
  construct: function construct(RealError, args, Subclass) {
    if (Subclass !== Error) return Reflect.construct(RealError, args, Subclass);
    const error = new RealError(...args);
    RealError.captureStackTrace(error, construct);
    if (isTodo(error)) name(error);
    return error;
  },
});

process.on("uncaughtExceptionMonitor", (error) => isTodo(error) && process.exit(1));
