import { createECDH, createHash, createPrivateKey, createPublicKey, sign, type KeyObject } from "node:crypto";

/** Keys and certificates that follow from a seed alone. Whoever knows the seed has them, so they are no secrets. */
export interface KeyMaterial {
  privateKeys: string[];
  publicKeys: string[];
  /** Authority certificates for the first private key. */
  certificates: string[];
  requests: string[];
}

function der(tag: number, ...parts: Buffer[]): Buffer {
  const body = Buffer.concat(parts);
  const size = body.length;
  const length = size < 128 ? [size] : size < 256 ? [0x81, size] : [0x82, size >> 8, size & 255];
  return Buffer.concat([Buffer.from([tag, ...length]), body]);
}

const hex = (text: string): Buffer => Buffer.from(text, "hex");
const sequence = (...parts: Buffer[]): Buffer => der(0x30, ...parts);
const publicDer = (key: KeyObject): Buffer => createPublicKey(key).export({ type: "spki", format: "der" });

const ED25519 = sequence(hex("06032b6570"));
const ED25519_KEY_HEADER = hex("302e020100300506032b657004220420");
const COMMON_NAME = hex("0603550403");
const IS_AUTHORITY = der(0xa3, sequence(sequence(hex("0603551d130101ff040530030101ff"))));
const VALIDITY = sequence(der(0x17, Buffer.from("200101000000Z")), der(0x18, Buffer.from("21000101000000Z")));

/** Signed with Ed25519, whose signatures need no randomness. */
function signedPem(label: string, body: Buffer, key: KeyObject): string {
  const signed = sequence(body, ED25519, der(0x03, hex("00"), sign(null, body, key)));
  return `-----BEGIN ${label}-----\n${signed.toString("base64").replace(/.{1,64}/g, "$&\n")}-----END ${label}-----\n`;
}

function ellipticKey(secret: Buffer): KeyObject {
  const curve = createECDH("prime256v1");
  curve.setPrivateKey(secret);
  const point = curve.getPublicKey();
  const [d, x, y] = [secret, point.subarray(1, 33), point.subarray(33)].map((part) => part.toString("base64url"));
  return createPrivateKey({ format: "jwk", key: { kty: "EC", crv: "P-256", d, x, y } });
}

let latest: { seed: number; material: KeyMaterial } | undefined;

export function keyMaterial(seed: number): KeyMaterial {
  if (latest?.seed === seed) return latest.material;
  // Clearing the top bit keeps the secret below the order of the curve.
  const secret = createHash("sha256").update(`key ${seed}`).digest().fill(0x7f, 0, 1);
  const elliptic = ellipticKey(secret);
  const edwards = createPrivateKey({ key: Buffer.concat([ED25519_KEY_HEADER, secret]), format: "der", type: "pkcs8" });
  const names = ["a", "b"].map((name) => sequence(der(0x31, sequence(COMMON_NAME, der(0x0c, Buffer.from(name))))));
  const certificate = (name: Buffer): Buffer =>
    sequence(hex("a003020102020101"), ED25519, name, VALIDITY, name, publicDer(elliptic), IS_AUTHORITY);
  const request = (name: Buffer): Buffer => sequence(hex("020100"), name, publicDer(edwards), hex("a000"));
  const ssh = Buffer.concat([
    hex("0000000b"),
    Buffer.from("ssh-ed25519"),
    hex("00000020"),
    publicDer(edwards).subarray(-32),
  ]);
  const material = {
    privateKeys: [
      elliptic.export({ type: "sec1", format: "pem" }),
      edwards.export({ type: "pkcs8", format: "pem" }),
      elliptic.export({ type: "pkcs8", format: "pem" }),
    ].map(String),
    publicKeys: [
      String(createPublicKey(elliptic).export({ type: "spki", format: "pem" })),
      `ssh-ed25519 ${ssh.toString("base64")}`,
    ],
    certificates: names.map((name) => signedPem("CERTIFICATE", certificate(name), edwards)),
    requests: names.map((name) => signedPem("CERTIFICATE REQUEST", request(name), edwards)),
  };
  latest = { seed, material };
  return material;
}
