// Connects an implementation to the conformance suite: one entry in `operations` for each that it has.
//
// `conformance explain` lists the profiles, `conformance explain words` the operations of one, and
// `conformance explain word_order` what one must do. Log with console.error: standard output is taken.
import { createInterface } from "node:readline";

const name = "my-implementation";
const version = "0.1.0";

// 64-bit integers are BigInts, bytes are Buffers, and records are objects.
// Only translate: a check or a repair made here hides your library's own behaviour.
const operations = {
  // word_order: ({ word }) => myLibrary.orderOf(word),

  // A dataset comes as the path of its folder.
  // stt_open: async ({ dataset }) => {
  //   const { minZoom, maxZoom, start, end, bucketMs } = await myLibrary.open(dataset);
  //   return { min_zoom: minZoom, max_zoom: maxZoom, start, end, bucket_ms: bucketMs };
  // },
};

const declared = {
  // An STT reader lists the manifest capabilities that it implements, and must refuse the others.
  // With no list, it is taken to have every capability that is not optional.
  // capabilities: ["coord-quant", "time-delta"],

  // Where your library stops. Cases beyond a limit are not sent, and are reported as not run.
  // limits: { max_order: 18, max_zoom: 22 },
};

// The errors by which your library refuses bad input. Any other counts as a failure.
const isRefusal = (error) => error instanceof RangeError;

// The rest is the protocol.

const fromWire = { u64: BigInt, i64: BigInt, bigint: BigInt, f64: Number, bytes: (text) => Buffer.from(text, "base64") };
const toWire = {
  u64: String,
  i64: String,
  bigint: String,
  f64: (number) => (Object.is(number, -0) ? "-0.0" : String(number)),
  int: Number,
  bytes: (bytes) => Buffer.from(bytes).toString("base64"),
};

function convert(scalars, type, value) {
  if (value === null || value === undefined) return null;
  if (type.optional) return convert(scalars, type.optional, value);
  if (type.list) return Array.from(value, (item) => convert(scalars, type.list, item));
  if (!type.record) return scalars[type] ? scalars[type](value) : value;
  const fields = Object.entries(type.record);
  return Object.fromEntries(fields.map(([key, field]) => [key, convert(scalars, field, value[key])]));
}

async function answer(operation, { parameters, result }, item) {
  try {
    return { ok: convert(toWire, result, await operation(convert(fromWire, { record: parameters }, item))) };
  } catch (error) {
    return isRefusal(error) ? { rejected: String(error) } : { error: String(error) };
  }
}

let signatures;
for await (const line of createInterface({ input: process.stdin, crlfDelay: Infinity })) {
  const request = JSON.parse(line);
  if (request.type === "hello") {
    signatures = request.operations;
    console.log(JSON.stringify({ protocol: 1, name, version, operations: Object.keys(operations), ...declared }));
    continue;
  }
  const signature = signatures[request.operation.split("__")[0]];
  const results = [];
  for (const item of request.items) results.push(await answer(operations[request.operation], signature, item));
  console.log(JSON.stringify({ id: request.id, results }));
}
