// Similar code, as the class report and similarity.csv show it.

import { type Content, type Html, html, verbatim } from "../../../engine/report/html/html.ts";
import { clip } from "../../../engine/wire/json.ts";
import { csvText } from "../../csv.ts";
import { comparedWith, howAlike, inLab, nameOf, whoIsAlike } from "../../similar/leads.ts";
import {
  groupsOf,
  type Person,
  type Similarities,
  type Similarity,
} from "../../similar/similarities.ts";
import { card, short, studentLink } from "../parts.ts";

export const SIMILARITY_FILE = "similarity.csv";
const MOST_LISTED = 25;
const MOST_NAMES = 30;
const LINE_LENGTH = 160;

export function similaritySection(similarities: Similarities): Html {
  const groups = groupsOf(similarities.pairs)
    .slice(0, MOST_LISTED)
    .map((group) => {
      const names = group.slice(0, MOST_NAMES).map((it, at) => [at > 0 && " · ", linkTo(it)]);
      const rest = group.length > MOST_NAMES && " and others";
      return html`<p>${group.length} students are linked by pairs: ${names}${rest}</p>`;
    });
  return html`<p><b>Similar code does not prove copying.</b> Short tasks have few good answers, and the same
tutor, example or assistant makes code alike. Read the code and talk to the students. No grade depends
on this, and no student's page mentions it. A copy that was rewritten is not found.</p>
<h3>Between students</h3>
<p class="muted">"Identical" is but for comments, layout and brackets. "Nearly identical" work has the same edits or fails the same
checks. A percentage is the share of the shorter one's code that both have, apart from names, the skeleton, the reference and
the class's common idioms. ${comparedWith(similarities)}</p>
${groups}${list(similarities.pairs, similarities)}
<h3>Like the reference</h3>
<p class="muted">The share of the student's own code that is also in the reference, which is public.
${similarities.unjudged.length > 0 && `The reference is absent, or so short that only an identical copy shows, for ${similarities.unjudged.join(", ")}.`}</p>
${list(similarities.reference, similarities)}`;
}

function list(all: Similarity[], similarities: Similarities): Content {
  if (all.length === 0) return html`<p>None was found.</p>`;
  const rest = all.length - MOST_LISTED;
  return [
    all.slice(0, MOST_LISTED).map((similarity) => similarityCard(similarity, similarities)),
    rest > 0 && html`<p>And ${rest} more, in ${SIMILARITY_FILE}.</p>`,
  ];
}

/** Someone from an earlier class has no page here, and their id may be another's. */
function linkTo(person: Person): Content {
  return person.from ? short(nameOf(person), 200) : studentLink(person);
}

function similarityCard(similarity: Similarity, similarities: Similarities): Html {
  const { student, other, labs } = similarity;
  const owners = [linkTo(student), other ? linkTo(other) : "The reference"];
  const sides = similarities.evidence(similarity).map(({ file, firstLine, lines }, at) => {
    const code = verbatim(lines.map((line) => clip(line, LINE_LENGTH)).join("\n"));
    return html`<div><p>${owners[at % 2]}<br><code>${short(file, 200)}:${firstLine}</code></p>${code}</div>`;
  });
  const shown =
    sides.length > 0
      ? html`<p>Some of what both have:</p><div class="sides">${sides}</div>`
      : html`<p>${owners[0]} · ${owners[1]}</p>`;
  return card(html`<b>${short(whoIsAlike(similarity), 300)}</b>`, howAlike(similarity), [
    labs.length > 1 && html`<ul>${labs.map((lab) => html`<li>${inLab(lab)}</li>`)}</ul>`,
    shown,
  ]);
}

/** Every similarity, with a row for each lab. */
export function similarityCsv({ pairs, reference }: Similarities): string {
  const rows = [...pairs, ...reference].flatMap(({ student, other, labs }) =>
    labs.map(({ folder, share, size, kind }) => [
      ...[nameOf(student), student.id, other?.name ?? "(the reference)", other?.id],
      ...[folder, Math.round(share * 100), size, kind],
    ]),
  );
  const headings = [
    "name",
    "id",
    "resembles",
    "their id",
    "lab",
    "percent",
    "fingerprints",
    "kind",
  ];
  return csvText([headings, ...rows]);
}
