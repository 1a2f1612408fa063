// Given: `npm test` runs your tests on the real server, with Node's own test runner.

import { test } from "node:test";
import { BoxOffice } from "../src/box-office.ts";
import { createServer } from "../src/ticket-server.ts";
import { connect } from "./test-client.ts";
import { MAX_SEATS, REVISIONS, SHOWS, tests } from "./test-suite.ts";
import "./ticket-tests.ts";

for (const revision of REVISIONS) {
  for (const { name, run } of tests) {
    test(`${name} (${revision})`, async (context) => {
      const office = new BoxOffice(SHOWS, { key: "only-for-tests", maxSeats: MAX_SEATS });
      const client = await connect(() => createServer(office, "0.0.0"), revision);
      context.after(() => client.close());
      await run(client);
    });
  }
}
