// Given: the server's two settings.

export interface Settings {
  /** Signs the tickets. Whoever knows it can forge them. */
  key: string;
  /** The most seats that one booking may have. */
  maxSeats: number;
}

/** Throws an error that names the variable, if one is missing or wrong. */
export function readSettings(env: Record<string, string | undefined>): Settings {
  const key = env.TICKET_KEY;
  if (!key) throw new Error("Set TICKET_KEY to the key with which tickets are signed.");
  const maxSeats = Number(env.TICKET_MAX_SEATS || 4);
  if (!Number.isInteger(maxSeats) || maxSeats < 1) {
    throw new Error(`TICKET_MAX_SEATS is "${env.TICKET_MAX_SEATS}". Use a whole number from 1.`);
  }
  return { key, maxSeats };
}
