// Given: the database and the proofreader of `node mcplab run remote`.

import { setTimeout } from "node:timers/promises";
import type { DraftStore, Proofreader } from "./settings.ts";

export function sampleStore(): DraftStore {
  let rows = [
    { owner: "ada", title: "plan", text: "We ship in in May." },
    { owner: "ada", title: "talk", text: "A server is a program." },
    { owner: "bob", title: "plan", text: "Ask for for a raise." },
    // The one user of the tools before TODO 5.
    { owner: "me", title: "plan", text: "Everyone can read this this." },
    { owner: "me", title: "talk", text: "Give each user their own drafts." },
  ];
  const allBut = (owner: string, title: string) =>
    rows.filter((row) => row.owner !== owner || row.title !== title);
  return {
    async list(owner) {
      return rows.filter((row) => row.owner === owner).map(({ title, text }) => ({ title, text }));
    },
    async save(owner, draft) {
      rows = [...allBut(owner, draft.title), { owner, ...draft }];
    },
    async remove(owner, title) {
      rows = allBut(owner, title);
    },
  };
}

/** It takes two seconds for each text, so that you can watch the progress, and cancel. */
export const sampleProofreader: Proofreader = {
  async proofread(text, signal) {
    await setTimeout(2000, undefined, { signal }).catch((error) => {
      console.error("The proofreader was stopped.");
      throw error;
    });
    const doubled = /\b(\w+) \1\b/.exec(text)?.[1];
    return doubled ? `"${doubled}" is doubled.` : "No remarks.";
  },
  isAvailable: () => true,
  onChange() {},
};
