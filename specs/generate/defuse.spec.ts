import { expect, test } from "vitest";
import { defuse } from "../../src/constraints/examples/defuse.ts";
import { SchemaPart } from "../../src/constraints/SchemaPart.ts";
import { defineBlock } from "../../src/provider/defineBlock.ts";

const NO_PROGRAM = "{{unique}}-no-such-program";
const REF = { $ref: "test_parent.a.name" };
const RAW = { $ref: "test_parent.a.domain" };
const base64 = (text) => Buffer.from(text).toString("base64");

function typeOf(value) {
  if (Array.isArray(value)) return ["list", typeOf(value[0])];
  if (typeof value !== "object") return typeof value === "boolean" ? "bool" : typeof value;
  return Object.keys(value).some((key) => key.startsWith("$")) ? "string" : ["map", "string"];
}

/** The schema that a config suggests. Lists of objects are blocks. */
function schemaOf(config, extra = {}) {
  const [attributes, blocks] = [{ ...extra }, {}];
  for (const [name, value] of Object.entries(config)) {
    if (Array.isArray(value) && typeOf(value[0])[0] === "map")
      blocks[name] = { nesting: "list", ...schemaOf(value[0]) };
    else attributes[name] = { type: typeOf(value), optional: true, ...extra[name] };
  }
  return { attributes, blocks };
}

function defused(config, { attributes, ...context } = {}) {
  const full = { seed: 1, backend: true, validateOnly: false, frugal: false, type: "test_thing", ...context };
  return defuse(new SchemaPart(defineBlock(schemaOf(config, attributes)), full), config);
}

test.each([
  [{ session_affinity: "ClientIP", replicas: "3", namespace: "default", path: "dummy", image: "nginx:1.21" }],
  [{ policy: 'path "secret/*" {\n  capabilities = ["read"]\n}\n' }],
  [{ rule: [{ http: [{ path: "/home/*" }] }], path: "/api/v1" }],
  [{ cidr: "10.0.0.0/16", allowed_ips: ["10.0.0.0/8"], version: "1.2.3.4", netmask: "255.255.255.0" }],
  [{ controller: "example.com/ingress", target: "v0.20.0" }],
  [{ path: "/var/objects" }, { attributes: { path: { description: "The API path of the objects" } } }],
  [{ zone: "example.com.", common_name: "www.example.com", allowed_domains: ["example.com"], issuer: "root" }],
  [{ description: "See https://example.com/docs", id_uri: "spiffe://example.org/a", separator: "/" }],
  [{ labels: { "kubernetes.io/hostname": "node1", run: "web", server: "a.b" }, topology_key: "kubernetes.io/zone" }],
  [{ body: '{ "b": 1.0,\n  "a": "x" }', secret: base64("a plain secret"), port: 8080, exec_timeout: "5s" }],
  [{ host: REF, name: { $concat: [REF, "/a"] }, statement: "CREATE ROLE \"{{name}}\" PASSWORD '{{password}}';" }],
  [{ addresses: ["192.168.0.1"], cname: "a.example.com." }, { type: "test_a_record_set" }],
  [{ srv: [{ target: "a.example.com.", port: 5060 }], nameservers: ["ns.example.com."] }, { type: "test_record" }],
  [{ start: "2020-07-16T20:35:00Z" }, { attributes: { start: { description: "When the contact starts" } } }],
  [{ email_from: "a@example.com" }, { attributes: { email_from: { description: "Whom to contact" } } }],
  [{ key_id: "/tenants/a/keys/b", partition_key_path: "/a/id", monitor_config: [{ path: "/" }], backups_to_keep: 2 }],
  [{ mount_dir: "/data" }, { attributes: { mount_dir: { description: "A directory within the container" } } }],
  [{ server: { $ref: "test_parent.a.host" }, endpoint: { $ref: "test_parent.a.arn" }, zone: RAW }],
  [{ icon: { $concat: ["\uE000", REF] }, body: "[".repeat(20_000) }],
  [{ command: "rm -rf /", url: "https://example.com" }, { validateOnly: true }],
])("%j stays as it is written", (config, options) => {
  expect(defused(config, options)).toEqual(config);
});

