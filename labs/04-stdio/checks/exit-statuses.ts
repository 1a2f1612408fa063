// How server-program.ts tells the checks what it saw.

/** Nothing was left to do but a tool's timer, and the process had not exited. */
export const STILL_RUNNING = 71;
/** It exited while a call was running, and no time had passed on its clock. */
export const CLOCK_UNUSED = 72;
