/** Writes `count` int32 codes end to end in `width` bits each, lowest first, then at least 32 bytes of zeros. */
export function packCodes(codes: usize, count: usize, width: u32, target: usize): void {
  let bits: u64 = 0;
  let filled: u32 = 0;
  for (const end = codes + 4 * count; codes < end; codes += 4) {
    bits |= (<u64>load<u32>(codes)) << filled;
    filled += width;
    store<u64>(target, bits);
    target += filled >> 3;
    bits >>= filled & ~7;
    filled &= 7;
  }
  memory.fill(target + <usize>(filled > 0), 0, 32);
}
