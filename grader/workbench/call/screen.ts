// All that `call` prints. Results go to stdout, and everything else to stderr.

import type { Entry } from "../../engine/converse/transcript.ts";
import { entryLine } from "../../engine/report/failure.ts";
import { color, plain, spread, terminalWidth } from "../../engine/report/text.ts";
import { MARKS } from "../../engine/report/view.ts";
import { clip, textOf } from "../../engine/wire/json.ts";
import type { Finding } from "../findings.ts";
import { LISTS } from "../lists.ts";
import { type Mask, maskLikelySecrets } from "../secrets.ts";
import { errorText, resultText } from "./describe.ts";
import { fieldsIn, kindName, spell } from "./fields.ts";
import type { Outcome, Session } from "./session.ts";
import { type Item, itemsOfListing, type Listing } from "./surface.ts";

const ARROWS = { grader: color.dim("→"), student: color.cyan("←"), note: color.dim("·") };

export class Screen {
  /** Wraps each write, so that it does not land in the middle of a line that is being typed. */
  around = (write: () => void) => write();
  private readonly mask: Mask;
  private readonly isJson: boolean;
  private readonly start = performance.now();

  constructor(mask: Mask, isJson = false) {
    this.mask = mask;
    this.isJson = isJson;
  }

  /** One line of someone else's text, with no secret and no control character. */
  line(text: string): string {
    return plain(this.mask(text));
  }

  /** As `line`, but it keeps its line breaks and tabs. */
  text(text: string): string {
    return this.mask(text)
      .replaceAll("\r\n", "\n")
      .replace(/[^\n\t]+/g, plain);
  }

  tell(text: string, paint: (text: string) => string = String): void {
    this.write(paint(this.text(text)));
  }

  aside(text: string): void {
    this.tell(maskLikelySecrets(text), color.dim);
  }

  entry({ from, text }: Entry, findings: Finding[]): void {
    const time = color.dim(`${(performance.now() - this.start).toFixed(0).padStart(6)} ms`);
    const shown = this.line(maskLikelySecrets(text));
    this.write(`${time} ${ARROWS[from]} ${from === "note" ? color.dim(shown) : shown}`);
    for (const finding of findings) this.finding(finding, " ".repeat(10));
  }

  finding({ level, rule, message, url, exchange = [] }: Finding, indent = ""): void {
    const mark = level === "error" ? color.red(MARKS.fail) : color.yellow(MARKS.warn);
    const hide = (text: string) => this.mask(maskLikelySecrets(text));
    this.write(`${indent}${mark} ${color.bold(rule)} ${plain(hide(message))}`);
    for (const it of exchange) this.write(entryLine({ ...it, text: hide(it.text) }));
    this.write(`${indent}  ${color.dim(url)}`);
  }

  outcome({ result, error, problem }: Outcome): void {
    if (this.isJson && (result ?? error)) this.json(result ?? { error });
    else if (result) this.print(this.text(resultText(result)));
    if (result?.isError === true) this.tell("The tool reported an error (isError).", color.red);
    else if (!result) this.tell(error ? errorText(error) : (problem ?? ""), color.red);
  }

  surface(session: Session, listings: Listing[]): void {
    const { serverInfo, revision, greeting } = session;
    if (this.isJson) {
      const lists = Object.fromEntries(listings.map((it) => [it.list, it.definitions]));
      const { capabilities, instructions } = greeting;
      this.json({ protocolVersion: revision, serverInfo, capabilities, instructions, ...lists });
    } else {
      const title = this.line(`${textOf(serverInfo.name)} ${textOf(serverInfo.version)}`);
      const sections = listings
        .filter(({ definitions }) => definitions.length > 0)
        .flatMap((it) => [
          "",
          color.bold(LISTS[it.list].title),
          ...itemsOfListing(it).flatMap((item) => this.summary(item)),
        ]);
      const heading = spread(color.bold(title), color.dim(`speaks ${this.line(revision)}`));
      this.print([heading, ...(sections.length > 0 ? sections : ["It lists nothing."])].join("\n"));
    }
    for (const { problem } of listings) if (problem) this.tell(problem, color.red);
  }

  /** One item with all that its schema says of each argument. */
  details({ name, description, schema }: Item): void {
    const rows = fieldsIn(schema).map((field) => {
      const preset = field.default === undefined ? "optional" : `default ${spell(field.default)}`;
      const kind = `${kindName(field)}${field.required ? "" : `, ${preset}`}`;
      return `  ${this.line(field.name)}  ${color.dim(this.line(kind))}  ${this.line(field.description)}`.trimEnd();
    });
    this.print(
      [color.cyan(this.line(name)), this.text(description), ...rows].filter(Boolean).join("\n"),
    );
  }

  private summary({ name, description, schema }: Item): string[] {
    const usage = fieldsIn(schema).map((field) => {
      const pair = `${field.name}=${clip(kindName(field), 40)}`;
      return this.line(field.required ? pair : `[${pair}]`);
    });
    const about = clip(this.line(description.trim().replace(/\s+/g, " ")), terminalWidth() - 6);
    const first = ["", "", color.cyan(this.line(name)), ...usage].join(" ");
    return about ? [first, `      ${color.dim(about)}`] : [first];
  }

  /** Control characters become escapes, so the value stays the same. */
  private json(value: unknown): void {
    const hide = (_key: string, it: unknown) => (typeof it === "string" ? this.mask(it) : it);
    this.print(JSON.stringify(value, hide, 2).replace(/[^\n]+/g, plain));
  }

  private print(text: string): void {
    this.around(() => console.log(text));
  }

  private write(text: string): void {
    this.around(() => console.error(text));
  }
}
