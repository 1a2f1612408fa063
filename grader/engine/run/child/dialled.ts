// A listening server would keep this process busy for ever, and a reply that never comes would be
// found only by the time limit. So a connection from the grader counts as work only while something
// is on its way through it.

import { subscribe } from "node:diagnostics_channel";
import type { Server, Socket } from "node:net";

/** The grader's end of each open connection, and the server's end once it has been accepted. */
const connections = new Map<Socket, Socket | undefined>();
/** Servers' ends that may be accepted before the grader's end knows its own port. */
const accepted = new Set<Socket>();
let isSubscribed = false;

export function trackDialled(near: Socket): void {
  if (!isSubscribed) {
    subscribe("net.server.socket", (event) => {
      accepted.add((event as { socket: Socket }).socket);
      pairEnds();
    });
  }
  isSubscribed = true;
  connections.set(near, undefined);
  near.on("connect", pairEnds);
}

function pairEnds(): void {
  for (const far of accepted) {
    const near = [...connections.keys()].find(
      (it) => !it.destroyed && it.localPort === far.remotePort && it.remotePort === far.localPort,
    );
    if (!near) continue;
    accepted.delete(far);
    connections.set(near, far);
    near.unref();
    far.unref();
    (far as Socket & { server?: Server }).server?.unref();
  }
}

export const hasDialled = (): boolean => connections.size > 0;

/** Whether one end has written bytes, or closed, and the other has yet to hear of it. */
export function isAnythingOnItsWay(): boolean {
  return [...connections].some(([near, far]) => {
    if (!far) return !near.destroyed;
    if (near.destroyed && far.destroyed) return false;
    return isAhead(near, far) || isAhead(far, near);
  });
}

function isAhead(from: Socket, to: Socket): boolean {
  return from.destroyed || from.writableEnded || from.bytesWritten > to.bytesRead;
}

export function forgetDialled(): void {
  connections.clear();
  accepted.clear();
}
