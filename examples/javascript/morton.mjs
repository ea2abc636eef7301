// The morton word, its strings and its ranks (mortie 1.x, sections 1 to 4 and 8).
// Words and ids are BigInts, because a Number holds only 53 bits.
import { demand } from "./refusal.mjs";

const MAX_ORDER = 29;
const BODY_TUPLES = 27;
const EARTH_RADIUS_KM = 6371.0088;

const shiftOf = (order) => BigInt(60 - 2 * order);

function checkOrder(order) {
  demand(order >= 0 && order <= MAX_ORDER, `order ${order} is not from 0 to ${MAX_ORDER}`);
}

/** `path` has one tuple from 0 to 3 for each order, coarsest first. */
function pack(baseCell, path, point = false) {
  let word = BigInt(baseCell + 1) << 60n;
  path.slice(0, BODY_TUPLES).forEach((tuple, index) => (word |= BigInt(tuple) << shiftOf(index + 1)));
  const [t28, t29] = path.slice(BODY_TUPLES);
  let suffix = path.length;
  if (point) suffix = 48 + 4 * t28 + t29;
  else if (path.length === 29) suffix = 28 + 5 * t28 + t29 + 1;
  else if (path.length === 28) suffix = 28 + 5 * t28;
  return word | BigInt(suffix);
}

export const isValid = (word) => word >> 60n >= 1n && word >> 60n <= 12n;

export function unpack(word) {
  demand(isValid(word), `the word ${word} names no base cell`);
  const suffix = Number(word & 63n);
  const length = Math.min(suffix, BODY_TUPLES);
  const path = Array.from({ length }, (_, index) => Number((word >> shiftOf(index + 1)) & 3n));
  if (suffix >= 48) {
    path.push((suffix - 48) >> 2, (suffix - 48) & 3);
  } else if (suffix >= 28) {
    path.push(Math.floor((suffix - 28) / 5));
    if ((suffix - 28) % 5 > 0) path.push(((suffix - 28) % 5) - 1);
  }
  return { baseCell: Number(word >> 60n) - 1, path, point: suffix >= 48 };
}

export function fromNested(nested, order) {
  checkOrder(order);
  const baseCell = nested >> BigInt(2 * order);
  demand(baseCell < 12n, `order ${order} has no NESTED id ${nested}`);
  const tupleAt = (_, index) => Number((nested >> BigInt(2 * (order - 1 - index))) & 3n);
  return pack(Number(baseCell), Array.from({ length: order }, tupleAt));
}

export function toNested(word) {
  const { baseCell, path } = unpack(word);
  return { nested: path.reduce((id, tuple) => 4n * id + BigInt(tuple), BigInt(baseCell)), order: path.length };
}

export function coarsen(word, order) {
  checkOrder(order);
  const { baseCell, path } = unpack(word);
  return order < path.length ? pack(baseCell, path.slice(0, order)) : word;
}

export function children(word, order) {
  checkOrder(order);
  const parent = toNested(word);
  const depth = order - parent.order;
  demand(depth >= 0, `the word ${word} holds no cell of order ${order}`);
  const first = parent.nested << BigInt(2 * depth);
  return Array.from({ length: 4 ** depth }, (_, rank) => fromNested(first + BigInt(rank), order));
}

export const contains = (outer, inner) => toDecimal(inner).startsWith(toDecimal(outer));

/** Without a comparator, an Array would sort its BigInts as text. */
export const sort = (words) => [...BigUint64Array.from(words).sort()];

export function toDecimal(word) {
  const { baseCell, path, point } = unpack(word);
  const base = baseCell < 6 ? baseCell + 1 : 5 - baseCell;
  return `${base}${path.map((tuple) => tuple + 1).join("")}${point ? "p" : ""}`;
}

export function fromDecimal(text) {
  const match = /^(-?[1-6])([1-4]{0,29})(p?)$/.exec(text);
  demand(match, "the text is not a morton decimal string");
  const [base, path, point] = [Number(match[1]), [...match[2]].map((digit) => digit - 1), match[3] === "p"];
  demand(!point || path.length === MAX_ORDER, "only a string of order 29 may end in p");
  return pack(base > 0 ? base - 1 : 5 - base, path, point);
}

export function toLegacy(word) {
  demand(unpack(word).path.length <= 18, "legacy integers end at order 18");
  return BigInt(toDecimal(word));
}

export const fromLegacy = (legacy) => fromDecimal(String(legacy));

export const cellScale = (order) => Math.sqrt((4 * Math.PI * EARTH_RADIUS_KM ** 2) / (12 * 4 ** order));

export function rankToXy(rank, depth) {
  checkOrder(depth);
  let [x, y] = [0, 0];
  for (let bit = 0; bit < depth; bit++) {
    const tuple = Number((rank >> BigInt(2 * bit)) & 3n);
    x |= (tuple & 1) << bit;
    y |= (tuple >> 1) << bit;
  }
  return { x, y };
}

export function xyToRank(x, y, depth) {
  checkOrder(depth);
  let rank = 0n;
  for (let bit = depth - 1; bit >= 0; bit--) rank = 4n * rank + BigInt(((x >> bit) & 1) + 2 * ((y >> bit) & 1));
  return rank;
}
