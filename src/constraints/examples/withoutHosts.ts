import { isIP } from "node:net";
import { cached } from "../../values/cached.ts";
import { CLOSED, formatsIn } from "../formats.ts";
import { formatNamed, isDescriptive, isNaming } from "../roleOf.ts";
import { ANY_MARK, RAW_MARK, SAFE_MARK } from "./marks.ts";
import {
  descriptionAt,
  isDescribedAs,
  isLabel,
  isRecordType,
  lastName,
  namedAt,
  ordinaryAs,
  type Setting,
} from "./Setting.ts";

const LOOPBACK = CLOSED.split(":")[0]!;

const AUTHORITY = String.raw`(?:\[[\w:.%]+\]|<[\w-]+>|[^\s/?#"'\`<>,;()[\]\\])`;
/** With any further hosts after commas. The user's name and password are kept. */
const URL_HOST = new RegExp(
  String.raw`(?<![\w+.-])([a-z${ANY_MARK}][\w+.-]{0,30}:\\?/\\?/)((?:(?!',)[^\s/?#\\"])*@)?(?:${AUTHORITY}|,(?=[\w[])(?![\w+.-]+://))*`,
  "gi",
);
/** URLs that only identify, and those of files, which are paths. */
const NEVER_DIALLED = /^(spiffe|api|file):/i;
const SOCKET = /\b(?:\w+\+)?(?:unix|npipe):[/@][^\s"']*/gi;
const DOTTED = String.raw`(?:[\w${ANY_MARK}-]{1,63}\.){1,20}[a-z${ANY_MARK}][\w${ANY_MARK}-]{0,62}\.?|(?:\d{1,3}\.){3}\d{1,3}`;
const HOST_AND_PORT = new RegExp(
  String.raw`(?<![\w./:-])(?:${DOTTED}|localhost|\[[\da-f:.]+\]):\d{2,5}(?![\w.-]|:\d)|(?<=@tcp\()[^)]*`,
  "gi",
);
const HOST_FIRST = new RegExp(
  String.raw`^(?:[^\s/@]+@|//)?(?:${DOTTED}|localhost|[a-z_${ANY_MARK}][\w${ANY_MARK}-]*(?=:\d))(?::[\d${ANY_MARK}]+)?(?=$|[/:?])`,
  "i",
);

/** Further words for the other end of a connection. They count only where the value looks like a host. */
const PEER =
  /(^|_)(target|upstream|backend|peer|relay|gateway|origin|master|primary|node|point|destination|seed|kdc|controller|forwarder|resolver|cluster|instance|site|api|server_name|smarthost|smtp|ldap|[a-z]+server|data_source|registry|connect|dial)s?$/;
const FETCHED = /(^|_)(image|repository|repo|source|chart)$/;
const CONNECTS = /\b(connect|dial|contact|reach)/i;
/** A path, a wildcard, a switch, a lone safe reference, or a URL, which is seen to elsewhere. */
const NO_HOST = new RegExp(String.raw`^(/(?!/)|(\*|true|false|[${SAFE_MARK}])$)|://`, "i");
const RAW_REFERENCE = new RegExp(`^[${RAW_MARK}]$`);
const NOT_ADDRESS = /(^|_)(version|oid|identifier|mask|netmask|usage)s?(_|$)/;

/** True in a DNS record, whose target is only stored. The server that it is sent to is another matter. */
export function isRecordData({ part, names }: Setting): boolean {
  const isOfRecord = isRecordType(part.context.type ?? "") || names.some((name) => /^(records?|rrdatas?)$/.test(name));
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
  const isSix = isIP(address) === 6;
  const own = addresses[isSix ? "six" : "four"];
  return cached(own, address, () => {
    const four = `127.0.${Math.floor(own.size / 254) % 256}.${(own.size % 254) + 1}`;
    // IPv6 has one loopback address, so the others are those of IPv4.
    return isSix ? (own.size === 0 ? "::1" : `::ffff:${four}`) : four;
  });
}

/** True if a value here that looks like a host is one to connect to. */
function isDialled(host: string, setting: Setting, hasPath: boolean): boolean {
  const [name, named = ""] = [lastName(setting), namedAt(setting)?.id];
  if (["host", "ip", "url", "connection"].includes(named)) return true;
  // `example.com/thing` is also how names are qualified.
  if (hasPath) return FETCHED.test(name) || isDescribedAs(setting, "url");
  if (named === "email" || named === "file" || (host.includes("@") && name.includes("mail"))) return false;
  const isInPeer = ["host", "url"].includes(formatNamed(setting.names.at(-2) ?? "")?.id ?? "");
  if (isInPeer && named === "" && !isNaming(name) && !isDescriptive(name)) return true;
  return PEER.test(name) || isDescribedAs(setting, "url", "host", "ip") || CONNECTS.test(descriptionAt(setting));
}

function oneWithoutHost(text: string, setting: Setting): string {
  const [name, named, description] = [lastName(setting), namedAt(setting)?.id, descriptionAt(setting)];
  const isHost = named === "host" || named === "ip";
  // With no port it would be dialled at the default one, where this machine may listen.
  if (isIP(text) && /(^|_)host(_?name)?s?$/.test(name) && !setting.hasPort) return CLOSED;
  if (isIP(text)) return named === "cidr" || (NOT_ADDRESS.test(name) && !isHost) ? text : loopbackFor(text, setting);
  if (isIP(text.replace(/\/\d+$/, "")) || NO_HOST.test(text) || (text.includes(CLOSED) && !setting.hasPort))
    return text;
  if (isHost && setting.hasPort) return LOOPBACK;
  const isServed = formatsIn(description).some(({ id }) => id === "domain") && !CONNECTS.test(description);
  const isReference = RAW_REFERENCE.test(text);
  if (named === "host" && isServed && !text.includes(":")) return isReference ? text : ordinaryAs("domain", setting);
  if (named === "ip" && isReference) return LOOPBACK;
  const host = HOST_FIRST.exec(text)?.[0];
  // One word may be a machine of the local network, but under these names it is more often a keyword.
  if (host === undefined) return named === "host" || (named === "url" && !name.endsWith("issuer")) ? CLOSED : text;
  if (!isDialled(host, setting, text[host.length] === "/")) return text;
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
