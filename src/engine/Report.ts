import type { Case } from "../config/Case.ts";
import type { StackCase } from "../config/StackCase.ts";
import type { StoredCase } from "../config/storedCase.ts";
import { noCounts, type Counts } from "../driver/Walker.ts";
import type { Coverage } from "../generate/Coverage.ts";
import type { Action } from "../rules/Fault.ts";
import { RULES, type Rule } from "../rules/RULES.ts";
import type { Leak } from "../runtime/Harness.ts";
import type { InputObject } from "../values/Input.ts";
import type { ProviderSchema } from "../values/Schema.ts";

/** One place where a rule is broken. Values are shown as text, with secrets hidden. */
export interface Detail {
  path: string;
  message: string;
  expected?: string;
  actual?: string;
}

export interface Finding {
  rule: Rule;
  severity: "error" | "warning";
  /** The resource type, `data.TYPE`, or `provider`. */
  resource: string;
  /** The attribute most at fault, by names alone, such as `rule.port`. Empty if the fault is not in one attribute. */
  path: string;
  /** Every attribute at fault. */
  paths: string[];
  message: string;
  /** Tells findings of one rule apart where the path does not, such as two panics. */
  cause?: string;
  details: Detail[];
  /** What the details' `expected` and `actual` are. */
  sides?: [string, string];
  /** The provider's own words: a panic or its diagnostics. */
  output?: string;
  action?: Action;
  /** Core lets this pass, since the reply asked for the legacy type system. */
  excused?: boolean;
  /** The smallest sequence that shows it. Null if no sequence is involved. */
  case: StoredCase | null;
  /** In a case of format 2, the instance at fault. */
  address?: string;
  /** In a stack: the instance at fault, the smallest sequence that shows it, and that sequence's steps as text. */
  stack?: { address: string; case: StackCase | Case; steps: string[] };
  /** The index of the step that shows it. The length of `steps` means the implied teardown. */
  step?: number;
  /** How many sequences showed it. */
  occurrences: number;
  /** Set if it did not show on every rerun. */
  flaky?: { failed: number; runs: number };
  /** A limit, the time budget or a leak left no room for a rerun. */
  unconfirmed?: boolean;
  /** Configs whose create never answered, so that an object may be left. Only with a backend. */
  unknownCreates?: string[];
  /** The release that made the state, in a gate. */
  release?: string;
}

export interface ResourceReport extends Counts {
  type: string;
  /** The release that was the real side, in a gate. */
  release?: string;
  /** Configs that passed validation, and that did not. */
  accepted: number;
  rejected: number;
  sequences: number;
  /** Valid configs that a plan, create or update turned down with an ordinary error, and the commonest errors. */
  refused: number;
  refusals: { message: string; count: number }[];
  /** Given cases that the provider rejects at validation, each with the reason. */
  staleCases: string[];
  /** What was asked of this type and has not been checked. It makes the report incomplete. */
  missing: string[];
  /** The time budget ran out before any sequence of its own had ended. */
  notReached?: true;
  /** The user's template for import IDs, or true for a function. */
  importId?: string | true;
  coverage?: Coverage;
}

export interface BaselineEntry {
  rule: string;
  resource: string;
  path?: string;
  cause?: string;
  reason: string;
}

export interface ProviderInfo {
  name: string;
  /** What the configurations of cases call it. Unset for the provider under test. */
  localName?: string;
  role: "real" | "candidate";
  /** Unset for an in-process provider or a recording. */
  executable?: string;
  /** The provider config, with a `$variable` in place of each value. */
  config: InputObject;
  /** The names of the variables that the process was given. */
  env: string[];
  /** Unset for a recording. */
  schema?: () => ProviderSchema;
}

/** The outcome of a check. It holds no secret. */
export interface Report {
  /** The run was complete, and there is no error in `findings`. */
  ok: boolean;
  interrupted: boolean;
  /** What was asked for and has not been checked, each with the reason. */
  incomplete: string[];
  seed: number;
  seconds: number;
  /** In all. One sequence may count for several of the types in `resources`. */
  sequences: number;
  /** Nothing was planned or applied. */
  validateOnly: boolean;
  /** Set for a stack that was only planned. */
  dryRun?: boolean;
  twin: "replay" | "live" | "candidate" | "none";
  providers: ProviderInfo[];
  /** Errors first. */
  findings: Finding[];
  /** Findings that the baseline accepts. They fail nothing. */
  baselined: (Finding & { reason: string })[];
  /** Baseline entries for the checked types that matched nothing. */
  staleBaseline: BaselineEntry[];
  /** In a gate, faults of the released side. They do not fail the candidate. */
  releaseFindings: Finding[];
  resources: ResourceReport[];
  leaks: Leak[];
  /** With the `inventory` option, the lines that only its first output has, and those that only its last has. */
  inventory?: { removed: string[]; added: string[] };
  /** Checks that did not apply or did not run, and why. */
  notChecked: string[];
}

/** What one real side adds to a report. */
export type Part = Pick<Report, "twin" | "providers" | "findings" | "releaseFindings" | "resources" | "notChecked"> & {
  /** Default: the sum over its types. */
  sequences?: number;
  /** What is missing of no type that was checked. */
  incomplete?: string[];
};

export function emptyResourceReport(type: string): ResourceReport {
  return {
    type,
    accepted: 0,
    rejected: 0,
    sequences: 0,
    refused: 0,
    refusals: [],
    staleCases: [],
    missing: [],
    ...noCounts(),
  };
}

/** A finding that no sequence is involved in. */
export function plainFinding(rule: Rule, resource: string, message: string, rest: Partial<Finding> = {}): Finding {
  const paths = rest.path ? [rest.path] : [];
  return {
    rule,
    severity: RULES[rule].severity,
    resource,
    path: "",
    paths,
    message,
    details: [],
    case: null,
    occurrences: 1,
    ...rest,
  };
}

/** The report in one word. */
export function verdictOf(report: Report): string {
  return report.interrupted ? "Interrupted" : (["Passed", "Failed", "Incomplete"][exitStatus(report)] as string);
}

/** 0 if all is well, 1 for an error finding, and otherwise 2: the check was cut short or is incomplete. */
export function exitStatus({ ok, interrupted, findings }: Pick<Report, "ok" | "interrupted" | "findings">): 0 | 1 | 2 {
  return ok ? 0 : !interrupted && findings.some(({ severity }) => severity === "error") ? 1 : 2;
}
