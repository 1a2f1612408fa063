import { isDeepStrictEqual } from "node:util";
import type { Tool } from "@modelcontextprotocol/client";
import type { Owned } from "../08-chat-host/servers.ts";
import type { PinStore, User } from "./trust.ts";

/** A definition is text that the model will obey, so the user reads it first. */
export class Pins {
  private readonly store: PinStore;
  private readonly user: User;
  private readonly asked: { key: string; tool: Tool; answer: Promise<boolean> }[] = [];

  constructor(store: PinStore, user: User) {
    this.store = store;
    this.user = user;
  }

  async approves(offer: Owned<Tool>): Promise<boolean> {
    const { server, item: tool } = offer;
    const key = `${encodeURIComponent(server)}/${tool.name}`;
    const pinned = this.store.get(key);
    if (isDeepStrictEqual(pinned, tool)) return true;
    let question = this.asked.find((q) => q.key === key && isDeepStrictEqual(q.tool, tool));
    if (!question) {
      question = { key, tool, answer: this.user.review(server, tool, pinned) };
      this.asked.push(question);
    }
    const yes = await question.answer;
    if (yes) this.store.set(key, structuredClone(tool));
    return yes;
  }
}
