// Given: the two forms in which messages travel over HTTP.

export const JSON_TYPE = "application/json";
export const EVENT_STREAM = "text/event-stream";

/** A Content-Type without its parameters: `Application/JSON; charset=utf-8` is JSON_TYPE. */
export function mediaType(contentType: string | null | undefined): string | undefined {
  return contentType?.split(";")[0]?.trim().toLowerCase();
}
