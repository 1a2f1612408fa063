// TCP inside the sandbox, as streams on the grader's side. The grader itself opens no port.

import { Duplex } from "node:stream";
import type { Sink } from "../run/child/relay.ts";
import type { Tester } from "./tester.ts";

/** Listens on a loopback port that the student's code can reach, and returns that port. */
export function listen(tester: Tester, onConnection: (socket: Duplex) => void): Promise<number> {
  return tester.child.listen((toSocket) => {
    const { socket, sink } = relayed(tester, Promise.resolve(toSocket));
    onConnection(socket);
    return sink;
  });
}

/** Connects to a loopback port on which the student's code listens. */
export function dial(tester: Tester, port: number): Duplex {
  const far = Promise.resolve().then(() => tester.child.dial(port, sink));
  const { socket, sink } = relayed(tester, far);
  return socket;
}

function relayed(tester: Tester, far: Promise<Sink>): { socket: Duplex; sink: Sink } {
  const onFar = (action: (sink: Sink) => unknown, done: () => void) => {
    far.then(action).catch(() => {});
    done();
  };
  const socket = new Duplex({
    allowHalfOpen: false,
    read() {},
    write: (chunk, _encoding, done) => onFar((sink) => sink.write(chunk), done),
    final: (done) => onFar((sink) => sink.end(), done),
    destroy: (_error, done) =>
      onFar(
        (sink) => sink.destroy(),
        () => done(null),
      ),
  });
  // node:http calls these on whatever it takes for a socket.
  const nothing = () => socket;
  Object.assign(socket, { setTimeout: nothing, setNoDelay: nothing, setKeepAlive: nothing });
  tester.cleanUp(() => socket.destroy());
  // Ending rather than destroying lets the reader have the bytes that came first.
  const end = () => void socket.push(null);
  return { socket, sink: { write: (chunk) => void socket.push(chunk), end, destroy: end } };
}
