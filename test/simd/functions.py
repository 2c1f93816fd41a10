"""Measures the errors of elementary functions in units of the last place, against 60-digit decimals."""

import json
import math
import sys
from decimal import Decimal, getcontext, localcontext

getcontext().prec = 60

with localcontext(prec=400):

    def arccot(n):
        return sum(Decimal((-1) ** k) / ((2 * k + 1) * n ** (2 * k + 1)) for k in range(300))

    TURN = 32 * arccot(5) - 8 * arccot(239)


def wave(x, first):
    with localcontext(prec=400):
        x = x.remainder_near(TURN)
    term = total = x if first else Decimal(1)
    for k in range(first + 2, 70, 2):
        term *= -x * x / (k * (k - 1))
        total += term
    return total


def arctan(x):
    if abs(x) > 0.01:
        return 2 * arctan(x / (1 + (1 + x * x).sqrt()))
    return sum(x * (-x * x) ** k / (2 * k + 1) for k in range(1, 8)) + x


def arctan2(y, x):
    angle = arctan(abs(y / x)) if x else TURN / 4 * bool(y)
    return (TURN / 2 - angle if x.is_signed() else angle).copy_sign(y)


def odd(function):
    """For an odd function that is all but x near 0."""
    return lambda x: x if abs(x) < 1e-25 else function(abs(x)).copy_sign(x)


FUNCTIONS = {
    "expm1": lambda x: x.exp() - 1,
    "sinh": lambda x: (x.exp() - (-x).exp()) / 2,
    "cosh": lambda x: (x.exp() + (-x).exp()) / 2,
    "tanh": lambda x: 1 - 2 / ((2 * x).exp() + 1),
    "arcsin": lambda x: arctan2(x, (1 - x * x).sqrt()),
    "arccos": lambda x: arctan2((1 - x * x).sqrt(), x),
    "arctan": arctan,
    "arctan2": arctan2,
    "arcsinh": odd(lambda x: (x + (x * x + 1).sqrt()).ln()),
    "arccosh": lambda x: (x + (x * x - 1).sqrt()).ln(),
    "arctanh": odd(lambda x: ((1 + x) / (1 - x)).ln() / 2),
    "cbrt": lambda x: (abs(x) ** (Decimal(1) / 3)).copy_sign(x),
    "hypot": lambda x, y: (x * x + y * y).sqrt(),
    "exp": Decimal.exp,
    "exp2": lambda x: 2**x,
    "log": Decimal.ln,
    "log2": lambda x: x.ln() / Decimal(2).ln(),
    "log10": Decimal.log10,
    "log1p": lambda x: x if abs(x) < 1e-25 else (1 + x).ln(),
    "pow": lambda x, y: (+x) ** y,
    "sin": lambda x: wave(x, 1),
    "cos": lambda x: wave(x, 0),
    "tan": lambda x: wave(x, 1) / wave(x, 0),
}


def error(op, dtype, result, *operands):
    exact = FUNCTIONS[op](*(Decimal(float(x)) for x in operands))
    bits, least = (24, -149) if dtype == "float32" else (53, -1074)
    unit = Decimal(2) ** max(math.frexp(exact)[1] - bits if float(exact) else least, least)
    return float(abs(Decimal(float(result)) - exact) / unit) if math.isfinite(float(result)) else 1e300


def worst(op, dtype, rows):
    return max((error(op, dtype, *row), row) for row in rows)


json.dump([worst(**request) for request in json.load(sys.stdin)], sys.stdout)
