// The program that a host starts. Its one optional argument is a JSON array of polls to serve in
// place of the samples, which is how the grader supplies polls of its own.
import { servePolls } from "./poll-server.ts";
import { Polls, samplePolls } from "./polls.ts";

const [json] = process.argv.slice(2);
servePolls(new Polls(json ? JSON.parse(json) : samplePolls()));
