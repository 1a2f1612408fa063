import { brief, checkGroup, legacy, type Tester } from "../../../grader/author.ts";
import { LIMITS, someImage } from "./fixtures.ts";
import { type Notes, withNotes } from "./notes.ts";
import { blocksIn } from "./results.ts";

/** Saves a new image, which the tool must then return. */
export async function mustShow(
  t: Tester,
  notes: Notes,
  path: string,
  size?: number,
): Promise<void> {
  const type = /\.png$/i.test(path) ? "png" : "jpeg";
  const bytes = someImage(t, type, size);
  await notes.folder.write({ [path]: bytes });
  const images = blocksIn(await notes.call("image", { path }), "image");
  const image = { mimeType: `image/${type}`, data: bytes.toString("base64") };
  t.match(images, [image], `For ${path}, the list of image blocks`);
}

export const images = checkGroup({ category: "primitives", about: "3", points: 2 }, [
  {
    id: "shows-image",
    title: "An image comes as an image block",
    rule: legacy("server/tools#image-content", "An image block has base64 data and a MIME type."),
    nudge: "`data` is the file's bytes in base64, and nothing else: no `data:` URL.",
    outline:
      'Return `{ content: [{ type: "image", data, mimeType }] }`, from `readFile(file, "base64")`.',
    run: withNotes(["2", "3"], async (t, notes) => {
      const name = t.random.name();
      for (const path of [`${name}.png`, `photos/${name}.jpg`, `${name}.png.JPEG`, "Map.PNG"]) {
        await mustShow(t, notes, path);
      }
      t.note(`Another program changes ${name}.png.`);
      await mustShow(t, notes, `${name}.png`);
    }),
  },
  {
    id: "image-errors",
    title: "Large images and other files are refused, and read points to the image tool",
    category: "error-codes",
    rule: brief(
      "The image tool takes only images of up to 300,000 bytes. Read names it for an image.",
    ),
    nudge: "The limit is on the file's bytes. What does your read tool say about `map.png`?",
    outline:
      'Refuse a file whose `mimeTypeOf` does not start with "image/", or whose `stat` is too ' +
      "large. Name this tool in the read tool's error for a file that is no note.",
    run: withNotes(["2", "3"], async (t, notes) => {
      const name = t.random.name();
      await mustShow(t, notes, `${name}.png`, LIMITS.image);
      const others = [`${name}.md`, ".env", `${name}.png.txt`, `${name}.svg`, "a.gif", "png"];
      await notes.folder.write({
        ...Object.fromEntries(others.map((path) => [path, t.random.text()])),
        "large.png": someImage(t, "png", LIMITS.image + 1),
        "large.jpg": someImage(t, "jpeg", LIMITS.image + 1),
        "photo.jpg": someImage(t, "jpeg"),
        "Photo2.JPEG": someImage(t, "jpeg"),
      });
      for (const path of ["large.png", "large.jpg"]) {
        await notes.mustFail("image", { path }, `The image has ${LIMITS.image + 1} bytes`);
      }
      for (const path of others) await notes.mustFail("image", { path }, `${path} is not an image`);
      await notes.mustFail("image", { path: "gone.png" }, "There is no such image");
      t.about = "2 addReadTool";
      for (const path of [`${name}.png`, "photo.jpg", "Photo2.JPEG"]) {
        await notes.mustFail("read", { path }, `${path} is an image`, [notes.name("image")]);
      }
    }),
  },
]);
