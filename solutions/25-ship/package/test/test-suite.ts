// Given: how to declare a test, and what every server under test starts with.

import type { Client } from "@modelcontextprotocol/client";

export const REVISIONS = ["2025-11-25", "2026-07-28"] as const;
export type Revision = (typeof REVISIONS)[number];

export const SHOWS = [
  { id: "hamlet", title: "Hamlet", seats: 10 },
  { id: "tosca", title: "Tosca", seats: 3 },
];
export const MAX_SEATS = 4;

export interface Test {
  name: string;
  run(client: Client): unknown;
}

export const tests: Test[] = [];

/** A test fails by throwing. It runs in both revisions, each time on a server with no bookings. */
export function test(name: string, run: Test["run"]): void {
  tests.push({ name, run });
}

/** Groups tests. If `declare` throws, that counts as one failed test, and other groups go on. */
export function describe(name: string, declare: () => void): void {
  try {
    declare();
  } catch (error) {
    test(name, () => Promise.reject(error));
  }
}
