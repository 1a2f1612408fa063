import { labNames, unreleasedLabs } from "../../engine/course/catalogue.ts";
import { entryLine } from "../../engine/report/failure.ts";
import { paragraphs } from "../../engine/report/terminal.ts";
import { color, plain, plural, spread, terminalWidth, wrap } from "../../engine/report/text.ts";
import { clip } from "../../engine/wire/json.ts";
import type { Finding } from "../findings.ts";
import type { DoctorResult, Standing, Surface } from "./result.ts";
import { spell } from "./values.ts";

const STANDINGS: Record<Standing, string> = {
  backed: color.green("claimed and present".padEnd(22)),
  empty: color.yellow("advertised and empty".padEnd(22)),
  broken: color.red("claimed, not served".padEnd(22)),
  undeclared: color.red("present, not claimed".padEnd(22)),
  absent: color.dim("absent"),
};

export function renderResult(result: DoctorResult): string {
  const { surfaces, findings, advice, sdkDefaults, notes } = result;
  const errors = findings.filter(({ level }) => level === "error").length;
  const mark = errors > 0 ? color.red("✗") : color.green("✓");
  return paragraphs([
    ...surfaces.map(surfaceLines),
    ...findings.map(findingLines),
    adviceLines(advice),
    [...sdkNotes(sdkDefaults), ...notes].flatMap((note) => wrap(plain(note), 0)).map(color.dim),
    [
      `${mark} ${color.bold(`${plural(errors, "error")}, ${plural(findings.length - errors, "warning")}`)}`,
    ],
  ]);
}

function surfaceLines({ server, protocolVersion, serverInfo, claims, lists }: Surface): string[] {
  const name = serverInfo?.name === undefined ? "(no name)" : spell(serverInfo.name);
  const version = serverInfo?.version === undefined ? "" : spell(serverInfo.version);
  const title = clip(plain(`${server ? `${server}: ` : ""}${name} ${version}`), 70);
  const rows = Object.entries(lists).map(([key, { standing, names }]) => {
    const items = names.length > 0 ? `${names.length}: ${names.join(", ")}` : "";
    const row = `  ${key.padEnd(18)} ${STANDINGS[standing]}${clip(plain(items), Math.max(20, terminalWidth() - 43))}`;
    return row.trimEnd();
  });
  const [first, ...rest] = wrap(plain(claims.join(", ") || "nothing"), 21);
  return [
    spread(color.bold(title), color.dim(`speaks ${clip(plain(protocolVersion), 20)}`)),
    `  ${"claims".padEnd(18)} ${first?.trimStart()}`,
    ...rest,
    ...rows,
  ];
}

function sdkNotes(defaults: Finding[]): string[] {
  const label = ({ server, sdk }: Finding) => `${server ? `${server}: ` : ""}Defaults of ${sdk}`;
  return [...new Set(defaults.map(label))].map((start) => {
    const rules = new Set(defaults.filter((it) => label(it) === start).map(({ rule }) => rule));
    return `${start}, not counted: ${[...rules].join(", ")}. --json has the details.`;
  });
}

function adviceLines(advice: Finding[]): string[] {
  const lines = advice.flatMap(({ server, message }) => {
    const [first = "", ...rest] = wrap(plain(server ? `${server}: ${message}` : message), 4);
    return [`  · ${first.trimStart()}`, ...rest];
  });
  return lines.length > 0 ? ["Advice", ...lines].map(color.dim) : [];
}

function findingLines(finding: Finding): string[] {
  const { rule, level, message, exchange = [], server, location, more } = finding;
  const field = (name: string, value: string) => `  ${color.dim(name.padEnd(6))} ${value}`;
  const mark = level === "error" ? color.red("✗") : color.yellow("!");
  const folder = labNames().find(({ id }) => id === finding.lab)?.folder;
  const isLater = unreleasedLabs().some(({ id }) => id === finding.lab);
  return [
    spread(
      color.bold(`${mark} ${rule}${server ? ` in ${clip(plain(server), 40)}` : ""}`),
      color.dim(level),
    ),
    ...exchange.map(entryLine),
    ...wrap(plain(more ? `${message} There are ${more} more of this kind.` : message), 2),
    ...(location ? [field("At", plain(location))] : []),
    field("Rule", finding.says),
    field("", finding.url),
    field(
      "Lab",
      folder ? `labs/${folder}/README.md` : `${finding.lab}${isLater ? " (not out yet)" : ""}`,
    ),
  ];
}
