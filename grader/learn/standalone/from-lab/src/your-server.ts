// `new --from-lab` puts the learner's file here. This one only lets cli.ts be type-checked.

import type { McpServer } from "@modelcontextprotocol/server";

export declare function createServer(folder: string): McpServer;
