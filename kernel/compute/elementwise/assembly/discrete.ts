// Random integers that are not uniform, and random orders.
import { fillSpans, Fractions, GOLDEN_RATIO, mix, Random, SPAN_BYTES } from "./generators";
import { the } from "./loops";
import { seedSpare, spare } from "./ziggurat";

@unmanaged
class Weights extends Random {
  shares: u64;
  guides: u64;
  guideCount: u64;
}

/** Finds each uniform value among the running shares, starting from the guide of its stretch. */
class Weighted {
  fill(random: Random, counter: u64, out: usize): void {
    const weights = changetype<Weights>(random);
    const shares = weights.shares as usize;
    const guides = weights.guides as usize;
    const stretches = weights.guideCount as f64;
    the<Fractions>().fill(random, counter, out);
    for (const end = out + SPAN_BYTES; out < end; out += 8) {
      const fraction = load<f64>(out);
      let position = load<u32>(guides + 4 * ((fraction * stretches) as i32));
      while (load<f64>(shares + 8 * position) <= fraction) position++;
      store<u64>(out, random.low + position);
    }
  }
}

@unmanaged
class Trials extends Random {
  mean: f64;
  /** Infinite for a Poisson count. */
  trials: f64;
}

/** ln((base + step)! / base!) - step ln(base + 1), by Stirling's series. Both factorials are of large numbers. */
function curvature(base: f64, step: f64): f64 {
  const from = base + 1;
  return (from + step - 0.5) * Math.log1p(step / from) - step - step / (12 * from * (from + step));
}

/** Counts further than this many deviations from the mean are never drawn: their chance is below 1e-30. */
const REACH: f64 = 12;

/** The ratio-of-uniforms method, in Stadlober's rectangle, which covers every binomial and Poisson distribution. */
class Counts {
  fill(random: Random, counter: u64, out: usize): void {
    const mean = changetype<Trials>(random).mean;
    const trials = changetype<Trials>(random).trials;
    const chance = mean / trials;
    const deviation = sqrt(mean * (1 - chance) + 0.5);
    const width = 2 * sqrt(2 / Math.E) * deviation + 3 - 2 * sqrt(3 / Math.E);
    const mode = floor(mean + chance);
    const failures = trials - mode;
    const isBinomial = trials < Infinity;
    const slope = Math.log(mean / (mode + 1)) + (isBinomial ? Math.log((failures + 1) / (trials - mean)) : 0);
    seedSpare(counter);
    for (const end = out + SPAN_BYTES; out < end;) {
      const u = spare();
      const step = floor(mean - mode + 0.5 + (width * (spare() - 0.5)) / u);
      if (abs(step) > REACH * deviation) continue;
      const logRatio = step * slope - curvature(mode, step) - (isBinomial ? curvature(failures, -step) : 0);
      if (2 * Math.log(u) > logRatio) continue;
      store<i64>(out, (mode + step) as i64);
      out += 8;
    }
  }
}

export function randomWeighted(random: Random, out: usize, first: f64, count: usize): void {
  fillSpans<Weighted>(random, out, first as u64, count);
}

export function randomCounts(random: Random, out: usize, first: f64, count: usize): void {
  fillSpans<Counts>(random, out, first as u64, count);
}

/** Narrower halves would need more rounds to reach every order evenly. */
const FEWEST_BITS: u64 = 10;
const ROUND_PAIRS: u64 = 4;

/** A Feistel network permutes the integers of some width. It is applied again until it gives one within the range. */
export function randomOrder(random: Random, out: usize, first: f64, count: usize): void {
  const bits = max(64 - clz(random.range), FEWEST_BITS);
  const lowBits = bits / 2;
  const key = mix(random.seed + GOLDEN_RATIO);
  for (let i: usize = 0; i < count; i++) {
    let value = (first as u64) + i;
    do {
      let high = value >> lowBits;
      let low = value - (high << lowBits);
      for (let round: u64 = 0; round < 2 * ROUND_PAIRS; round += 2) {
        high ^= mix(key + (2 * ROUND_PAIRS * low + round) * GOLDEN_RATIO) >> (64 - bits + lowBits);
        low ^= mix(key + (2 * ROUND_PAIRS * high + round + 1) * GOLDEN_RATIO) >> (64 - lowBits);
      }
      value = (high << lowBits) | low;
    } while (value >= random.range);
    store<u64>(out + 8 * i, value);
  }
}
