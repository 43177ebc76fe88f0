import rfdc from "rfdc";

/** The one deep copy. Exact for canonical values and for plain data built of them. */
export const copy: <T>(data: T) => T = rfdc();
