// Preloaded into a process: each of Node's ways to the network ends it with status 99 instead.
import dgram from "node:dgram";
import dns from "node:dns";
import { Server, Socket } from "node:net";

const refuse = () => process.exit(99);

Socket.prototype.connect = Server.prototype.listen = dgram.Socket.prototype.send = refuse;
dns.lookup = dns.promises.lookup = globalThis.fetch = refuse;
