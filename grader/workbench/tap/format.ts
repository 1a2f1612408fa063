// A recording has one JSON object on each line. A run of the server begins with
// { tap, run, started, command }, and each { run, ms, from, text } of that run follows.

export const FORMAT = 1;
export const RECORDING_START = '{"tap":';
export const SOURCES = ["client", "server", "stderr", "note"] as const;
export type Source = (typeof SOURCES)[number];
