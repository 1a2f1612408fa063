import * as fs from "node:fs/promises";
import * as path from "node:path";
import { McpServer } from "@modelcontextprotocol/server";
import * as z from "zod";

/** `folder` is the absolute path of the folder that holds the server's data. */
export function createServer(folder: string): McpServer {
  // TODO 1: Return a server of your own idea, with at least three tools that do real work.
  // Start with one tool, and one call of it in examples.json. README.md says what is graded.
  // Every file that the server reads or writes lies in `folder`. You may add source files beside
  // this one. The SDK may call this function more than once for one client, so keep data that
  // must last in files, or in a variable outside this function.
  throw new Error("TODO 1");
}
