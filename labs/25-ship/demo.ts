// Given: the server with the data of the tests, for `node mcplab call ship`. It is not shipped.

import { serveStdio } from "@modelcontextprotocol/server/stdio";
import { BoxOffice } from "./package/src/box-office.ts";
import { createServer } from "./package/src/ticket-server.ts";
import { MAX_SEATS, SHOWS } from "./package/test/test-suite.ts";

const office = new BoxOffice(SHOWS, { key: "only-for-the-demo", maxSeats: MAX_SEATS });
serveStdio(() => createServer(office, "0.0.0"));
