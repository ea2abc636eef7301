// Speaks the conformance protocol: one JSON line in, one JSON line out. It only translates.
import { createInterface } from "node:readline";
import * as morton from "./morton.mjs";
import { Refusal } from "./refusal.mjs";
import * as timescale from "./timescale.mjs";
import * as toc from "./toc.mjs";

const operations = {
  word_from_nested: morton.fromNested,
  word_to_nested: morton.toNested,
  word_order: (word) => morton.unpack(word).path.length,
  word_base_cell: (word) => morton.unpack(word).baseCell,
  word_is_point: (word) => morton.unpack(word).point,
  word_is_valid: morton.isValid,
  word_coarsen: morton.coarsen,
  word_contains: morton.contains,
  word_children: morton.children,
  word_sort: morton.sort,
  word_to_decimal: morton.toDecimal,
  word_from_decimal: morton.fromDecimal,
  word_to_legacy: morton.toLegacy,
  word_from_legacy: morton.fromLegacy,
  cell_scale: (order) => String(morton.cellScale(order)),
  rank_to_xy: morton.rankToXy,
  xy_to_rank: morton.xyToRank,

  toc_from_time: toc.fromTime,
  toc_from_range: toc.fromRange,
  toc_decode: toc.decode,
  toc_is_range: toc.isRange,
  toc_sort: (times) =>
    morton.sort(times.map(({ start, end }) => (end === null ? toc.fromTime(start) : toc.fromRange(start, end)))),
  toc_merge: toc.merge,
  toc_reduce: toc.reduce,
  toc_reduce_groups: (groups) => groups.map(toc.reduce),
  toc_overlaps: toc.overlaps,
  toc_contains: toc.contains,
  time_from_utc: timescale.fromUtc,
  time_to_utc: timescale.toUtc,
  time_from_gps: timescale.fromGps,
  time_to_gps: timescale.toGps,
};

/** Wide integers travel as strings. The runner's first line says which values they are. */
function decode(type, form) {
  if (form === null) return null;
  if (type.optional) return decode(type.optional, form);
  if (type.list) return form.map((item) => decode(type.list, item));
  if (type.record) {
    return Object.fromEntries(Object.entries(type.record).map(([key, field]) => [key, decode(field, form[key])]));
  }
  return ["u64", "i64", "bigint"].includes(type) ? BigInt(form) : form;
}

function answer(operation, parameters, item) {
  try {
    return { ok: operation(...Object.values(decode({ record: parameters }, item))) };
  } catch (error) {
    return error instanceof Refusal ? { rejected: error.message } : { error: String(error) };
  }
}

const send = (reply) =>
  console.log(JSON.stringify(reply, (_, value) => (typeof value === "bigint" ? String(value) : value)));

let signatures;
for await (const line of createInterface({ input: process.stdin })) {
  const request = JSON.parse(line);
  if (request.type === "hello") {
    signatures = request.operations;
    send({ protocol: 1, name: "javascript-example", version: "1.0.0", operations: Object.keys(operations) });
  } else {
    const { parameters } = signatures[request.operation];
    const results = request.items.map((item) => answer(operations[request.operation], parameters, item));
    send({ id: request.id, results });
  }
}
