import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";

const SKETCH =
  "iVBORw0KGgoAAAANSUhEUgAAABAAAAAQAQAAAAA3iMLMAAAAHUlEQVR42mP4/58Bju7/BqHrrxluSIMYQAARQUIAoPsbWJu7ySgAAAAASUVORK5CYII=";

const days = Array.from({ length: 30 }, (_, index) => String(index + 1).padStart(2, "0"));
const readings = Array.from({ length: 900 }, (_, index) => `- Bolt ${index + 1} is tight.\n`);

const SAMPLES = {
  "plan.md": "# Plan\n\nSurvey the bridge in March, and build in June.\n\n![Sketch](sketch.png)\n",
  "sketch.png": Buffer.from(SKETCH, "base64"),
  "inspection.md": `# Inspection of the bridge\n\n${readings.join("")}`,
  "meetings/Q&A #1.md": "# Questions\n\nWho tells the school that the bridge is closed?\n",
  ...Object.fromEntries(days.map((day) => [`diary/06-${day}.md`, `Day ${day} on the site.\n`])),
};

/** A folder to try your server on. Delete it to get the samples back as they were. */
export function sampleFolder(): string {
  const folder = fileURLToPath(new URL("../../.mcplab/sample-notes", import.meta.url));
  if (existsSync(folder)) return folder;
  for (const [path, content] of Object.entries(SAMPLES)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), content);
  }
  return folder;
}
