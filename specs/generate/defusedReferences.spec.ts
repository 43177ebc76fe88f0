import { expect, test } from "vitest";
import { checkWith, fixed, needed, text, world } from "./parentsSupport.ts";

const EXAMPLE = `
resource "x_site" "a" {
  name   = "a"
  domain = "db.example.com"
  tags   = { log = "/data/log" }
}
resource "x_thing" "a" {
  name     = "a"
  host     = x_site.a.domain
  peer     = "\${x_site.a.domain}:5432"
  body     = jsonencode({ server = x_site.a.domain })
  filename = x_site.a.tags["log"]
  zone     = x_site.a.domain
}`;

test.for([[[]], [["x_site"]]])(
  "a host or a file that another resource gives is defused: %j",
  async ([parents], context) => {
    const mock = world({
      x_site: { attributes: { name: fixed(), domain: text(), tags: { type: ["map", "string"], optional: true } } },
      x_thing: {
        attributes: { name: fixed(), host: text(), peer: text(), body: text(), filename: text(), zone: needed() },
      },
    });
    await checkWith(context, mock, "x_thing", { x_thing: EXAMPLE }, { runs: 3, parents });
    expect(mock.made("x_thing")[0]).toMatchObject({ host: "127.0.0.1:1", zone: "db.example.com" });
    for (const { host, peer, body, filename } of mock.made("x_thing"))
      expect(JSON.stringify([host, peer, body, filename])).not.toMatch(/example\.com|"\/data/);
  },
);
