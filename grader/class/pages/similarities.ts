// Similar code, as the class report and similarity.csv show it.

import { type Content, type Html, html, verbatim } from "../../engine/report/html/html.ts";
import { plural } from "../../engine/report/text.ts";
import { clip } from "../../engine/wire/json.ts";
import { csvText } from "../csv.ts";
import { groupsOf, type Similarities, type Similarity } from "../similar/similarities.ts";
import { card, percent, short, studentLink } from "./parts.ts";

export const SIMILARITY_FILE = "similarity.csv";
const MOST_LISTED = 25;
const MOST_NAMES = 30;
const LINE_LENGTH = 160;

export function similaritySection(similarities: Similarities): Html {
  const groups = groupsOf(similarities.pairs)
    .slice(0, MOST_LISTED)
    .map((group) => {
      const names = group.slice(0, MOST_NAMES).map((it, at) => [at > 0 && " · ", studentLink(it)]);
      const rest = group.length > MOST_NAMES && " and others";
      return html`<p>${group.length} students are linked by pairs: ${names}${rest}</p>`;
    });
  return html`<p><b>Similar code does not prove copying.</b> Short tasks have few good answers, and the same
tutor, example or assistant makes code alike. Read the code and talk to the students. No grade depends
on this, and no student's page mentions it. A copy that was rewritten is not found.</p>
<h3>Between students</h3>
<p class="muted">The share of the shorter one's code that both have, names and layout aside. The skeleton, the
reference and the class's common idioms count for nothing.</p>
${groups}${list(similarities.pairs, similarities)}
<h3>Like the reference</h3>
<p class="muted">The share of the student's own code that is also in the reference, which is public.
${similarities.unjudged.length > 0 && `The reference is absent, or too short to tell, for ${similarities.unjudged.join(", ")}.`}</p>
${list(similarities.reference, similarities)}`;
}

function list(all: Similarity[], similarities: Similarities): Content {
  if (all.length === 0) return html`<p>Nothing stands out.</p>`;
  const rest = all.length - MOST_LISTED;
  return [
    all.slice(0, MOST_LISTED).map((similarity) => similarityCard(similarity, similarities)),
    rest > 0 && html`<p>And ${rest} more, in ${SIMILARITY_FILE}.</p>`,
  ];
}

function similarityCard(similarity: Similarity, similarities: Similarities): Html {
  const { student, other, labs } = similarity;
  const shares = labs.map(({ folder, share }) => `${percent(share)} in ${folder}`);
  const owners = [studentLink(student), other ? studentLink(other) : "The reference"];
  const sides = similarities.evidence(similarity).map(({ file, firstLine, lines }, at) => {
    const code = verbatim(lines.map((line) => clip(line, LINE_LENGTH)).join("\n"));
    return html`<div><p>${owners[at]}<br><code>${short(file, 200)}:${firstLine}</code></p>${code}</div>`;
  });
  return card(
    html`<b>${short(student.name, 80)}</b>${other && html` and <b>${short(other.name, 80)}</b>`}`,
    `${shares[0]}${labs.length > 1 ? `, and ${plural(labs.length - 1, "more lab")}` : ""}`,
    html`<p>${shares.join(", ")}. The longest shared stretch starts here:</p><div class="sides">${sides}</div>`,
  );
}

/** Every similarity, with a row for each lab. */
export function similarityCsv({ pairs, reference }: Similarities): string {
  const rows = [...pairs, ...reference].flatMap(({ student, other, labs }) =>
    labs.map(({ folder, share, size }) => [
      ...[student.name, student.id, other?.name ?? "(the reference)", other?.id],
      ...[folder, Math.round(share * 100), size],
    ]),
  );
  const headings = ["name", "id", "resembles", "their id", "lab", "percent", "fingerprints"];
  return csvText([headings, ...rows]);
}
