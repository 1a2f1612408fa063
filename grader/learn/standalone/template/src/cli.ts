#!/usr/bin/env node
// The program that a host starts. Stdout carries the protocol, so log with `console.error`.

import { serveStdio } from "@modelcontextprotocol/server/stdio";
import { createServer } from "./server.ts";

serveStdio(createServer, { onerror: console.error });
