import { UNIQUE } from "../config/unique.ts";
import { keyMaterial } from "./keyMaterial.ts";

/** A kind of text that strings are commonly required to be. */
export interface Format {
  id: string;
  /** Matches the last words of an attribute's name, in the singular. */
  name?: RegExp;
  /** Matches a description or a diagnostic that asks for it. */
  text?: RegExp;
  /** Ordinary values, likeliest first. */
  values: string[] | ((seed: number) => string[]);
  /** Other spellings and extremes. */
  edges?: string[];
  /** Values that could reach beyond the sandbox, for configs that are only validated. */
  unapplied?: string[];
  /** Values from the ranges reserved for documentation, for a backend that refuses loopback. */
  remote?: string[];
  /** Any other value could do harm, so a string of this format only ever takes the listed ones. */
  strict?: boolean;
  /** Its values name no object. */
  anonymous?: boolean;
}

/** A loopback port on which nothing listens. */
export const CLOSED = "127.0.0.1:1";

/** True for a loopback address or range, with no port. */
export function isLoopback(value: unknown): boolean {
  return typeof value === "string" && /^((::ffff:)?127\.[\d.]+|::1)(\/\d+)?$/.test(value);
}

const ending = (words: string): RegExp => new RegExp(`(^|_)(${words})$`);
const base64 = (text: string): string => Buffer.from(text).toString("base64");
const ACCOUNT = "123456789012";
const POLICY = `{"Version":"2012-10-17","Statement":[{"Sid":"${UNIQUE}","Effect":"Deny","Action":"none:None","Resource":"*"}]}`;

