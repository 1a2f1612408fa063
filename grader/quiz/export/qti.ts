// QTI 1.2 in the dialect that Canvas reads: a manifest, and two files for each quiz.

import { createHash } from "node:crypto";
import { element as el, type Xml, xmlDocument } from "../../engine/report/xml.ts";
import type { Item, Quiz } from "./items.ts";

const QUESTION_TYPES: Record<Item["type"], string> = {
  one: "multiple_choice_question",
  several: "multiple_answers_question",
  number: "numerical_question",
  matching: "matching_question",
};
const META_TYPE = "associatedcontent/imscc_xmlv1p1/learning-application-resource";
const RESPONSE = "response1";

/** The files of the zip, by path. */
export function qtiFiles(quizzes: Quiz[]): [path: string, text: string][] {
  const files: [string, string][] = [];
  const resources: Xml[] = [];
  for (const quiz of quizzes) {
    const id = identOf("quiz", quiz.id);
    const [questions, meta] = [`${id}/${id}.xml`, `${id}/assessment_meta.xml`];
    files.push([questions, xmlDocument(assessment(id, quiz))]);
    files.push([meta, xmlDocument(settings(id, quiz))]);
    resources.push(
      el("resource", { identifier: id, type: "imsqti_xmlv1p2" }, [
        el("file", { href: questions }),
        el("dependency", { identifierref: `${id}_meta` }),
      ]),
      el("resource", { identifier: `${id}_meta`, type: META_TYPE, href: meta }, [
        el("file", { href: meta }),
      ]),
    );
  }
  const xmlns = "http://www.imsglobal.org/xsd/imsccv1p1/imscp_v1p1";
  const manifest = el("manifest", { identifier: "mcplab", xmlns }, [
    el("metadata", {}, [el("schema", {}, "IMS Content"), el("schemaversion", {}, "1.1.3")]),
    el("organizations"),
    el("resources", {}, resources),
  ]);
  return [["imsmanifest.xml", xmlDocument(manifest)], ...files];
}

/** The same in every export, so that an LMS can tell a question that it has already. */
function identOf(kind: string, id: string): string {
  return `mcplab_${kind}_${createHash("sha256").update(id).digest("hex").slice(0, 24)}`;
}

function settings(identifier: string, { title, isExam, items }: Quiz): Xml {
  const values = {
    title,
    quiz_type: isExam ? "assignment" : "practice_quiz",
    points_possible: items.length,
    shuffle_answers: false,
    allowed_attempts: isExam ? 1 : -1,
    show_correct_answers: !isExam,
    ...(isExam && { hide_results: "always" }),
    available: false,
  };
  const fields = Object.entries(values).map(([name, value]) => el(name, {}, String(value)));
  return el("quiz", { identifier, xmlns: "http://canvas.instructure.com/xsd/cccv1p0" }, fields);
}

function assessment(ident: string, { title, items }: Quiz): Xml {
  return el("questestinterop", { xmlns: "http://www.imsglobal.org/xsd/ims_qtiasiv1p2" }, [
    el("assessment", { ident, title }, [
      el("section", { ident: "root_section" }, items.map(question)),
    ]),
  ]);
}

function question(item: Item): Xml {
  const metadata = { question_type: QUESTION_TYPES[item.type], points_possible: "1" };
  const fields = Object.entries(metadata).map(([label, entry]) =>
    el("qtimetadatafield", {}, [el("fieldlabel", {}, label), el("fieldentry", {}, entry)]),
  );
  const feedback = [
    { ident: "general_fb", text: item.feedback, when: el("other") },
    ...("choices" in item ? item.choices : []).map(({ feedback: text }, at) => ({
      ident: `${at + 1}_fb`,
      text,
      when: equals(at + 1),
    })),
  ].filter(({ text }) => text);
  const score = { maxvalue: 100, minvalue: 0, varname: "SCORE", vartype: "Decimal" };

  return el("item", { ident: identOf("item", item.id), title: item.id }, [
    el("itemmetadata", {}, [el("qtimetadata", {}, fields)]),
    el("presentation", {}, [material(item.stem), ...responses(item)]),
    el("resprocessing", {}, [
      el("outcomes", {}, [el("decvar", score)]),
      ...feedback.map(({ ident, when }) =>
        rule("Yes", when, el("displayfeedback", { feedbacktype: "Response", linkrefid: ident })),
      ),
      ...scoring(item),
    ]),
    ...feedback.map(({ ident, text }) =>
      el("itemfeedback", { ident }, [el("flow_mat", {}, [material(text)])]),
    ),
  ]);
}

function responses(item: Item): Xml[] {
  if (item.type === "number") {
    const blank = el("render_fib", { fibtype: "Decimal" }, [el("response_label", { ident: "1" })]);
    return [el("response_str", { ident: RESPONSE, rcardinality: "Single" }, [blank])];
  }
  if (item.type === "matching") {
    const positions = menu(item.steps.map((_step, at) => material(`${at + 1}`, "text/plain")));
    return item.steps.map(({ text }, at) =>
      el("response_lid", { ident: `response_${at + 1}` }, [material(text), positions]),
    );
  }
  const rcardinality = item.type === "one" ? "Single" : "Multiple";
  const choices = menu(item.choices.map(({ text }) => material(text)));
  return [el("response_lid", { ident: RESPONSE, rcardinality }, [choices])];
}

function scoring(item: Item): Xml[] {
  const award = (action: string, points: string) =>
    el("setvar", { action, varname: "SCORE" }, points);
  const fullMarks = (when: Xml) => [rule("No", when, award("Set", "100"))];

  if (item.type === "matching") {
    const share = award("Add", (100 / item.steps.length).toFixed(2));
    return item.steps.map(({ position }, at) =>
      rule("Yes", equals(position, `response_${at + 1}`), share),
    );
  }
  if (item.type === "number") {
    // Canvas writes an exact answer with its margin, which here is none.
    const bounds = ["vargte", "varlte"].map((name) =>
      el(name, { respident: RESPONSE }, String(item.value)),
    );
    return fullMarks(el("or", {}, [equals(item.value), el("and", {}, bounds)]));
  }
  if (item.type === "one") {
    return fullMarks(equals(item.choices.findIndex(({ isRight }) => isRight) + 1));
  }
  const ticks = item.choices.map(({ isRight }, at) =>
    isRight ? equals(at + 1) : el("not", {}, [equals(at + 1)]),
  );
  return fullMarks(el("and", {}, ticks));
}

function rule(goesOn: "Yes" | "No", when: Xml, effect: Xml): Xml {
  return el("respcondition", { continue: goesOn }, [el("conditionvar", {}, [when]), effect]);
}

function equals(value: number, respident = RESPONSE): Xml {
  return el("varequal", { respident }, String(value));
}

/** Choices are known by their position, from 1. */
function menu(choices: Xml[]): Xml {
  const labels = choices.map((choice, at) => el("response_label", { ident: at + 1 }, [choice]));
  return el("render_choice", {}, labels);
}

function material(text: string, texttype = "text/html"): Xml {
  return el("material", {}, [el("mattext", { texttype }, text)]);
}
