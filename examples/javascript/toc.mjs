// The toc word (mortie 1.x, sections 11.2 to 11.7). Words and nanoseconds are BigInts.
import { demand } from "./refusal.mjs";

const TOC_MAX_NS = 2n ** 63n - 2n ** 32n;
const FLAG = 1n << 31n;
const LOW = FLAG - 1n;

export function checked(time) {
  demand(time >= 0n && time < TOC_MAX_NS, `the time ${time} is outside the span of toc words`);
  return time;
}

const rangeWord = ([startCode, endCode]) => (startCode << 32n) | endCode;
const outwardCodes = (start, end) => [start >> 31n, (end >> 32n) + 1n];

export const fromTime = (time) => ((checked(time) >> 31n) << 32n) | FLAG | (time & LOW);

export function fromRange(start, end) {
  demand(checked(start) <= checked(end), "the range starts after its end");
  return rangeWord(outwardCodes(start, end));
}

export const isRange = (word) => (word & FLAG) === 0n;

export function decode(word) {
  const [floor, low] = [(word >> 32n) << 31n, word & LOW];
  return isRange(word) ? { start: floor, end: low << 32n } : { start: floor | low, end: floor | low };
}

function codesOf(word) {
  const { start } = decode(word);
  return isRange(word) ? [word >> 32n, word & LOW] : outwardCodes(start, start);
}

export function merge(a, b) {
  if (a === b) return a;
  const [[startA, endA], [startB, endB]] = [codesOf(a), codesOf(b)];
  return rangeWord([startA < startB ? startA : startB, endA > endB ? endA : endB]);
}

export function reduce(words) {
  demand(words.length > 0, "the merge has no identity");
  return words.reduce(merge);
}

/** Applies `test` to the word's half-open envelope, unless the window is empty. */
function query(word, start, end, test) {
  demand(start <= end, "the window starts after its end");
  const bounds = decode(word);
  return start < end && test(bounds.start, isRange(word) ? bounds.end : bounds.end + 1n);
}

export const overlaps = (word, start, end) => query(word, start, end, (first, past) => first < end && start < past);
export const contains = (word, start, end) => query(word, start, end, (first, past) => start <= first && past <= end);
