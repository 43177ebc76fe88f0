import { connect, type ClientHttp2Session, type ClientHttp2Stream, type IncomingHttpHeaders } from "node:http2";
import { connect as connectSocket, type NetConnectOpts } from "node:net";
import { unescape } from "node:querystring";

/** The largest message that a provider's server sends. */
const MAX_MESSAGE_BYTES = 256 * 1024 * 1024;
const WINDOW_BYTES = 16 * 1024 * 1024;
/** A message is prefixed with a compression flag and its length. */
const PREFIX_BYTES = 5;

// These are no statuses of gRPC, any of which a server that is alive may send.
export const MALFORMED = -1;
export const DISCONNECTED = -2;

/** A call ended with a gRPC status other than OK. */
export class StatusError extends Error {
  readonly code: number;

  constructor(code: number, message: string) {
    super(message);
    this.code = code;
  }
}

/** The one transport: plaintext gRPC on Node's HTTP/2 client. */
export class Channel {
  readonly #session: ClientHttp2Session;
  #calls = 0;

  constructor(address: NetConnectOpts) {
    this.#session = connect("http://localhost", {
      createConnection: () => connectSocket(address).setNoDelay(),
      settings: { initialWindowSize: WINDOW_BYTES },
      maxSessionMemory: 1024,
    });
    this.#session.once("connect", () => this.#session.destroyed || this.#session.setLocalWindowSize(WINDOW_BYTES));
    // The calls in flight report a broken connection.
    this.#session.on("error", () => {});
  }

  /** True while a call is in flight. */
  get busy(): boolean {
    return this.#calls > 0;
  }

  /** Sends one message and resolves to the one in reply. Rejects with a `StatusError`. */
  call(path: string, message: Uint8Array): Promise<Buffer> {
    return new Promise((resolve, reject) => {
      if (this.#session.destroyed || this.#session.closed)
        return reject(new StatusError(DISCONNECTED, "not connected"));
      const chunks: Buffer[] = [];
      let size = 0;
      let status: IncomingHttpHeaders = {};
      const stream = this.#open(path, message);
      this.#calls++;
      stream.on("response", (headers) => (status = headers));
      stream.on("trailers", (trailers: IncomingHttpHeaders) => (status = trailers));
      stream.on("data", (chunk: Buffer) => {
        chunks.push(chunk);
        if ((size += chunk.length) <= MAX_MESSAGE_BYTES) return;
        reject(new StatusError(MALFORMED, `the reply is larger than ${MAX_MESSAGE_BYTES} bytes`));
        stream.destroy();
      });
      stream.on("close", () => {
        this.#calls--;
        const code = Number(status["grpc-status"] ?? DISCONNECTED);
        if (code !== 0)
          return reject(new StatusError(code, unescape(String(status["grpc-message"] ?? "the connection ended"))));
        const body = chunks.length === 1 ? (chunks[0] as Buffer) : Buffer.concat(chunks);
        if (size >= PREFIX_BYTES && body.readUInt32BE(1) === size - PREFIX_BYTES) resolve(body.subarray(PREFIX_BYTES));
        else reject(new StatusError(MALFORMED, "the reply is not one gRPC message"));
      });
    });
  }

  /** Opens a server stream with an empty request, and passes on each message until the channel closes. */
  subscribe(path: string, onMessage: (message: Buffer) => void): void {
    let pending: Buffer = Buffer.alloc(0);
    this.#open(path, pending).on("data", (chunk: Buffer) => {
      pending = Buffer.concat([pending, chunk]);
      while (pending.length >= PREFIX_BYTES && pending.length >= PREFIX_BYTES + pending.readUInt32BE(1)) {
        const end = PREFIX_BYTES + pending.readUInt32BE(1);
        onMessage(pending.subarray(PREFIX_BYTES, end));
        pending = pending.subarray(end);
      }
    });
  }

  close(): void {
    this.#session.destroy();
  }

  #open(path: string, message: Uint8Array): ClientHttp2Stream {
    const frame = Buffer.allocUnsafe(PREFIX_BYTES + message.length);
    frame[0] = 0;
    frame.writeUInt32BE(message.length, 1);
    frame.set(message, PREFIX_BYTES);
    const headers = { ":method": "POST", ":path": path, "content-type": "application/grpc", te: "trailers" };
    const stream = this.#session.request(headers);
    // A stream that fails also closes, without a status.
    stream.on("error", () => {});
    return stream.end(frame);
  }
}
