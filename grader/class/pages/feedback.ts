// The page that one student gets. It says nothing of any other student, or of similarity.

import { FINAL_ANSWERS } from "../../engine/course/paths.ts";
import { type Content, type Html, html } from "../../engine/report/html/html.ts";
import { fraction, plural } from "../../engine/report/text.ts";
import { isFull, type LabResult, total } from "../../engine/score/result.ts";
import { rounded } from "../csv.ts";
import { gradeOutOf, pointsPossible } from "../out/rows.ts";
import {
  type ClassRun,
  type FinalScore,
  isScored,
  type Status,
  type StudentResult,
} from "../result.ts";
import { namesOthers } from "../roster-match.ts";
import { weightsOf } from "../weights.ts";
import { forFeedback } from "../withheld.ts";
import { checkCards } from "./checks.ts";
import { bar, card, page, percent, shareOf, short, table, tiles } from "./parts.ts";

const STATUS_NOTICES: Record<Status, string | undefined> = {
  graded: undefined,
  set: "Your instructor has set this grade.",
  excused: "You are excused from this assignment.",
  pending: "A part is graded by hand, so this is not your grade yet.",
  missing: "No submission was found under your name. If you made one, tell your instructor.",
  refused: 'Your submission could not be graded. The command "node mcplab pack" makes a good one.',
  ambiguous: "Something in this submission is unclear, so this is not your grade yet.",
  fault: "The grader failed on your submission. That is not your fault, and this is no grade.",
};

export function feedbackPage(run: ClassRun, student: StudentResult): string {
  const { name, status, late, group, labs, final } = student;
  // The note on a fault is for the instructor, and may quote their files.
  const notes = status === "fault" ? [] : student.notes.filter((note) => !namesOthers(note));
  const notices = [STATUS_NOTICES[status] ?? [], notes].flat();
  const wasRun = isScored(status) || (status === "excused" && student.score > 0);
  return page(
    name,
    html`${run.title} · feedback${group && ` · ${short(group)}`}${late && " · handed in late"}`,
    [
      notices.length > 0 &&
        html`<p class="notice">${notices.map((notice) => html`${short(notice)} `)}</p>`,
      wasRun && overview(run, student),
      gradeSteps(run, student),
      wasRun && [
        labs.map((lab) => labSection(run, forFeedback(run, lab))),
        final ? finalSection(final) : missingFinal(run, student),
      ],
    ],
  );
}

function overview(run: ClassRun, student: StudentResult): Content {
  const { labs, final, status, parts = [] } = student;
  const checks = labs.flatMap((lab) => lab.checks).filter((check) => check.status !== "skip");
  const passed = checks.filter((check) => check.status !== "fail").length;
  const weights = weightsOf(run, labs);
  const row = (
    target: string,
    title: string,
    points: LabResult | FinalScore,
    weight = 0,
  ): Content[] => [
    html`<a href="#${target}">${title}</a>`,
    weight > 0 ? percent(weight) : "none",
    html`${fraction(points)} ${bar(shareOf(points))}`,
  ];
  const rows = labs.map((lab, at) => row(lab.folder, labTitle(lab), lab, weights.labs[at]));
  if (final) rows.push(row("final", "Final assessment", final, weights.final));
  else if (weights.final > 0) {
    rows.push([
      html`<a href="#final">Final assessment</a>`,
      percent(weights.final),
      html`none ${bar(0)}`,
    ]);
  }
  for (const [at, { name, score, max, reason }] of parts.entries()) {
    rows.push([
      html`${name} ${reason && html`<small class="muted">${short(reason)}</small>`}`,
      percent(weights.parts[at] ?? 0),
      score === undefined ? "no mark yet" : html`${rounded(score)}/${max} ${bar(score / max)}`,
    ]);
  }
  return [
    tiles([
      [status === "graded" ? "Result" : "Result so far", `${rounded(student.percent)}%`],
      labs.length > 0 && ["Points in the labs", fraction(student)],
      labs.length > 0 && ["Checks passed", `${passed}/${checks.length}`],
    ]),
    rows.length > 1 && table(["Part", "#Weight", "#Points"], rows),
  ];
}

function gradeSteps(run: ClassRun, { status, earned = 0, steps = [] }: StudentResult): Content {
  const points = pointsPossible(run);
  const grade = (result: number) => status !== "excused" && gradeOutOf(points, { percent: result });
  const rows = steps.map(({ what, reason = "", percent }) => [what, short(reason), grade(percent)]);
  return (
    steps.length > 0 &&
    html`<section id="adjustments"><h2>Lateness and adjustments</h2>
${table(["What", "Reason", `#Grade, of ${points}`], [["Your work", "", grade(earned)], ...rows])}</section>\n`
  );
}

export function labTitle({ folder, title }: Pick<LabResult, "folder" | "title">): string {
  return `${folder}: ${title}`;
}

function labSection(run: ClassRun, lab: ReturnType<typeof forFeedback>): Html {
  const privateChecks = run.labs.find(({ id }) => id === lab.id)?.privateChecks ?? [];
  const remarks = [
    lab.earlierLabs === "reference" &&
      "This lab was graded on the reference for the labs before it, so their bugs cost nothing " +
        "here. The failures below are shown as they happen on your own earlier labs.",
    lab.blockedBy && `A lower bound: this lab builds on "${lab.blockedBy}", which does not pass.`,
    lab.withheld &&
      `Your instructor's private checks gave ${fraction(lab.withheld)} points. Their details are not released yet.`,
  ];
  const reproduce = html`<p>To run these checks again with the same values, in your workspace:</p>
<pre class="command">node mcplab check ${lab.id} --seed ${run.seed}</pre>`;
  const needsWork = !isFull(lab) || lab.checks.some(({ status }) => status === "warn");
  return html`<section id="${lab.folder}"><h2>${labTitle(lab)} <small>${fraction(lab)}</small></h2>
${remarks.map((remark) => remark && html`<p class="muted">${remark}</p>`)}
${needsWork && reproduce}${checkCards(lab, privateChecks)}${passedChecks(lab)}</section>\n`;
}

function passedChecks({ checks }: LabResult): Content {
  const passed = checks.filter(({ status }) => status === "pass");
  return (
    passed.length > 0 &&
    card(
      html`<b class="pass">✓</b> ${plural(passed.length, "check")} passed`,
      plural(total(passed).score, "point"),
      html`<ul>${passed.map(({ title }) => html`<li>${title}</li>`)}</ul>`,
    )
  );
}

function missingFinal(run: ClassRun, { labs }: StudentResult): Content {
  const { final: share } = weightsOf(run, labs);
  const points = pointsPossible(run);
  return (
    share > 0 &&
    html`<section id="final"><h2>Final assessment <small>not scored</small></h2>
<p>Your submission has no answers to the final that could be read. It is ${percent(share)} of the grade, so that costs
${gradeOutOf(points, { percent: 100 * share })} of ${plural(points, "point")}. <code>node mcplab pack</code> hands in your
<code>${FINAL_ANSWERS}</code> with the labs.</p></section>`
  );
}

/** By topic only: the same questions may be set again. */
function finalSection(final: FinalScore): Html {
  const rows = final.topics.map((topic) => [
    topic.title,
    !isFull(topic) && html`<code>node mcplab quiz ${topic.topic}</code>`,
    html`${fraction(topic)} ${bar(shareOf(topic))}`,
  ]);
  return html`<section id="final"><h2>Final assessment <small>${fraction(final)}</small></h2>
${table(["Topic", "To practise", "#Right"], rows)}</section>`;
}
