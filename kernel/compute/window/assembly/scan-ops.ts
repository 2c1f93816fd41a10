/** In the order of `SCAN_OPS`. */
export enum Op {
  Sum,
  Product,
  Max,
  Min,
}
