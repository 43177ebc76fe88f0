import type { Link } from "../config/Link.ts";
import { toCase } from "../config/storedCase.ts";
import type { Finding } from "../engine/Report.ts";
import { escapeKey } from "../values/escapeKey.ts";

/** The node of its case that a finding is about, and which instance of it. The target is empty if there is none. */
export function faultyNode({ address, case: stored }: Finding): Pick<Link, "target" | "instance"> {
  const text = address || (stored && toCase(stored).focus) || "";
  const [, target = text, index] = /^([^[]*)\[(\d+|".*")\]$/s.exec(text) ?? [];
  const instance = index === undefined ? undefined : (JSON.parse(index) as number | string);
  return { target, instance: typeof instance === "string" ? { key: escapeKey(instance) } : instance };
}
