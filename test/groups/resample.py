"""For each case of times, a zone and a rule: pandas' bins, as pairs of a label in milliseconds and a size."""

import json
import sys

import pandas as pd


def bins(times, zone, rule):
    index = pd.to_datetime(times, unit="ms", utc=True).tz_convert(zone)
    sizes = pd.Series(0, index).resample(rule).size()
    return [[round(label.timestamp() * 1000), int(size)] for label, size in sizes.items()]


json.dump([bins(*case) for case in json.load(sys.stdin)], sys.stdout)
