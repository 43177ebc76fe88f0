import { once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";

function idOf(body) {
  try {
    return JSON.parse(body).id;
  } catch {
    return undefined;
  }
}

/** A REST server on loopback that stores each object as sent, under its `id`. Without a test, call `stop`. */
export async function startJsonServer(context) {
  const objects = new Map();
  const server = createServer(async (request, response) => {
    const body = await text(request);
    const reply = (status, content = "{}") =>
      response.writeHead(status, { "content-type": "application/json" }).end(content);
    let path = request.url.split("?")[0];
    if (request.method === "POST") {
      if (idOf(body) === undefined || idOf(body) === null) return reply(400, '{"error":"the object has no id"}');
      path = `${path}/${idOf(body)}`;
    } else {
      path = decodeURIComponent(path);
      if (!objects.has(path)) return reply(404);
    }
    if (request.method === "GET") return reply(200, objects.get(path));
    if (request.method === "DELETE") return (objects.delete(path), reply(200));
    if (!["POST", "PUT", "PATCH"].includes(request.method)) return reply(405);
    objects.set(path, body);
    reply(200, body);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const stop = () => void server.close().closeAllConnections();
  context?.onTestFinished(stop);
  const providerConfig = { uri: `http://127.0.0.1:${server.address().port}`, write_returns_object: true };
  return { providerConfig, objects, stop };
}
