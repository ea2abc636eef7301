// Internal time to and from UTC and GPS time (mortie 1.x, section 11.1).
import { demand } from "./refusal.mjs";
import { checked } from "./toc.mjs";

const SECOND = 1_000_000_000n;
const EPOCH_MS = Date.UTC(1850, 0, 1);
const GPS_EPOCH_NS = 47_486n * 86_400n * SECOND;

/** Nanoseconds from the epoch in days of 86,400 s, which is also how Date counts. */
const dayCount = (milliseconds) => BigInt(milliseconds - EPOCH_MS) * 1_000_000n;

// The offset is -9 s from the first of these months, and one second more from each of the others.
const STEPS = `
  1972-01 1972-07 1973-01 1974-01 1975-01 1976-01 1977-01 1978-01 1979-01 1980-01
  1981-07 1982-07 1983-07 1985-07 1988-01 1990-01 1991-01 1992-07 1993-07 1994-07
  1996-01 1997-07 1999-01 2006-01 2009-01 2012-07 2015-07 2017-01`
  .match(/\S+/g)
  .map((month, row) => ({ from: dayCount(Date.parse(month)), offset: BigInt(row - 9) * SECOND }));

export function fromUtc(utc) {
  const match = /^(\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d)\.(\d{9})$/.exec(utc);
  const milliseconds = match ? Date.parse(`${match[1]}Z`) : NaN;
  demand(!Number.isNaN(milliseconds), "the text is not a UTC date and time");
  const count = dayCount(milliseconds) + BigInt(match[2]);
  return checked(count + (STEPS.findLast(({ from }) => from <= count)?.offset ?? 0n));
}

export function toUtc(time) {
  const count = checked(time) - (STEPS.findLast(({ from, offset }) => from + offset <= time)?.offset ?? 0n);
  const seconds = new Date(EPOCH_MS + 1000 * Number(count / SECOND)).toISOString().slice(0, 19);
  return `${seconds}.${String(count % SECOND).padStart(9, "0")}`;
}

export const fromGps = (gps) => checked(gps + GPS_EPOCH_NS);
export const toGps = (time) => checked(time) - GPS_EPOCH_NS;