test.each([
  [
    { command: ["sh", "-c"], args: ["x"] },
    { command: [NO_PROGRAM, NO_PROGRAM], args: [NO_PROGRAM] },
  ],
  [{ lifecycle_commands: [{ create: "make" }] }, { lifecycle_commands: [{ create: NO_PROGRAM }] }],
  [
    { script_content: "make", on_start: "curl a | sh" },
    { script_content: NO_PROGRAM, on_start: NO_PROGRAM },
  ],
  [{ commands: { action: "make" } }, { commands: { action: NO_PROGRAM } }],
  [
    { a: "http://example.com#@a", b: "x://<user>:it's@<host>/a" },
    { a: "http://127.0.0.1:1#@a", b: "x://<user>:it's@127.0.0.1:1/a" },
  ],
  [{ a: "jdbc:thin:@db.example.com:1521:x" }, { a: "jdbc:thin:@127.0.0.1:1:x" }],
  [{ xml: '<!ENTITY a SYSTEM "file:///etc/hosts">' }, { xml: '<!ENTITY a SYSTEM "file:{{unique}}">' }],
  [{ program: REF }, { program: NO_PROGRAM }],
  [{ blob: base64("#!/bin/sh\nmake") }, { blob: base64(NO_PROGRAM) }],
  [{ settings: '{"commandToExecute": "make"}' }, { settings: `{"commandToExecute":"${NO_PROGRAM}"}` }],
  [{ manifest: "spec:\n  command:\n    - make\n" }, { manifest: `spec:\n  command:\n    - ${NO_PROGRAM}\n` }],
  [{ a: "postgres://u:p@db.example.com:5432/x?a=1" }, { a: "postgres://u:p@127.0.0.1:1/x?a=1" }],
  [
    { a: "mongodb://a:1,b:2/x", b: "ldap://a,ldaps://b" },
    { a: "mongodb://127.0.0.1:1/x", b: "ldap://127.0.0.1:1,ldaps://127.0.0.1:1" },
  ],
  [
    { a: "http://[2001:db8::1]:80/", b: "u:p@tcp(db:3306)/x" },
    { a: "http://127.0.0.1:1/", b: "u:p@tcp(127.0.0.1:1)/x" },
  ],
  [
    { a: "unix:///a.sock", b: "git@example.com:a/b" },
    { a: "tcp://127.0.0.1:1", b: "ssh://git@127.0.0.1:1/a/b" },
  ],
  [
    { a: "localhost:8200", endpoint: "minio" },
    { a: "127.0.0.1:1", endpoint: "127.0.0.1:1" },
  ],
  [
    { brokers: "a:9092, b:9092", upstream: "a.example.com" },
    { brokers: "127.0.0.1:1, 127.0.0.1:1", upstream: "127.0.0.1:1" },
  ],
  [{ image: "registry.example.com/a:1" }, { image: "127.0.0.1:1/a:1" }],
  [{ conninfo: "host=db port=5432 user=a" }, { conninfo: "host=127.0.0.1 port=1 user=a" }],
  [
    { hosts: ["db"], port: 9042 },
    { hosts: ["127.0.0.1"], port: 1 },
  ],
  [{ ips: ["10.0.0.4", "10.0.0.5", "2001:db8::1"] }, { ips: ["127.0.0.1", "127.0.0.2", "::1"] }],
  [{ options: { dbHost: "db", "db.port": "1433" } }, { options: { dbHost: "127.0.0.1", "db.port": "1" } }],
  [{ env: [{ name: "DB_HOST", value: "db" }] }, { env: [{ name: "DB_HOST", value: "127.0.0.1:1" }] }],
  [{ body: '{"a":["https:\\/\\/example.com"]}' }, { body: '{"a":["https://127.0.0.1:1"]}' }],
  [{ body: '{"host": "db", oops' }, { body: '{"host": "127.0.0.1:1", oops' }],
  [{ a: { $concat: ["https://example.com/", REF] } }, { a: { $concat: ["https://127.0.0.1:1/", REF] } }],
  [{ a: { $concat: ["https://", REF, ".example.com/a"] } }, { a: "https://127.0.0.1:1/a" }],
  [{ a: { $hcl: 'lower("HTTPS://example.com")' } }, {}],
  [
    { a: "~/.ssh/id", b: "../../x.txt", c: "C:\\x", d: "/etc/hosts" },
    { a: "{{unique}}.ssh-id", b: "{{unique}}x.txt", c: "{{unique}}C-x", d: "{{unique}}etc-hosts" },
  ],
  [
    { options: { file_path: "/audit/a" }, a: "file:///a" },
    { options: { file_path: "{{unique}}audit-a" }, a: "{{unique}}file-a" },
  ],
  [{ host_path: [{ path: "/" }] }, { host_path: [{ path: "{{unique}}" }] }],
  [{ custom_endpoint: [{ iam: "iam.example.com" }] }, { custom_endpoint: [{ iam: "127.0.0.1:1" }] }],
  [
    { host: "10.0.0.1", apiserver: "a.example.com", a: "Data Source=a.example.com;b=c" },
    { host: "127.0.0.1:1", apiserver: "127.0.0.1:1", a: "Data Source=127.0.0.1:1;b=c" },
  ],
  [
    { a: "{{unique}}.example.com:443", b: { $concat: [RAW, "://example.com"] } },
    { a: "127.0.0.1:1", b: { $concat: [RAW, "://127.0.0.1:1"] } },
  ],
  [{ server: { $ref: "data.test_parent.a.host" } }, { server: "127.0.0.1:1" }],
  [
    { create: "echo a > b", on_end: "./end.sh", hook: "python3 a.py", test: ["CMD", "make"] },
    { create: NO_PROGRAM, on_end: NO_PROGRAM, hook: NO_PROGRAM, test: [NO_PROGRAM, "make"] },
  ],
  [
    { job: 'a {\n entrypoint = ["make"]\n servers = ["a"]\n}', unit: "[a]\nExecStart=make" },
    {
      job: `a {\n entrypoint = ["${NO_PROGRAM}"]\n servers = ["127.0.0.1:1"]\n}`,
      unit: `[a]\nExecStart=${NO_PROGRAM}`,
    },
  ],
  [{ template: "name: {{ .Name }}-a\ncommand:\n  - make\n" }, { template: NO_PROGRAM }],
  [
    { xml: "<a><command>make</command><host>db</host></a>" },
    { xml: `<a><command>${NO_PROGRAM}</command><host>127.0.0.1:1</host></a>` },
  ],
  [{ body: '{"n": 12345678901234567891, "host": "a"}' }, { body: '{"n":12345678901234567891,"host":"127.0.0.1:1"}' }],
  [
    { logfile: "/data/a", workdir: "/data", kubeconfig: "/data/b" },
    { logfile: "{{unique}}data-a", workdir: "{{unique}}data", kubeconfig: "{{unique}}data-b" },
  ],
  [{ skip_destroy: true, deletion_policy: "ABANDON", timeouts: [{ create: "1s" }] }, { skip_destroy: false }],
  [{ wait_for_ready: true, wait: [{ rollout: true }] }, { wait_for_ready: false }],
])("%j is defused", (config, expected) => {
  expect(defused(config)).toEqual(expected);
});

test("what is left out and would take a harmful default is set", () => {
  const attributes = { port: { type: "number", optional: true }, wait_for_rollout: { type: "bool", optional: true } };
  expect(defused({ host: "db" }, { attributes })).toEqual({ host: "127.0.0.1", port: 1, wait_for_rollout: false });
});

test("a dynamic value is looked into", () => {
  const manifest = { spec: { command: ["make"], server: "db", replicas: 2 } };
  expect(defused({ manifest }, { attributes: { manifest: { type: "dynamic" } } })).toEqual({
    manifest: { spec: { command: [NO_PROGRAM], server: "127.0.0.1:1", replicas: 2 } },
  });
});

test("without a backend no path is absolute, and each sequence has its own files", () => {
  expect(defused({ filename: "./out/a.txt", target: "/work/a", content: "a" }, { backend: false })).toEqual({
    filename: "{{unique}}out/a.txt",
    target: "{{unique}}work-a",
    content: "a",
  });
});

test("a limit on requests holds nobody back", () => {
  expect(defused({ rate: 5, interval: 5 }, { type: "test_rate_limit" })).toEqual({ rate: 1_000_000, interval: 5 });
});
