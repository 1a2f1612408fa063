/** The back end that your tools use. It knows nothing of MCP. The grader brings its own. */
export interface MailService {
  /** The time in milliseconds. Use it in place of `Date.now`, so that a test can move it. */
  now(): number;

  /** Whether the address exists. It is slow. When `signal` fires, it stops and rejects. */
  lookUp(address: string, signal?: AbortSignal): Promise<boolean>;
  /** Sends one message. It is slow, and cannot be stopped once it has started. */
  send(message: { from: string; to: string; text: string }): Promise<void>;

  /** The address of a web page that asks for a password, and then calls `submitPassword`. */
  linkFor(ticket: string): string;
  /** Connects the user's own mailbox. Without one, the user's mail goes through a shared mailbox. */
  savePassword(user: string, password: string): void;
  isConnected(user: string): boolean;

  /** Whether the operator has paused sending, for all users. */
  isPaused(): boolean;
  /** Calls the listener after each change of `isPaused`. Returns a function that removes it. */
  onPauseChange(listener: () => void): () => void;
}

/** What the web page knows when its form is sent. */
export interface Submission {
  /** From the link. Anybody can edit it, and pass the link on. */
  ticket: string;
  /** Who is signed in to the page, or undefined if nobody is. This you can trust. */
  visitor: string | undefined;
  password: string;
}
