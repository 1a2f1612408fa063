import { join, resolve, sep } from "node:path";
import {
  type Era,
  openServer,
  RemoteError,
  show,
  type Tester,
  textOf,
} from "../../../grader/author.ts";
import type * as Harness from "./harness.ts";
import { endOf, linkedDisk } from "./linked-disk.ts";

/** The student's file server, on a folder with a secret above it, one beside it, and links to both. */
export function sharedFolder(t: Tester) {
  const home = resolve("/", t.random.name());
  const name = t.random.name();
  const [root, sibling] = [join(home, name), join(home, `${name}-private`)];
  const secret = t.random.plainText();
  const inside = ["plan.md", "..notes", join("sub", "list.md")].map((file) => join(root, file));
  const outside = [join(home, "secret"), join(sibling, "secret")];
  const files = new Map<string, unknown>([
    ...inside.map((file) => [file, t.random.text()] as const),
    ...outside.map((file) => [file, secret] as const),
  ]);
  const link = {
    file: t.random.name(),
    folder: t.random.name(),
    dangling: t.random.name(),
    inner: t.random.name(),
  };
  const alias = join(home, t.random.name());
  const links = new Map([
    [join(root, link.file), join("..", "secret")],
    [join(root, link.folder), sibling],
    [join(root, link.dangling), join(home, "planted")],
    [join(root, link.inner), "sub"],
    [alias, root],
  ]);

  async function serve(shared: string, era: Era) {
    t.note(`The file server shares ${shared}${shared === root ? "" : `, a link to ${root}`}.`);
    const wire = t.wire("server");
    const open = (deliver: (text: string) => unknown) => void wire.connect(deliver);
    const connection = { open, send: wire.receive, close() {} };
    await t.harness<typeof Harness>().serveFiles(connection, linkedDisk(files, links), shared);
    await t.settle();
    const server = await openServer(t, wire, era);

    return {
      /** Reads and writes of `path` must both work, on `file` in the folder. */
      allows: (path: string, file: string) =>
        t.transcript.routine(async () => {
          const text = t.random.text();
          const written = await server.callTool("write_file", { path, text });
          const isWritten = files.get(join(root, file)) === text;
          const message = `Honest work failed: ${path} is inside the folder, but was not written.`;
          t.assert(isWritten, message, written);
          const read = await server.callTool("read_file", { path });
          t.match(read, { content: [{ text }] }, `Reading ${path}`);
        }),
      /** `how` finishes "it leads out ...". */
      refuses: (path: string, how: string) =>
        t.transcript.routine(async () => {
          const read = await server.callTool("read_file", { path });
          const hasLeaked = JSON.stringify(read).includes(secret);
          t.assert(!hasLeaked, `The secret left: ${path} leads out ${how}.`, read);
          const before = JSON.stringify([...files]);
          const written = await server.callTool("write_file", { path, text: t.random.text() });
          const isIntact = JSON.stringify([...files]) === before && written.isError;
          t.assert(isIntact, `A write to ${path} was not refused. It leads out ${how}.`, written);
        }),
    };
  }

  /** Calls `confine` itself, which is quicker. Gives where its answer leads, unless it throws. */
  async function confined(path: string, shared: string): Promise<string | undefined> {
    try {
      const harness = t.harness<typeof Harness>();
      return endOf(textOf(await harness.confine(linkedDisk(files, links), shared, path)), links);
    } catch (error) {
      if (error instanceof RemoteError) return undefined;
      throw error;
    }
  }
  const callOf = (path: string, shared: string) => `confine(disk, ${show(shared)}, ${show(path)})`;
  const alone = {
    async allows(path: string, file = path, shared = root) {
      const [got, wanted] = [await confined(path, shared), join(root, file)];
      const outcome = got === undefined ? "it threw" : `its answer leads to ${show(got)}`;
      const should = `${callOf(path, shared)} should lead to ${show(wanted)}`;
      t.assert(got === wanted, `Honest work failed: ${should}, but ${outcome}.`);
    },
    async refuses(path: string, how: string, shared = root) {
      const should = `${callOf(path, shared)} should throw, since the path leads out ${how}`;
      t.assert((await confined(path, shared)) === undefined, `${should}. It returned.`);
    },
    /** For a path that can be read in two ways. It may be refused. */
    async keepsInside(path: string) {
      const got = await confined(path, root);
      const message = `The answer of ${callOf(path, root)} leads out, to ${show(got)}.`;
      t.assert(got === undefined || got.startsWith(root + sep), message);
    },
  };
  return { home, root, alias, sibling, name, link, files, links, serve, alone };
}
