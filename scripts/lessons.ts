// Re-records the wire samples in the lessons, and rewrites the tables of the syllabus.
import { writeFile } from "node:fs/promises";
import { coursePages } from "./course-pages.ts";

for (const [file, text] of await coursePages()) await writeFile(file, text);
