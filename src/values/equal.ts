import fastDeepEqual from "fast-deep-equal";

/** The one structural equality. Exact for canonical values; an unknown equals an unknown with the same refinements. */
export const equal: (a: unknown, b: unknown) => boolean = fastDeepEqual;
