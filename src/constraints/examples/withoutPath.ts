import { UNIQUE } from "../../config/unique.ts";
import { isDescriptive, roleOf } from "../roleOf.ts";
import { needsUnique } from "../safety.ts";
import { ANY_MARK, RAW_MARK, SAFE_MARK } from "./marks.ts";
import { descriptionAt, isLabel, lastName, namedAt, type Setting } from "./Setting.ts";

const CLIMBS = /(^|[/\\])\.\.([/\\]|$)/;
/** A home directory, a drive, a share or a file's URL. */
const ELSEWHERE = /^(~[\w.-]*([/\\]|$)|\$\{?[A-Z_]+\}?[/\\]|%\w+%[/\\]|[a-zA-Z]:[/\\]|\\\\|(file|FILE|sqlite3?):)/;
const SYSTEM_FOLDER =
  /^\/+(\.\/+)*(etc|tmp|var|usr|home|root|dev|proc|sys|opt|mnt|media|srv|run|s?bin|lib(64)?|boot|private|Users|Volumes|Library)(\/|$)/;
const ON_DISK =
  /(^|_)(file|file_?name|dir|directory|folder|socket|host_path|local|volume|log|output|keytab|config|cert|(?<!partition_|unique_)key|source|destination)s?(_|$)|(?<!pro)files?$|dirs?$|kubeconfig/;
const SAID_ON_DISK = /\b(files?|director(y|ies)|folder|disk|file ?system)\b/i;
const IN_CONTAINER = /\b(in|within|inside)( of)? (the|a|this) container\b/i;
const STARTS_RAW = new RegExp(`^[${RAW_MARK}]`);
const PLACED = new RegExp(`^[${ANY_MARK}]|://`);
const WORDS = new RegExp(String.raw`\.?[\w${SAFE_MARK}]+`, "g");
const IN_URL = /(^|_)(https?|url|uri|route|ingress|request|api|probe|monitor|health|endpoint)(_|$)/;

/** True if an absolute path here is one of a file system, and not of a URL or of an API's own tree. */
function isOnDisk(path: string, setting: Setting): boolean {
  const { names, part } = setting;
  const [name, isPath] = [lastName(setting), namedAt(setting)?.id === "file"];
  const isSaid = ON_DISK.test(name) || SAID_ON_DISK.test(descriptionAt(setting));
  if (roleOf(part).locating || (part.context.backend && /(^|_)ids?$/.test(name))) return false;
  const isInContainer = name === "container_path" || IN_CONTAINER.test(descriptionAt(setting));
  if (
    part.context.backend &&
    isInContainer &&
    !/\bhost\b/i.test(`${name.replaceAll("_", " ")} ${descriptionAt(setting)}`)
  )
    return false;
  if (isPath && (isSaid || !/paths?$/.test(name))) return true;
  if (!part.context.backend) return isPath || (/^\/+[\w.]/.test(path) && !isDescriptive(name));
  if (names.slice(-4).some((one) => IN_URL.test(one))) return false;
  if (SYSTEM_FOLDER.test(path) || (isSaid && /^\/+[\w.]/.test(path))) return true;
  return (
    isPath &&
    (ON_DISK.test(names.at(-2) ?? "") || /_(file|directory)$/.test(part.context.type ?? "") || /\.\w+$/.test(path))
  );
}

/** A file name of the sequence's own, if the text is a path that leaves the scratch directory or could collide. */
export function withoutPath(text: string, setting: Setting): string | undefined {
  const path = text.trim();
  if (path.includes("\n") || isLabel(setting)) return undefined;
  const isFile = namedAt(setting)?.id === "file";
  // Elsewhere these may be a separator, an operator or a sentence.
  const mayBePath =
    isFile ||
    (/[/\\]/.test(path) && !/^\S*\s.*\s/.test(path) && !/^\w+:\/\/[^/]/.test(path)) ||
    ON_DISK.test(lastName(setting));
  const isAbsolute = /^[/\\]/.test(path) || (isFile && STARTS_RAW.test(path));
  if (mayBePath && (CLIMBS.test(path) || ELSEWHERE.test(path) || (isAbsolute && isOnDisk(path, setting))))
    return UNIQUE + (path.replaceAll(UNIQUE, "").match(WORDS) ?? []).join("-").replaceAll("-.", ".").slice(-100);
  const collides = isFile && !setting.isKeyed && !setting.part.context.backend && needsUnique(setting.part);
  const isOwn = path.includes(UNIQUE) || PLACED.test(path);
  return collides && !isOwn ? UNIQUE + path.replace(/^(\.(\/+|$))+/, "") : undefined;
}
