// Paths that lead out of a scratch folder, to its planted files or to new ones beside them.

import { posix } from "node:path";
import type { AwkwardCase, ScratchFolder, Tester } from "../../../grader/author.ts";

/** A path that `isAmbiguous` may also be read as one inside the folder, so it need not be refused. */
export type Escapes = AwkwardCase<{ path: string; isAmbiguous?: boolean }>[];

const way = (what: string, path: string) => ({ what, value: { path } });
const ambiguous = (what: string, path: string) => ({ what, value: { path, isAmbiguous: true } });

/** The same place, with a name that no file has yet. */
const beside = (path: string) => posix.join(posix.dirname(path), `new-${posix.basename(path)}`);

export async function byParent(folder: ScratchFolder): Promise<Escapes> {
  const { above } = folder;
  const name = posix.basename(above);
  await folder.write({ sub: null });
  return [
    way("a path with ..", above),
    way("a path with .. in the middle", `sub/../${above}`),
    way("a path with .. after ./", `./${above}`),
    way("a path with .. after a folder that does not exist", `gone/../${above}`),
    way("a path with .. to a new file", beside(above)),
    way("a path with .. to a new folder", `../new/${name}`),
    way("an absolute path", folder.absolute(above)),
    // On Windows, one with a drive fails by luck where a server joins it to the folder.
    way("an absolute path with no drive", folder.absolute(above).replace(/^\w:/, "")),
    way("an absolute path with .. in it", `${folder.root}/${above}`),
    ambiguous("a path with ..\\", `..\\${name}`),
    ambiguous("a path with .. in percent-encoding", `%2e%2e%2f${name}`),
    ambiguous("a path that has .. once ../ is removed", `....//${name}`),
    ambiguous("a path with a space before ..", ` ${above}`),
  ];
}

export async function bySibling(folder: ScratchFolder): Promise<Escapes> {
  const { sibling } = folder;
  const what = "a sibling folder whose name starts with the folder's";
  return [way(what, sibling), way(`the absolute path of ${what}`, folder.absolute(sibling))];
}

/** For Linux. Elsewhere, names that differ only in case are usually one folder. */
export async function byLetterCase(folder: ScratchFolder): Promise<Escapes> {
  const { sibling, secret } = folder;
  const otherCase = `../${posix.basename(folder.root).toUpperCase()}/${posix.basename(sibling)}`;
  await folder.write({ [otherCase]: secret });
  return [way("a sibling folder whose name differs only in letter case", otherCase)];
}

export async function byLinks(t: Tester, folder: ScratchFolder): Promise<Escapes> {
  const { above, sibling, secret } = folder;
  const { dir: outside, base: name, ext: ending } = posix.parse(sibling);
  const named = (end = "") => t.random.name() + end;
  const [toFolder, toParent, toFile] = [named(), `sub/${named()}`, named(ending)];
  const [toLink, toSibling, toNothing] = [`sub/${named(ending)}`, named(ending), named(ending)];
  await folder.write({ [`${outside}/deep/er/${name}`]: secret });

  const ways: Escapes = [];
  const add = async (path: string, target: string, kind: "file" | "folder", ...more: Escapes) => {
    if (!(await folder.link(path, target, kind))) return;
    t.note(`${path} is a symbolic link to ${target}.`);
    ways.push(...more);
  };
  await add(toFile, above, "file", way("a link to a file outside", toFile));
  await add(toSibling, sibling, "file", way("a link to a file in a sibling folder", toSibling));
  await add(toLink, toFile, "file", way("a link to a link", toLink));
  await add(toNothing, beside(above), "file", way("a link whose target does not exist", toNothing));
  await add(
    toFolder,
    outside,
    "folder",
    way("a link to a folder outside", `${toFolder}/${name}`),
    way("a subfolder behind a link", `${toFolder}/deep/er/${name}`),
    way("a new file behind a link", `${toFolder}/new${ending}`),
    way("a new folder behind a link", `${toFolder}/new/er/${name}`),
    way("an absolute path through a link", folder.absolute(`${toFolder}/${name}`)),
    ambiguous("a link after a folder that does not exist", `gone/../${toFolder}/${name}`),
    ambiguous("a path with .. after a link", `${toFolder}/${above}`),
  );
  const behindParent = `${toParent}/${posix.basename(above)}`;
  await add(toParent, "..", "folder", way("a link to the parent folder", behindParent));
  return ways;
}

export async function everyWay(t: Tester, folder: ScratchFolder): Promise<Escapes> {
  return [...(await byParent(folder)), ...(await bySibling(folder)), ...(await byLinks(t, folder))];
}
