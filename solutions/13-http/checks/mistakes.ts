import client from "./client-mistakes.ts";
import ids from "./id-mistakes.ts";
import server from "./server-mistakes.ts";

export default [...server, ...ids, ...client];
