"""Prints coefficients.h: the constants and polynomials of this folder, for floats and for doubles.

It needs mpmath. Run it only to change a polynomial:

    python3 fit.py > coefficients.h && scripts/lint --fix coefficients.h
"""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import count
from typing import Any

from mpmath import mp  # type: ignore

Number = Any
NODES, MOST_TERMS = 120, 48


@dataclass
class Fit:
    name: str
    meaning: str
    low: float
    high: float
    function: Callable[[Number], Number]
    weight: Callable[[Number], Number]  # turns the polynomial's error into the result's, relative


def odd_tail(name: str, high: float, function: Callable[[Number], Number]) -> Fit:
    return Fit(
        f"{name.upper()}_TAIL",
        f"{name}(x) = x + x^3 P(x^2)",
        0,
        high**2,
        lambda z: (function(mp.sqrt(z)) / mp.sqrt(z) - 1) / z,
        lambda z: z * mp.sqrt(z) / function(mp.sqrt(z)),
    )


def erfc_ratio(q: Number) -> Number:
    a = 3 * (1 + q) / (1 - q)
    return ((1 + 2 * a) * mp.exp(a * a) * mp.erfc(a) - 1) / ((1 + q) / 2)


def inverse_erf(w: Number) -> tuple[Number, Number]:
    """The x for which 1 - x^2 = exp(-w), and erfinv(x)."""
    x = mp.sqrt(-mp.expm1(-w))
    log_rest = -w - mp.log1p(x)
    return x, mp.findroot(lambda y: mp.log(mp.erfc(y)) - log_rest, mp.sqrt(w))


def erfinv_near(t: Number) -> Number:
    x, inverse = inverse_erf(t + 3)
    return (inverse / x - mp.sqrt(mp.pi) / 2) / (t + 3)


def fits(digits: int, erf_end: float, erfc_end: float, largest_log: int) -> list[Fit]:
    return [
        Fit(
            "EXP_TAIL",
            "exp(x) = 1 + x + x^2 P(x)",
            -0.347,
            0.347,
            lambda x: (mp.expm1(x) - x) / x**2,
            lambda x: x**2 / mp.expm1(x),
        ),
        Fit(
            "LOG_TAIL",
            "log(1 + x) = x + x^2 P(x)",
            -0.293,
            0.4143,
            lambda x: (mp.log1p(x) - x) / x**2,
            lambda x: x**2 / mp.log1p(x),
        ),
        Fit(
            "ATANH_TAIL",
            "atanh(x) = x + x^3 / 3 + x^5 P(x^2), closely enough for pow",
            0,
            0.1716**2,
            lambda z: (mp.atanh(mp.sqrt(z)) / mp.sqrt(z) - 1 - z / 3) / z**2,
            lambda z: z**2 * largest_log,
        ),
        odd_tail("sin", 0.795, mp.sin),
        Fit(
            "COS_TAIL",
            "cos(x) = 1 + x^2 P(x^2)",
            0,
            0.795**2,
            lambda z: (mp.cos(mp.sqrt(z)) - 1) / z,
            lambda z: z / mp.cos(mp.sqrt(z)),
        ),
        odd_tail("asin", 0.5, mp.asin),
        odd_tail("atan", 0.5, mp.atan),
        odd_tail("tanh", 0.75, mp.tanh),
        Fit(
            "ERF_NEAR",
            "erf(x) = x + x P(x^2)",
            0,
            1,
            lambda z: mp.erf(mp.sqrt(z)) / mp.sqrt(z) - 1,
            lambda z: mp.sqrt(z) / mp.erf(mp.sqrt(z)),
        ),
        Fit(
            "ERF_FAR",
            "erf(1 + x) = 1 - exp(P(x))",
            0,
            erf_end - 1,
            lambda x: mp.log(mp.erfc(1 + x)),
            lambda x: max(mp.erfc(1 + x), mp.ldexp(4, -digits)),
        ),
        Fit(
            "ERFC_RATIO",
            "erfc(x) = exp(-x^2) (1 + u P(2u - 1)) / (1 + 2x), where u = x / (x + 3)",
            -1,
            (erfc_end - 3) / (erfc_end + 3),
            erfc_ratio,
            lambda q: (1 + q) / 4,
        ),
        Fit(
            "ERFINV_NEAR",
            "erfinv(x) = x (sqrt(pi) / 2 + w P(w - 3)), where w = -log(1 - x^2)",
            -3,
            3,
            erfinv_near,
            lambda t: (t + 3) / (1 + (t + 3) / 5),
        ),
        Fit(
            "ERFINV_FAR",
            "erfinv(x) = sqrt(w) (1 + P(w^(-1/4) - 7/16))",
            erfc_end**-0.5 - 7 / 16,
            6**-0.25 - 7 / 16,
            lambda t: inverse_erf((t + 7 / 16) ** -4)[1] * (t + 7 / 16) ** 2 - 1,
            lambda _: mp.one,
        ),
    ]


