import { commandMessages, mentionParts } from "./host-input.ts";
import { Toolbox } from "./host-toolbox.ts";
import { failure, type Message, type Model, text, textOf } from "./model.ts";
import type { Consent, Servers } from "./servers.ts";
import { parseCommand, parseMentions } from "./syntax.ts";

export interface Answer {
  /** The text of the model's last reply. */
  text: string;
  /** True if the model still wanted tools when it ran out of rounds. */
  capped: boolean;
}

/** One conversation between a user, a model and some servers. */
export class ChatHost {
  private readonly servers: Servers;
  private readonly model: Model;
  private readonly toolbox: Toolbox;
  /** The most times that the model is asked for one line from the user. */
  private readonly maxRounds: number;
  private readonly history: Message[] = [];

  constructor(servers: Servers, model: Model, consent: Consent, maxRounds = 10) {
    this.servers = servers;
    this.model = model;
    this.toolbox = new Toolbox(servers, consent);
    this.maxRounds = maxRounds;
  }

  /** Takes one line as the user typed it. */
  async send(line: string): Promise<Answer> {
    const command = parseCommand(line);
    const mentions = parseMentions(line);
    if (command) {
      this.history.push(...(await commandMessages(this.servers, command)));
    } else {
      const attached = mentions.length > 0 ? await mentionParts(this.servers, mentions) : [];
      this.history.push({ role: "user", parts: [...attached, text(line)] });
    }
    return this.answer();
  }

  private async answer(): Promise<Answer> {
    let left = this.maxRounds;
    while (true) {
      const reply = await this.model(this.history, await this.toolbox.offer());
      this.history.push(reply);
      if (!reply.calls.length) return { capped: false, text: textOf(reply.parts) };
      const capped = --left <= 0;
      const outcomes = await Promise.all(
        reply.calls.map((call) =>
          capped ? failure(call, "skipped: out of turns") : this.toolbox.run(call),
        ),
      );
      this.history.push({ outcomes, role: "tool" });
      if (capped) return { capped, text: textOf(reply.parts) };
    }
  }
}