/** In order of precedence: the first whose name matches is an attribute's format. */
export const FORMATS: Format[] = [
  {
    id: "command",
    name: ending("command|cmd|program|script|interpreter|exec|executable|binary|shell|entrypoint|argv|command_line"),
    text: /\b(command|program|script|executable)s? (line )?(to|that (is|will be)) (run|execute|invoke)/i,
    values: [`${UNIQUE}-no-such-program`, `${UNIQUE}-no-such-program-2`],
    strict: true,
  },
  {
    id: "mode",
    name: ending("(file|dir|directory|folder)_(mode|perm|permission)|chmod"),
    text: /\b(octal|file (mode|permission)|permissions? .*numeric notation)/i,
    values: ["0755", "0700"],
    edges: ["755", "0777", "700"],
    strict: true,
    anonymous: true,
  },
  {
    id: "request",
    name: ending("csr|csr_pem|(cert|certificate|signing)_request(_pem)?"),
    text: /certificate (signing )?request/i,
    values: (seed) => keyMaterial(seed).requests,
    anonymous: true,
  },
  {
    id: "key algorithm",
    name: ending("key_algorithm"),
    text: /key.algorithm|algorithm .*(private key|key pair)/i,
    values: ["ECDSA", "RSA", "ED25519", "ec", "rsa", "ed25519"],
    anonymous: true,
  },
  {
    id: "private key",
    name: ending("private_key(_pem|_openssh)?|key_pem"),
    text: /private key.*\bPEM\b|\bPEM\b.*private key/i,
    values: (seed) => keyMaterial(seed).privateKeys,
    anonymous: true,
  },
  {
    id: "public key",
    name: ending("pub(lic_)?key(_pem|_openssh)?|ssh_key"),
    text: /public key.*\b(PEM|SSH)|(PEM|SSH)\b.*public key/i,
    values: (seed) => keyMaterial(seed).publicKeys,
    anonymous: true,
  },
  {
    id: "certificate",
    name: ending("cert|certificate|certificate_(body|chain)|pem"),
    text: /\bPEM\b|x\.?509/i,
    values: (seed) => keyMaterial(seed).certificates,
    anonymous: true,
  },
  {
    id: "timestamp",
    name: ending("rfc3339|timestamp|time|datetime|at|until|expiry|expiration|expires|not_(before|after)"),
    text: /rfc ?-?3339|iso ?-?8601|timestamp|date and time|parsing time/i,
    values: ["2100-01-01T00:00:00Z", "2101-02-03T04:05:06Z"],
    edges: [
      "2100-01-01T00:00:00+00:00",
      "2100-01-01T05:30:00+05:30",
      "2100-01-01T00:00:00.5Z",
      "2096-02-29T23:59:59Z",
      "9999-12-31T23:59:59Z",
      "1970-01-01T00:00:00Z",
      "0001-01-01T00:00:00Z",
    ],
    anonymous: true,
  },
  {
    id: "date",
    name: ending("date"),
    text: /yyyy-mm-dd/i,
    values: ["2100-01-01", "2101-02-03"],
    edges: ["2096-02-29", "9999-12-31"],
    anonymous: true,
  },
  {
    id: "duration",
    name: ending("duration|timeout|interval|delay|ttl|period"),
    text: /\bduration\b|period mark/i,
    values: ["1ms", "2ms", "1s", "1m", "1h", "2h", "4h", "8h", "24h", "PT1S", "PT1H", "P1D"],
    edges: ["0s", "0.001s", "1000us", "-1ms"],
    anonymous: true,
  },
  {
    id: "time of day",
    name: ending("window"),
    text: /hh(24)?:m[mi]/i,
    values: ["01:00", "01:00-02:00", "mon:01:00-mon:02:00", "01:00:00"],
    anonymous: true,
  },
  {
    id: "cron",
    name: ending("cron|schedule|(cron|schedule)_expression"),
    text: /\bcron\b/i,
    values: ["0 0 1 1 *", "cron(0 0 1 1 ? *)", "rate(1 day)"],
    anonymous: true,
  },
  {
    id: "time zone",
    name: ending("time_?zone"),
    text: /time ?zone/i,
    values: ["UTC", "Europe/Paris"],
    anonymous: true,
  },
  {
    id: "cidr",
    name: ending("cidr|cidr_block|cidr_range|ip_range|address_(prefix|prefixe|space)"),
    text: /\bcidr\b/i,
    values: ["127.0.0.0/24", "127.0.1.0/24", "::1/128"],
    edges: ["127.0.0.1/24", "127.0.0.1/32", "0:0:0:0:0:0:0:1/128"],
    remote: ["192.0.2.0/24", "198.51.100.0/24", "2001:db8::/64"],
    unapplied: ["10.0.0.0/16", "10.0.0.0/24", "169.254.6.0/29", "169.254.10.0/30", "2001:db8::/56", "fd00::/125"],
    anonymous: true,
  },
  {
    id: "ip",
    name: ending("ip|ipv[46]|ip(v[46])?_addresse?"),
    text: /\bip(v[46])?( address|\b)/i,
    values: ["127.0.0.1", "127.0.0.2", "::1", "::ffff:127.0.0.2"],
    edges: ["0:0:0:0:0:0:0:1", "::ffff:127.0.0.1"],
    remote: ["192.0.2.1", "192.0.2.2", "2001:db8::1", "2001:db8::2"],
    unapplied: ["10.0.0.1", "224.0.0.1", "2001:db8::1"],
    strict: true,
    anonymous: true,
  },
  {
    id: "mac",
    name: ending("mac|mac_addresse?"),
    text: /\bmac address/i,
    values: ["02:00:00:00:00:0a"],
    edges: ["02:00:00:00:00:0A"],
  },
  {
    id: "email",
    name: ending("e?mail|email_addresse?"),
    text: /\be-?mail/i,
    values: [`${UNIQUE}@example.invalid`, `${UNIQUE}b@example.invalid`],
    edges: [`${UNIQUE}A@EXAMPLE.invalid`],
    unapplied: ["a@example.com"],
  },
  {
    id: "connection",
    name: ending("conninfo|dsn|connection_string"),
    values: ["host=127.0.0.1 port=1", `tcp://${CLOSED}`],
    strict: true,
    anonymous: true,
  },
  {
    id: "url",
    name: ending("url|uri|endpoint|webhook|proxy|issuer|link|href"),
    text: /\b(url|uri)s?\b|to have a host|https?:\/\/ /i,
    values: [
      `https://${CLOSED}/${UNIQUE}`,
      `http://${CLOSED}/${UNIQUE}`,
      `https://${CLOSED}`,
      `tls://${CLOSED}`,
      CLOSED,
    ],
    edges: [`https://${CLOSED}/${UNIQUE}/`, `HTTPS://${CLOSED}/${UNIQUE}`, `https://${CLOSED}/${UNIQUE}%20a?b=1&a=2#c`],
    unapplied: ["https://example.com", "https://a.example.com/a/b", "s3://bucket/key", "gs://bucket/key"],
    strict: true,
    anonymous: true,
  },
  {
    id: "host",
    name: ending("host|host_?name|server|nameserver|fqdn|addr|(?<!(street|postal|billing)_)addresse?|broker|remote"),
    text: /\bhost ?names?\b|host:port/i,
    values: [CLOSED],
    unapplied: ["127.0.0.1", "example.com", "a"],
    strict: true,
    anonymous: true,
  },
  {
    id: "domain",
    name: ending("domain|domain_name|dns_name"),
    text: /domain name|\bdns (name|format)|fully.qualified/i,
    values: [`${UNIQUE}.localhost`, `${UNIQUE}b.localhost`],
    edges: [`${UNIQUE}.localhost.`, `${UNIQUE}.LOCALHOST`],
    unapplied: ["example.com", "example.com."],
    strict: true,
  },
  {
    id: "arn",
    name: ending("arn"),
    text: /\barn\b/i,
    values: [`arn:aws:iam::${ACCOUNT}:role/${UNIQUE}`, `arn:aws:kms:us-east-1:${ACCOUNT}:key/${UNIQUE}`],
  },
  {
    id: "uuid",
    name: ending("uuid|guid|tenant_id"),
    text: /\b[ug]uid\b/i,
    values: ["0a1b2c3d-0000-4000-8000-00000000000a", "0a1b2c3d-0000-4000-8000-00000000000b"],
    edges: ["0A1B2C3D-0000-4000-8000-00000000000A", "00000000-0000-0000-0000-000000000000"],
  },
  {
    id: "resource path",
    text: /resource id|invalid URI for request/i,
    values: [],
    unapplied: ["/subscriptions/0a1b2c3d-0000-4000-8000-00000000000a/resourceGroups/a/providers/A.B/c/d"],
  },
  { id: "account", name: ending("account_id"), text: /account id|\b12.digit/i, values: [], unapplied: [ACCOUNT] },
  {
    id: "region",
    name: ending("region|region_name"),
    text: /\bregion\b/i,
    values: [],
    unapplied: ["us-east-1"],
    anonymous: true,
  },
  {
    id: "json",
    name: ending("json|policy|policy_document"),
    text: /json|invalid character '.+' (looking for|in literal)/i,
    values: [`{"id":"${UNIQUE}a"}`, POLICY, `[{"name":"${UNIQUE}a"}]`, "{}", "[]"],
  },
  {
    id: "yaml",
    name: ending("ya?ml"),
    text: /\bya?ml\b/i,
    values: [`name: ${UNIQUE}a\n`],
    edges: [`# a\nname:   "${UNIQUE}a"`],
  },
  { id: "xml", name: ending("xml"), text: /\bxml\b/i, values: [`<a name="${UNIQUE}a"/>`] },
  {
    id: "base64",
    name: ending("base64|b64"),
    text: /base.?64/i,
    values: [base64("a"), base64("bcd")],
    edges: [base64("\0\xff"), "YQ", `${base64("a")}\n`],
    anonymous: true,
  },
  {
    id: "hex",
    text: /\bhex(adecimal)?\b/i,
    values: ["0a", "0a".repeat(16), "0a".repeat(20), "0a".repeat(32)],
    edges: ["0A"],
  },
  {
    id: "version",
    name: ending("version"),
    text: /semantic version|semver/i,
    values: ["1.0.0", "1.0", "1"],
    anonymous: true,
  },
  { id: "phone", name: ending("phone|phone_number"), text: /phone number/i, values: ["+15555550100"], anonymous: true },
  { id: "country", name: ending("country|country_code"), text: /iso.?3166/i, values: ["US", "FR"], anonymous: true },
  { id: "language", name: ending("language_code"), text: /language code/i, values: ["en", "en-US"], anonymous: true },
  { id: "http method", name: ending("(http|create|update|request)_method"), values: ["POST", "PUT"], anonymous: true },
  {
    id: "password",
    name: ending("password|passphrase"),
    values: [`${UNIQUE}-Aa1-Bb2`, `${UNIQUE}-Cc3-Dd4`],
    anonymous: true,
  },
  {
    id: "integer",
    text: /\b(integer|int64|a number|numeric value|digits)\b|strconv\.|as int\b/i,
    values: ["1", "2", "100", "65000"],
    edges: ["0", "01", "-1", "1.0"],
  },
  {
    id: "boolean",
    text: /\bboolean\b|true or false/i,
    values: ["true", "false"],
    edges: ["TRUE", "1"],
    anonymous: true,
  },
  {
    id: "file",
    name: ending("path|file|file_?name|dir|directory|folder"),
    text: /absolute path|(begin|start) with (a )?(forward )?(slash|.?\/)/i,
    values: [`${UNIQUE}a`, `${UNIQUE}b`],
    edges: [`${UNIQUE}d/a`, `./${UNIQUE}a`, `${UNIQUE}a/`],
    unapplied: ["/a", "/a/", "/"],
  },
];

export function valuesOf({ values }: Format, seed: number): string[] {
  return typeof values === "function" ? values(seed) : values;
}

/** The formats that a description or a diagnostic asks for. */
export function formatsIn(text: string): Format[] {
  return FORMATS.filter((format) => format.text?.test(text));
}
