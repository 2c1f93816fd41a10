// Normal and exponential values. Each starts from a span of random bits, and takes what more it needs from `spare`.
import { drawSpan, fillSpans, GOLDEN_RATIO, mix, Random, SPAN_BYTES } from "./generators";
import { the } from "./loops";

let spareCounter: u64 = 0;

export function seedSpare(counter: u64): void {
  spareCounter = mix(counter + 16 * GOLDEN_RATIO);
}

function spareBits(): u64 {
  return mix((spareCounter += GOLDEN_RATIO));
}

/** From 0 to 1, without either. */
export function spare(): f64 {
  return (((spareBits() >> 12) as f64) + 0.5) * f64.EPSILON;
}

class Bits {
  @inline bytesPerDraw(): usize {
    return 16;
  }

  @inline store(out: usize, bits: v128, _low: v128, _range: v128, least: v128): v128 {
    v128.store(out, bits);
    return least;
  }
}

const LAYERS = 256;

// A ziggurat covers a falling density with layers of equal area. The lowest is a rectangle up to the edge, with the tail.
// The edge is the one at which the layers end exactly at the peak. A table has each layer's width, and the density there.

const NORMAL_EDGE: f64 = 3.6541528853610088;
const NORMAL_AREA: f64 = 0.004928673233974658;
const NORMAL_TABLE = memory.data(16 * (LAYERS + 1), 16);

const EXPONENTIAL_EDGE: f64 = 7.69711747013105;
const EXPONENTIAL_TABLE = memory.data(16 * (LAYERS + 1), 16);

class Normal {
  @inline table(): usize {
    return NORMAL_TABLE;
  }

  @inline fraction(bits: u64): f64 {
    return (((bits as i64) >> 11) as f64) * f64.EPSILON;
  }

  density(x: f64): f64 {
    return Math.exp(-0.5 * x * x);
  }

  inverse(density: f64): f64 {
    return sqrt(-2 * Math.log(density));
  }

  tail(): f64 {
    let excess: f64;
    do excess = -Math.log(spare()) / NORMAL_EDGE;
    while (-2 * Math.log(spare()) < excess * excess);
    return NORMAL_EDGE + excess;
  }
}

class Exponential {
  @inline table(): usize {
    return EXPONENTIAL_TABLE;
  }

  @inline fraction(bits: u64): f64 {
    return ((bits >> 12) as i64 as f64) * f64.EPSILON;
  }

  density(x: f64): f64 {
    return Math.exp(-x);
  }

  inverse(density: f64): f64 {
    return -Math.log(density);
  }

  tail(): f64 {
    return EXPONENTIAL_EDGE - Math.log(spare());
  }
}

class Ziggurat<Shape> {
  build(edge: f64, area: f64): void {
    const table = the<Shape>().table();
    let width = edge;
    store<f64>(table, area / the<Shape>().density(edge));
    for (let layer = 1; layer < LAYERS; layer++) {
      const density = the<Shape>().density(width);
      v128.store(table + 16 * layer, f64x2(width, density));
      width = the<Shape>().inverse(density + area / width);
    }
    v128.store(table + 16 * LAYERS, f64x2(0, 1));
  }

  /** The generator's lowest bits are weak, and are left out. */
  @inline layerOf(bits: u64): usize {
    return the<Shape>().table() + ((((bits >> 3) as usize) & (LAYERS - 1)) << 4);
  }

  fill(_random: Random, counter: u64, out: usize): void {
    drawSpan<Bits>(counter, out, i64x2.splat(0), i64x2.splat(0));
    seedSpare(counter);
    const end = out + SPAN_BYTES;
    do {
      const bits = load<u64>(out);
      const layer = this.layerOf(bits);
      let x = the<Shape>().fraction(bits) * load<f64>(layer);
      if (abs(x) >= load<f64>(layer, 16)) x = this.settle(layer, x);
      store<f64>(out, x);
    } while ((out += 8) < end);
  }

  /** For a point that lies past the layer above its own. */
  settle(layer: usize, x: f64): f64 {
    do {
      if (layer == the<Shape>().table()) return copysign(the<Shape>().tail(), x);
      const bottom = load<f64>(layer, 8);
      if (bottom + spare() * (load<f64>(layer, 24) - bottom) < the<Shape>().density(x)) return x;
      const bits = spareBits();
      layer = this.layerOf(bits);
      x = the<Shape>().fraction(bits) * load<f64>(layer);
    } while (abs(x) >= load<f64>(layer, 16));
    return x;
  }
}

the<Ziggurat<Normal>>().build(NORMAL_EDGE, NORMAL_AREA);
the<Ziggurat<Exponential>>().build(EXPONENTIAL_EDGE, (EXPONENTIAL_EDGE + 1) * Math.exp(-EXPONENTIAL_EDGE));

export function randomNormal(random: Random, out: usize, first: f64, count: usize): void {
  fillSpans<Ziggurat<Normal>>(random, out, first as u64, count);
}

export function randomExponential(random: Random, out: usize, first: f64, count: usize): void {
  fillSpans<Ziggurat<Exponential>>(random, out, first as u64, count);
}
