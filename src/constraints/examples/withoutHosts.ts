import { isIP } from "node:net";
import { CLOSED, formatsIn } from "../formats.ts";
import { formatNamed } from "../roleOf.ts";
import { descriptionAt, isDescribedAs, isLabel, lastName, namedAt, ordinaryAs, type Setting } from "./Setting.ts";

const LOOPBACK = CLOSED.split(":")[0]!;

const AUTHORITY = String.raw`(?:\[[\w:.%]+\]|<[\w-]+>|[^\s/?#"'\`<>,;()[\]\\])`;
/** With any further hosts after commas. The user's name and password are kept. */
const URL_HOST = new RegExp(
  String.raw`(?<![\w+.-])([a-z][\w+.-]{0,30}:\\?/\\?/)((?:(?!',)[^\s/?#\\"])*@)?(?:${AUTHORITY}|,(?=[\w[])(?![\w+.-]+://))*`,
  "gi",
);
/** URLs that only identify, and those of files, which are paths. */
const NEVER_DIALLED = /^(spiffe|api|file):/i;
const SOCKET = /\b(?:\w+\+)?(?:unix|npipe):[/@][^\s"']*/gi;
const DOTTED = String.raw`(?:[\w\uE000-\uF8FF-]{1,63}\.){1,20}[a-z\uE000-\uF8FF][\w\uE000-\uF8FF-]{0,62}\.?|(?:\d{1,3}\.){3}\d{1,3}`;
const HOST_AND_PORT = new RegExp(
  String.raw`(?<![\w./:-])(?:${DOTTED}|localhost|\[[\da-f:.]+\]):\d{2,5}(?![\w.-]|:\d)|(?<=@tcp\()[^)]*`,
  "gi",
);
const HOST_FIRST = new RegExp(
  String.raw`^(?:[^\s/@]+@|//)?(?:${DOTTED}|localhost|[\w-]+(?=:\d))(?::\d+)?(?=$|[/:?])`,
  "i",
);

/** Further words for the other end of a connection. They count only where the value looks like a host. */
const PEER =
  /(^|_)(target|upstream|backend|peer|relay|gateway|origin|master|primary|node|point|destination|seed|kdc|controller|forwarder|resolver|cluster|instance|site|api|server_name|smarthost|registry|connect|dial)s?$/;
const FETCHED = /(^|_)(image|repository|repo|source|chart)$/;
const CONNECTS = /\b(connect|dial|contact|reach)/i;
const RECORD = /_records?(_set)?(_v\d+)?$|_recordset|_rrset/;
/** A path, a wildcard, a switch, a lone reference, or a URL, which is seen to elsewhere. */
const NO_HOST = /^(\/(?!\/)|(\*|true|false|[\uE000-\uEFFF])$)|:\/\//i;
const NOT_ADDRESS = /(^|_)(version|oid|identifier|mask|netmask|usage)s?(_|$)/;

/** True in a DNS record, whose target is only stored. The server that it is sent to is another matter. */
export function isRecordData({ part, names }: Setting): boolean {
  const isOfRecord = RECORD.test(part.context.type ?? "") || names.some((name) => /^(records?|rrdatas?)$/.test(name));
  return (
    isOfRecord &&
    !names.some((name) => /(^|_)(server|url|uri|endpoint|proxy)s?$/.test(name) && !/name_servers?$/.test(name))
  );
}

export function namesHost(name: string): boolean {
  return ["host", "ip"].includes(formatNamed(name)?.id ?? "");
}

/** The text with every URL, and every host that has a port, pointed at the closed port. */
export function withClosedUrls(text: string): string {
  return text
    .replace(/(?<![\w/])git@[\w.-]+:/g, `ssh://git@${CLOSED}/`)
    .replace(SOCKET, `tcp://${CLOSED}`)
    .replace(URL_HOST, (url, scheme: string, user = "", at: number, whole: string) =>
      NEVER_DIALLED.test(url) || /xmlns[\w:]*=["']$/.test(whole.slice(Math.max(0, at - 40), at))
        ? url
        : scheme + user + CLOSED,
    )
    .replace(HOST_AND_PORT, CLOSED);
}

function loopbackFor(address: string, { addresses }: Setting): string {
  if (!addresses.has(address)) {
    const count = addresses.size;
    // IPv6 has one loopback address, so the others are those of IPv4.
    const four = `127.0.${Math.floor(count / 254) % 256}.${(count % 254) + 1}`;
    const isFirstSix = ![...addresses.values()].includes("::1");
    addresses.set(address, isIP(address) === 4 ? four : isFirstSix ? "::1" : `::ffff:${four}`);
  }
  return addresses.get(address)!;
}

/** True if a value here that looks like a host is one to connect to. */
function isDialled(setting: Setting, hasPath: boolean): boolean {
  const [name, named = ""] = [lastName(setting), namedAt(setting)?.id];
  if (["host", "ip", "url", "connection"].includes(named)) return true;
  // `example.com/thing` is also how names are qualified.
  if (hasPath) return FETCHED.test(name) || isDescribedAs(setting, "url");
  if (named === "email" || named === "file") return false;
  return PEER.test(name) || isDescribedAs(setting, "url", "host", "ip") || CONNECTS.test(descriptionAt(setting));
}

function oneWithoutHost(text: string, setting: Setting): string {
  const [name, named, description] = [lastName(setting), namedAt(setting)?.id, descriptionAt(setting)];
  const isHost = named === "host" || named === "ip";
  if (isIP(text)) return named === "cidr" || (NOT_ADDRESS.test(name) && !isHost) ? text : loopbackFor(text, setting);
  if (isIP(text.replace(/\/\d+$/, "")) || NO_HOST.test(text) || (text.includes(CLOSED) && !setting.hasPort))
    return text;
  if (isHost && setting.hasPort) return LOOPBACK;
  const isServed = formatsIn(description).some(({ id }) => id === "domain") && !CONNECTS.test(description);
  if (named === "host" && isServed && !text.includes(":")) return ordinaryAs("domain", setting);
  const host = HOST_FIRST.exec(text)?.[0];
  // One word may be a machine of the local network, but under these names it is more often a keyword.
  if (host === undefined) return named === "host" || (named === "url" && !name.endsWith("issuer")) ? CLOSED : text;
  if (!isDialled(setting, text[host.length] === "/")) return text;
  return (/^(.*@|\/\/)/.exec(host)?.[0] ?? "") + (setting.hasPort ? LOOPBACK : CLOSED) + text.slice(host.length);
}

/** A value that is a host or an address, or a list of them, as it may be dialled. */
export function withoutHosts(text: string, setting: Setting): string {
  if (isRecordData(setting) || isLabel(setting) || /[\n=]/.test(text.trim().replace(/\?.*/, ""))) return text;
  const items = text.split(/[\s,;]+/).filter(Boolean);
  const isList =
    items.every((item) => isIP(item) || HOST_FIRST.test(item)) || !/\s/.test(text.trim().replace(/,\s+/g, ","));
  if (!isList) return namedAt(setting)?.id === "host" && !/address(es)?$/.test(lastName(setting)) ? CLOSED : text;
  return text.replace(/[^\s,;]+/g, (item) => oneWithoutHost(item, setting));
}
