import type { Step, Syllabus } from "../engine/course/syllabus.ts";
import type { ReadingLink, Topic } from "./question.ts";

export const BAD_LINK = "Expected an https URL, or the id of a lesson or lab.";

/** Every lesson and lab, as a topic for questions. */
export function syllabusTopics({ lessons, labs }: Syllabus): Topic[] {
  return [...lessons, ...labs].map(({ id, title, kind, file }: Step) => ({
    id,
    title,
    reading: { title: `${kind === "lab" ? "Lab" : "Lesson"}: ${title}`, href: file },
  }));
}

/** The link that a `see` field stands for, if it stands for one. */
export function resolveLink(see: string, topics: Topic[]): ReadingLink | undefined {
  if (!see.startsWith("https://")) return topics.find(({ id }) => id === see)?.reading;
  if (!URL.canParse(see)) return undefined;
  const url = new URL(see);
  return url.hostname === "modelcontextprotocol.io"
    ? ruleLink(url.href)
    : { title: url.hostname, href: url.href };
}

export function ruleLink(href: string): ReadingLink {
  return { title: "Rule", href };
}
