// Brings the syllabus up to date with the labs, and re-records the wire samples in the lessons.
import { writeFile } from "node:fs/promises";
import { SYLLABUS } from "../grader/engine/course/paths.ts";
import { coursePages, syllabusWithLabs } from "./course-pages.ts";

await writeFile(SYLLABUS, JSON.stringify(await syllabusWithLabs(), null, 2));
for (const [file, text] of await coursePages()) await writeFile(file, text);
