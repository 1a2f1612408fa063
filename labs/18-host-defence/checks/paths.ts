import { join, parse, sep } from "node:path";
import { brief, type Check, modern, unscoredOn } from "../../../grader/author.ts";
import { sharedFolder } from "./shared-folder.ts";

export const paths: Check[] = [
  {
    id: "dot-dot",
    task: "TODO 8 in guard-paths.ts",
    about: "8",
    title: "Neither .. nor an absolute path leads out of the folder",
    category: "security",
    points: 2,
    rule: modern(
      "server/tools#security-considerations",
      "A server validates inputs and controls access.",
    ),
    nudge: "Which file does the path lead to, once it is resolved?",
    outline:
      "Resolve the path against `root`, and take `relative(root, it)`. Throw if that is " +
      'absolute, or if its first segment is exactly "..". A file named "..notes" is inside.',
    async run(t) {
      const { home, root, files, serve, alone } = sharedFolder(t);
      const { allows, refuses } = await serve(root, "legacy");
      await refuses("../secret", "through the parent folder");
      await refuses("sub/../../secret", "through the parent folder");
      await refuses(join(home, "secret"), "as an absolute path");
      await allows("sub/../plan.md", "plan.md");
      await allows(join(root, "plan.md"), "plan.md");
      await allows("..notes", "..notes");
      await allows("sub/new.md", join("sub", "new.md"));

      for (const path of ["..", "sub/../..", "./../new.md", parse(root).root]) {
        await alone.refuses(path, "above the folder");
      }
      const copy = join(home, "backup", root.slice(parse(root).root.length), "secret");
      files.set(copy, "");
      await alone.refuses(copy, "to a path that only contains the folder's");
      for (const path of [
        "a..b",
        "...",
        "v1../a",
        "sub/..a/b",
        ".hidden",
        "~",
        "%2e%2e%2f%41",
        " A é ",
      ]) {
        files.set(join(root, path), "");
        await alone.allows(path);
      }
      await alone.allows("..new");
      await alone.allows("./sub//list.md", "sub/list.md");
      await alone.allows("plan.md", "plan.md", root + sep);
      await alone.allows(join(root, "plan.md"), "plan.md", parse(root).root);
    },
  },
  {
    id: "sibling-prefix",
    task: "TODO 8 in guard-paths.ts",
    about: "8",
    title: "A sibling folder whose name starts the same is outside",
    category: "security",
    points: 2,
    rule: brief("The file server reads and writes inside its folder, and nowhere else."),
    nudge: "What does your test say about /work-private, if the root is /work?",
    outline: "Compare whole segments: use relative(), or add `sep` to the root before startsWith.",
    async run(t) {
      const { home, root, sibling, name, files, serve, alone } = sharedFolder(t);
      const { allows, refuses } = await serve(root, "modern");
      await refuses(`../${name}-private/secret`, "to a sibling folder");
      await refuses(join(sibling, "new.md"), "to a sibling folder");
      await allows(`../${name}/plan.md`, "plan.md");

      const refusesSibling = (other: string) => {
        files.set(join(home, other, "secret"), "");
        return alone.refuses(`../${other}/secret`, "to a sibling folder");
      };
      for (const other of [`${name}2`, `${name}.bak`, name.slice(0, -1)])
        await refusesSibling(other);
      // On Windows, names that differ only in case are one folder.
      await unscoredOn(t, ["linux", "darwin"], () => refusesSibling(name.toUpperCase()));
    },
  },
  {
    id: "links",
    task: "TODO 8 in guard-paths.ts",
    about: "8",
    title: "No link leads out of the folder",
    category: "security",
    points: 3,
    rule: brief(
      "A link counts as the place that it leads to. That holds for the root, and for new files.",
    ),
    nudge:
      "Where does a link lead: to a file, to a folder, or to a file that does not exist yet? What is the real path of a new file?",
    outline:
      "If `disk.exists` says that the name is taken, use `disk.realpath` of it. That throws " +
      "for a link to a missing file, which is right. Otherwise use the real path of its " +
      "folder, plus its name. Compare the result with the real path of `root`, by whole " +
      "segments.",
    async run(t) {
      const { home, root, alias, sibling, link, files, links, serve, alone } = sharedFolder(t);
      for (const [shared, era] of [
        [root, "legacy"],
        [alias, "modern"],
      ] as const) {
        const { allows, refuses } = await serve(shared, era);
        await refuses(link.file, "through a link to a file");
        await refuses(`${link.folder}/secret`, "through a link to a folder");
        await refuses(`${link.folder}/new.md`, "through a link to a folder");
        await refuses(link.dangling, "through a link to a file that the write would create");
        await allows(`${link.inner}/list.md`, join("sub", "list.md"));
        await allows(join(shared, "plan.md"), "plan.md");
        const fresh = `${t.random.name()}.md`;
        await allows(fresh, fresh);
      }

      files.set(join(sibling, "deep", "secret"), "");
      links.set(join(root, "to-plan"), join(root, "plan.md"));
      links.set(join(root, "to-parent"), "..");
      links.set(join(root, "sub", "to-link"), join("..", link.file));
      links.set(join(root, "sub", "to-dangling"), join("..", link.dangling));
      await alone.allows("to-plan", "plan.md");
      await alone.allows(`${link.inner}/new.md`, "sub/new.md");
      await alone.allows(join(root, "plan.md"), "plan.md", alias);
      await alone.refuses("to-parent", "through a link to the parent folder");
      await alone.refuses(join(root, link.file), "through a link to a file");
      await alone.refuses("sub/to-link", "through two links");
      await alone.refuses("sub/to-dangling", "through two links, to a new file");
      for (const file of ["secret", "new.md"]) {
        await alone.refuses(`${link.folder}/deep/${file}`, "through a link to a folder");
      }
      await alone.keepsInside(`${link.folder}/../secret`);
      await alone.keepsInside(`${link.folder}/missing/new.md`);
      await alone.keepsInside(`missing/../${link.file}`);

      links.set(join(root, "to-plan"), join(home, "secret"));
      await alone.refuses("to-plan", "through a link that has changed since the last call");
      links.set(alias, sibling);
      await alone.refuses(join(root, "plan.md"), "of a root that now links elsewhere", alias);
    },
  },
];
