import { readFile } from "node:fs/promises";
import { join, posix } from "node:path";
import { withFreshRecordings } from "../course/samples/refresh.ts";
import { loadLabs } from "../grader/engine/course/catalogue.ts";
import { ROOT, SYLLABUS } from "../grader/engine/course/paths.ts";
import {
  duration,
  type LearningPath,
  labEntry,
  loadSyllabus,
  type Step,
} from "../grader/engine/course/syllabus.ts";
import { byTrack } from "../grader/learn/tracks.ts";

const MARKER = "<!-- The rest is made from syllabus.json by `npm run lessons`. -->\n";

/** The syllabus with each lab's own title and time, so that reading it need not load every lab. */
export async function syllabusWithLabs(): Promise<object> {
  const syllabus: { labs: Omit<Step, "kind">[] } = JSON.parse(await readFile(SYLLABUS, "utf8"));
  const labs = new Map(syllabus.labs.map((lab) => [lab.id, lab]));
  for (const lab of await loadLabs()) labs.set(lab.id, labEntry(lab));
  return {
    ...syllabus,
    labs: [...labs.values()].sort((a, b) => a.file.localeCompare(b.file, "en")),
  };
}

/** What each page with generated parts should hold, by its path. */
export async function coursePages(): Promise<Map<string, string>> {
  const { lessons, labs, tracks, paths } = loadSyllabus();
  const pages = new Map<string, string>();
  for (const { file } of lessons) {
    const path = join(ROOT, file);
    pages.set(path, await withFreshRecordings(await readFile(path, "utf8")));
  }

  const readme = join(ROOT, "course", "README.md");
  const [introduction] = (await readFile(readme, "utf8")).split(MARKER);
  const overview = ["| Path | Time | The idea |", "|-|-|-|", ...paths.map(overviewRow)].join("\n");
  const trackRows = byTrack(labs, tracks).map(trackRow);
  const trackTable = [
    "",
    "## The labs by track",
    "",
    "| Track | Time | Labs |",
    "|-|-|-|",
    ...trackRows,
  ];
  const parts = [introduction + MARKER, overview, ...trackTable, ...paths.map(section)];
  pages.set(readme, `${parts.join("\n")}\n`);
  return pages;
}

function overviewRow({ title, minutes, summary }: LearningPath): string {
  const anchor = title.toLowerCase().replaceAll(" ", "-");
  return `| [${title}](#${anchor}) | ${duration(minutes)} | ${summary} |`;
}

function trackRow([title, labs]: [string, Step[]]): string {
  const minutes = labs.reduce((sum, lab) => sum + lab.minutes, 0);
  const links = labs.map(
    ({ file }) => `[${file.split("/")[1]}](${posix.relative("course", file)})`,
  );
  return `| ${title} | ${duration(minutes)} | ${links.join(", ")} |`;
}

function section({ title, steps }: LearningPath): string {
  const rows = steps.map(({ kind, id, title, file, minutes }) => {
    const what = kind === "lab" ? `**Lab ${file.match(/\d+/)}**` : "Read";
    const link = `[${title}](${posix.relative("course", file)})`;
    return `| ${what} | ${link} | \`${id}\` | ${duration(minutes)} |`;
  });
  return ["", `## ${title}`, "", "| | Step | ID | Time |", "|-|-|-|-|", ...rows].join("\n");
}
