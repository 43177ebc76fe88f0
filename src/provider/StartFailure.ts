import { UsageError } from "../values/UsageError.ts";

/** A provider did not get through its configuration. If it has done so before, its backend is likely to be gone. */
export class StartFailure extends UsageError {}
