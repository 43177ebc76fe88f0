import {
  checkPrimeSync,
  createECDH,
  createHash,
  createPrivateKey,
  createPublicKey,
  sign,
  type KeyObject,
} from "node:crypto";
import { mapObject } from "../values/mapObject.ts";

/** Keys and certificates that follow from a seed alone. Whoever knows the seed has them, so they are no secrets. */
export interface KeyMaterial {
  privateKeys: string[];
  rsaKey?: string;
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

export type KeyAlgorithm = "ec" | "rsa" | "ed25519";

/** The algorithm that a word names, or that of a private key in PEM. */
export function algorithmOf(value: unknown): KeyAlgorithm | undefined {
  if (typeof value !== "string") return undefined;
  let word = value;
  try {
    if (value.includes("PRIVATE KEY-----")) word = createPrivateKey(value).asymmetricKeyType ?? "";
  } catch {
    return undefined;
  }
  return /^(ec|rsa|ed25519)(?:dsa)?$/.exec(word.toLowerCase())?.[1] as KeyAlgorithm | undefined;
}

const RSA_EXPONENT = 65_537n;

function inverse(value: bigint, modulus: bigint): bigint {
  let [r, nextR, t, nextT] = [modulus, value % modulus, 0n, 1n];
  while (nextR > 0n) [r, nextR, t, nextT] = [nextR, r % nextR, nextT, t - (r / nextR) * nextT];
  return (t + modulus) % modulus;
}

/** The first suitable prime of 1,024 bits from a point that the label gives. */
function primeFor(label: string): bigint {
  const bytes = createHash("shake256", { outputLength: 128 }).update(label).digest().fill(0xe0, 0, 1);
  let prime = BigInt(`0x${bytes.toString("hex")}`) | 1n;
  while (prime % RSA_EXPONENT === 1n || !checkPrimeSync(prime)) prime += 2n;
  return prime;
}

function rsaKey(seed: number): string {
  const [p, q] = [primeFor(`p ${seed}`), primeFor(`q ${seed}`)];
  const d = inverse(RSA_EXPONENT, (p - 1n) * (q - 1n));
  const numbers = { n: p * q, e: RSA_EXPONENT, d, p, q, dp: d % (p - 1n), dq: d % (q - 1n), qi: inverse(q, p) };
  const encode = (digits: string): string => hex(digits.length % 2 ? `0${digits}` : digits).toString("base64url");
  const key = { kty: "RSA", ...mapObject(numbers, (number) => encode(number.toString(16))) };
  return String(createPrivateKey({ format: "jwk", key }).export({ type: "pkcs1", format: "pem" }));
}

/** A private key of an algorithm. One for RSA takes a while to find, so it is made only when it is asked for. */
export function keyFor(algorithm: KeyAlgorithm, seed: number): string {
  const material = keyMaterial(seed);
  if (algorithm === "rsa") return (material.rsaKey ??= rsaKey(seed));
  return material.privateKeys[algorithm === "ec" ? 0 : 1] as string;
}