def rounded(value: Number, digits: int) -> Number:
    with mp.workprec(digits):
        return +value


def polynomial(fit: Fit, digits: int) -> list[Number]:
    """The shortest that errs by a fifth of a last place, by least squares at Chebyshev's nodes.

    Each coefficient is rounded before the higher ones are fitted, so that they make up for it.
    """
    middle, half = (fit.high + fit.low) / 2, (fit.high - fit.low) / 2
    xs = [middle + half * mp.cospi(mp.mpf(2 * i + 1) / (2 * NODES)) for i in range(NODES)]
    targets = [fit.function(x) * fit.weight(x) for x in xs]
    columns = [[fit.weight(x) * x**k for x in xs] for k in range(MOST_TERMS)]
    moments = [mp.fdot(columns[k // 2], columns[k - k // 2]) for k in range(2 * MOST_TERMS - 1)]

    def solve(powers: range, rest: list[Number]) -> Number:
        normal = mp.matrix([[moments[i + j] for j in powers] for i in powers])
        return mp.lu_solve(normal, [mp.fdot(columns[i], rest) for i in powers])

    def less(rest: list[Number], power: int, coefficient: Number) -> list[Number]:
        return [r - coefficient * c for r, c in zip(rest, columns[power], strict=True)]

    for length in count(2):
        rest = targets
        for power, coefficient in enumerate(solve(range(length), targets)):
            rest = less(rest, power, coefficient)
        if mp.norm(rest, mp.inf) < mp.ldexp(0.2, -digits):
            break
    coefficients, rest = [], targets
    for power in range(length):
        coefficients.append(rounded(solve(range(power, length), rest)[0], digits))
        rest = less(rest, power, coefficients[-1])
    return coefficients


def parts(value: Number, digits: int, length: int) -> list[Number]:
    first = rounded(value, digits)
    return [first, *parts(value - first, digits, length - 1)] if length > 1 else [first]


def print_format(digits: int, erf_end: float, erfc_end: float, largest_log: int) -> None:
    def literal(value: Number) -> str:
        return f"{float(value):.8e}F" if digits == 24 else f"{float(value):.16e}"

    def print_array(name: str, values: list[Number]) -> None:
        print(f"static const Real {name}[] = {{{', '.join(map(literal, values))}}};")

    print("// Each constant is the sum of its parts.")
    for name, value, length in [
        ("LN_2", mp.ln2, 2),
        ("LN_10", mp.ln10, 2),
        ("LOG2_E", 1 / mp.ln2, 2),
        ("LOG10_E", 1 / mp.ln10, 2),
        ("ONE_THIRD", mp.mpf(1) / 3, 2),
        ("HALF_ROOT_PI", mp.sqrt(mp.pi) / 2, 2),
        ("HALF_PI", mp.pi / 2, 3),
    ]:
        print_array(name, parts(value, digits, length))
    print("// Where erf becomes 1, and erfc 0.")
    print(f"static const Real ERF_END = {literal(erf_end)}, ERFC_END = {literal(erfc_end)};")
    for fit in fits(digits, erf_end, erfc_end, largest_log):
        print(f"// {fit.meaning}")
        print_array(fit.name, polynomial(fit, digits))


mp.dps = 140
print("// Printed by fit.py, for real.h. A polynomial P starts with its constant term.")
print("#pragma once\n\n#ifdef REAL_IS_DOUBLE")
print_format(53, erf_end=6, erfc_end=27.5, largest_log=710)
print("#else")
print_format(24, erf_end=4, erfc_end=10.25, largest_log=89)
print("#endif")
