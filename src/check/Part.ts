import type { Report } from "./Report.ts";

/** What one real side adds to a report. */
export type Part = Pick<Report, "twin" | "providers" | "findings" | "releaseFindings" | "resources" | "notChecked">;
