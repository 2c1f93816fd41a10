// Every kernel, by the name under which a bound expression calls it.
import { CONVERSION_KERNELS } from "./conversion.ts";
import { DECIMAL_KERNELS } from "./decimals.ts";
import type { Kernel, KernelSetting } from "./kernel.ts";
import type { KernelName } from "./names.ts";
import { NESTED_KERNELS } from "./nested.ts";
import { missing } from "./nulls.ts";
import { SELECTION_KERNELS } from "./selection.ts";
import { steps } from "./steps.ts";
import { BYTE_KERNELS } from "./text/byte-kernels.ts";
import { STRING_KERNELS } from "./text/string-kernels.ts";
import { TIME_KERNELS } from "./time/kernels.ts";

export const KERNELS: Record<KernelName, (setting: KernelSetting<never>) => Kernel> = {
  ...SELECTION_KERNELS,
  ...CONVERSION_KERNELS,
  ...BYTE_KERNELS,
  ...STRING_KERNELS,
  ...TIME_KERNELS,
  ...DECIMAL_KERNELS,
  ...NESTED_KERNELS,
  missing,
  steps,
};
