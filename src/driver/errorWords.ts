// No protocol has codes for these, so they are told by the words that HTTP clients, SDKs and databases use.

const ABSENT = /not ?found|(does|did) ?n[o']t exist|non-?existent|no such (?!host)|no longer exists|no rows|\b404\b/i;
const LACKING =
  /\b(unknown|invalid|unrecogni[sz]ed)( \w+){0,2} (id|ids|accessor|reference)\b|\bunknown \w+|(not|n't|unable to|failed to) (find|fetch|locate|resolve|look ?up)|\b(no|not|must be)\b.{0,40}\b(configured|found|available|enabled|initiali[sz]ed|set up)\b/i;
const TAKEN = /already|duplicate|conflict(?!s|ing)|is taken|in use|\bunique\b(?!\}\})|\bexists\b|\b409\b/i;
const UNSENT = /\bdial\b|connection refused|ECONNREFUSED|no such host/i;
const CUT_OFF = new RegExp(
  'deadline exceeded|timed out|timeout (while|exceeded|awaiting)|(i/o|gateway) time-?out|context cancell?ed|": EOF|' +
    "connection (reset|closed)|ECONNRESET|socket hang up|broken pipe|bad gateway|" +
    "closed network connection|bad connection|server closed|connection lost|unexpected EOF",
  "i",
);
/** A parser says this of a text in the config too. */
const BAD_SYNTAX = /^(?!.*(response|body)).*(pars|unmarshal|decod|syntax|invalid).*unexpected EOF/gim;
const STATUS =
  /(?:\b(?:code|status|http|error)\W{0,3}|(?:^|: )(?=\d{3}(?:$|:| (?!m?s\b|sec|milli|byte)[a-z])))([45]\d\d)\b/im;
const CUT_OFF_STATUSES = [408, 499, 502, 504];
const SERVER_ERROR = /service unavailable|internal (server )?error/i;
const DOWN = /unavailable|too many requests|(code|status|http)\W{0,3}429\b/i;

/** The HTTP status of an error, or 0. That of a waiter's "last error" is about another request. */
function statusOf(text: string): number {
  const own = text.replace(/last error[^]*/i, "");
  return Number(STATUS.exec(own)?.[1] ?? (/bad request/i.test(own) ? 400 : 0));
}

/** What was asked for is not there. */
export const saysAbsent = (text: string): boolean => ABSENT.test(text);

/** Something that the request relies on is not there, or is not what it should be. */
export const saysLacking = (text: string): boolean => saysAbsent(text) || LACKING.test(text);

/** Another object has the name. */
export const saysTaken = (text: string): boolean => TAKEN.test(text);

/** Another object has something that no two may have. */
export const saysClash = (text: string): boolean =>
  saysTaken(text) || /overlap|\bexisting\b|collid|collision/i.test(text);

/** The request did not reach the backend. */
export const saysUnsent = (text: string): boolean => UNSENT.test(text);

/** The provider stopped waiting, so the backend may have done the work, or may yet. An answer may only quote such words. */
export function saysCutOff(text: string): boolean {
  const status = statusOf(text);
  return status ? CUT_OFF_STATUSES.includes(status) : CUT_OFF.test(text.replace(BAD_SYNTAX, "")) && !saysUnsent(text);
}

/** An SDK says that its provider's create has returned neither an object nor an error. */
export const saysNoState = (text: string): boolean => /\bno resource state\b/i.test(text);

/** The backend failed on the request, which says nothing of how far it got. */
export function saysServerError(text: string): boolean {
  const status = statusOf(text);
  return status ? status >= 500 : SERVER_ERROR.test(text);
}

/** The backend is in trouble, whatever it is asked. */
export const saysDown = (text: string): boolean =>
  DOWN.test(text) || saysUnsent(text) || saysCutOff(text) || saysServerError(text);

/** True if two errors differ in no more than request IDs, addresses and times. */
export function saysSame(one: string, other: string): boolean {
  const gist = (text: string): string => `${statusOf(text)} ${text.replace(/[\w-]*\d[\w-]*/g, "")}`;
  return gist(one) === gist(other);
}
