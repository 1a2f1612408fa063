/** Wrong use or bad input. Its message is all that the user sees, so it names the cause. */
export class UsageError extends Error {}
