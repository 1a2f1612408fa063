import client from "./client-mistakes.ts";
import server from "./server-mistakes.ts";

export default [...server, ...client];
