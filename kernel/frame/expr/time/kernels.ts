import { type DateField, DateFields } from "../../../compute/time/date-fields.ts";
import { type Formatting, timeFormatter } from "../../../compute/time/format.ts";
import { parseTimes, type Parsing } from "../../../compute/time/parse.ts";
import { Localizer, type Localizing, ZoneOffsets } from "../../../compute/time/zone-offsets.ts";
import { zoneNamed } from "../../../values/zones.ts";
import { byEntry, type Kernel, type KernelSetting } from "../kernel.ts";

export const TIME_KERNELS = {
  parseTime: (setting: KernelSetting<Parsing>): Kernel =>
    byEntry(setting, (column, allocate) => parseTimes(column, setting.type, setting.option, allocate)),

  formatTime: ({ option, allocate }: KernelSetting<Formatting>): Kernel => timeFormatter(option, allocate),

  dateField({ type, option, allocate, use }: KernelSetting<[DateField, periodMonths?: number]>): Kernel {
    const fields = use(new DateFields(...option));
    return ([dates]) => fields.of(dates, type, allocate);
  },

  zoneOffset({ option, allocate, use }: KernelSetting<string>): Kernel {
    const zone = zoneNamed(option);
    const offsets = use(new ZoneOffsets((day) => zone.offsetsOn(day)));
    return ([seconds]) => offsets.of(seconds, allocate);
  },

  ticksAhead({ option, allocate, use }: KernelSetting<Localizing>): Kernel {
    const localizer = use(new Localizer(option));
    return ([walls, seconds]) => localizer.ticksAhead(walls, seconds, allocate);
  },
};
