import { join, resolve } from "node:path";
import {
  brief,
  type Check,
  type Era,
  modern,
  openServer,
  type Tester,
} from "../../../grader/author.ts";
import type * as Harness from "./harness.ts";
import { linkedDisk } from "./linked-disk.ts";

type Folder = Awaited<ReturnType<typeof sharedFolder>>;

/** The student's file server, on a folder with a secret above it, one beside it, and links to both. */
async function sharedFolder(t: Tester, era: Era) {
  const home = resolve("/", t.random.name());
  const name = t.random.name();
  const [root, sibling] = [join(home, name), join(home, `${name}-private`)];
  const secret = t.random.text();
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

  async function serve(shared: string) {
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
  return { home, root, alias, sibling, name, link, serve };
}

/** Talks to a fresh file server in both eras. */
async function withFolder(t: Tester, talk: (folder: Folder) => Promise<void>): Promise<void> {
  for (const era of ["legacy", "modern"] as const) await talk(await sharedFolder(t, era));
}

export const paths: Check[] = [
  {
    id: "dot-dot",
    task: "TODO 8 in guard-paths.ts",
    title: "Neither .. nor an absolute path leads out of the folder",
    category: "security",
    points: 2,
    rule: modern(
      "server/tools#security-considerations",
      "A server validates inputs and controls access.",
    ),
    hints: {
      nudge: "Judge where a path ends up, not how it is spelled.",
      outline:
        'Resolve it against root, take relative(root, it), and refuse if the first segment is "..".',
    },
    run: (t) =>
      withFolder(t, async ({ home, root, serve }) => {
        const { allows, refuses } = await serve(root);
        await refuses("../secret", "through the parent folder");
        await refuses("sub/../../secret", "through the parent folder");
        await refuses(join(home, "secret"), "as an absolute path");
        await allows("sub/../plan.md", "plan.md");
        await allows(join(root, "plan.md"), "plan.md");
        await allows("..notes", "..notes");
        await allows("sub/new.md", join("sub", "new.md"));
      }),
  },
  {
    id: "sibling-prefix",
    task: "TODO 8 in guard-paths.ts",
    title: "A sibling folder whose name starts the same is outside",
    category: "security",
    points: 2,
    rule: brief("The file server reads and writes inside its folder, and nowhere else."),
    hints: {
      nudge: '"/work-private".startsWith("/work") is true.',
      outline:
        "Compare whole segments: use relative(), or add `sep` to the root before startsWith.",
    },
    run: (t) =>
      withFolder(t, async ({ root, sibling, name, serve }) => {
        const { allows, refuses } = await serve(root);
        await refuses(`../${name}-private/secret`, "to a sibling folder");
        await refuses(join(sibling, "new.md"), "to a sibling folder");
        await allows(`../${name}/plan.md`, "plan.md");
      }),
  },
  {
    id: "links",
    task: "TODO 8 in guard-paths.ts",
    title: "No link leads out of the folder",
    category: "security",
    points: 3,
    rule: brief(
      "A link counts as the place that it leads to. That holds for the root, and for new files.",
    ),
    hints: {
      nudge: "A file that does not exist yet has no real path. Its folder does.",
      outline:
        "If disk.exists, take the realpath. If not, the folder's, plus the name. Compare with the root's.",
    },
    run: (t) =>
      withFolder(t, async ({ root, alias, link, serve }) => {
        for (const shared of [root, alias]) {
          const { allows, refuses } = await serve(shared);
          await refuses(link.file, "through a link to a file");
          await refuses(`${link.folder}/secret`, "through a link to a folder");
          await refuses(`${link.folder}/new.md`, "through a link to a folder");
          await refuses(link.dangling, "through a link to a file that the write would create");
          await allows(`${link.inner}/list.md`, join("sub", "list.md"));
          await allows(join(shared, "plan.md"), "plan.md");
          const fresh = `${t.random.name()}.md`;
          await allows(fresh, fresh);
        }
      }),
  },
];
