// No protocol has codes for these, so they are told by the words that HTTP clients, SDKs and databases use.

const ABSENT = /not ?found|(does|did) ?n[o']t exist|non-?existent|no such (?!host)|no longer exists|no rows|\b404\b/i;
const TAKEN = /already|duplicate|conflict(?!s|ing)|is taken|in use|\bexists\b|\b409\b/i;
const UNSENT = /\bdial\b|connection refused|ECONNREFUSED|no such host/i;
const CUT_OFF = new RegExp(
  'deadline exceeded|timed out|timeout (while|exceeded|awaiting)|(i/o|gateway) time-?out|context cancell?ed|": EOF|' +
    "connection (reset|closed)|ECONNRESET|socket hang up|broken pipe|bad gateway",
  "i",
);
const DOWN = /unavailable|internal (server )?error|too many requests|(code|status|http)\W{0,3}(5\d\d|429)\b/i;

/** What was asked for is not there. */
export const saysAbsent = (text: string): boolean => ABSENT.test(text);

/** Another object has the name. */
export const saysTaken = (text: string): boolean => TAKEN.test(text);

/** The request did not reach the backend. */
export const saysUnsent = (text: string): boolean => UNSENT.test(text);

/** The provider stopped waiting, so the backend may have done the work, or may yet. */
export const saysCutOff = (text: string): boolean => CUT_OFF.test(text) && !saysUnsent(text);

/** The backend is in trouble, whatever it is asked. */
export const saysDown = (text: string): boolean => DOWN.test(text) || UNSENT.test(text) || CUT_OFF.test(text);
