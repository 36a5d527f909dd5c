"""Chooses random values, conditions and indices from what is in scope."""

from dataclasses import dataclass, replace
from random import Random

import numpy as np

from .model import (
    COMPARISONS,
    OPERATIONS,
    REACH,
    TYPES,
    WIDEST,
    Array,
    Value,
    apply,
    cast,
    constant,
    operate,
    variable,
)

# What an expression may depend on. The virtual GPU keeps each of these kinds in a place of its own.
LAUNCH, BLOCK, WARP, THREAD, LOOKS_UNIFORM, ANY = range(6)
MAY_USE = {
    LAUNCH: {LAUNCH},
    BLOCK: {LAUNCH, BLOCK},
    WARP: {LAUNCH, BLOCK, WARP},
    THREAD: {LAUNCH, WARP, THREAD},
    LOOKS_UNIFORM: {LAUNCH, BLOCK, LOOKS_UNIFORM},  # but it is assigned where threads have parted
    ANY: set(range(6)),
}
SCALARS = {"p.p0": "u8", "p.p1": "i16", "p.p2": "i32", "p.p3": "u32", "p.p4": "i64"}


def random_type(random):
    return random.choice([*TYPES, "u32", "i32", "u32", "i32"])


def random_number(random):
    edge = 2 ** random.choice([1, 2, 3, 4, 5, 7, 8, 15, 16, 24, 31, 32, 63]) + random.randint(-1, 1)
    return random.choice([random.randint(-9, 40), edge, -edge, random.getrandbits(64)])


@dataclass
class Scope:
    random: Random
    threads: int  # of a block
    total: int  # of the grid
    place: str  # declares the indices
    variables: tuple = ()  # (kind, type, name)
    terms: tuple = ()  # of indices: (kind, Value)
    arrays: tuple = ()  # that may be read anywhere: (kind, Array)
    cells: tuple = ()  # that only this thread touches: (Array, index)
    tallies: tuple = ()  # that only atomics touch: (Array, the atomic for all of it)
    tiles: tuple = ()  # shared arrays that nobody is writing
    functions: tuple = ()
    mask: str = ""  # a variable that names the lanes that are here
    in_step: bool = False  # all of the block is here
    jumps: tuple = ()  # that are allowed: (word, the kind of its condition)
    depth: int = 0
    trips: int = 1  # at most, of the loops around

    def but(self, **changes):
        return replace(self, **changes)

    def among(self, items, kind):
        return [item[1:] for item in items if item[0] in MAY_USE[kind]]

    def kind(self):
        return self.random.choice([LAUNCH, BLOCK, WARP, THREAD, LOOKS_UNIFORM, ANY, ANY])

    def value(self, type, kind=ANY, depth=2):
        random = self.random
        if depth == 0 or random.random() < 0.15:
            return cast(type, self.leaf(kind))
        if random.random() < 0.1:
            sides = [self.value(type, kind, depth - 1) for _ in range(2)]
            return apply("({} ? {} : {})", np.where, self.condition(kind, 0), *sides)
        inner = type if random.random() < 0.7 else random_type(random)
        second = random.choice(
            [other for other in MAY_USE[kind] if MAY_USE[other] <= MAY_USE[kind]]
        )
        operands = self.value(inner, kind, depth - 1), self.value(inner, second, depth - 1)
        return cast(type, operate(inner, random.choice(OPERATIONS), *operands))

    def leaf(self, kind):
        random, luck = self.random, self.random.random()
        if luck < 0.12:
            return constant(random_number(random), random_type(random))
        if luck < 0.3:
            return random.choice(self.among(self.terms, kind))[0]
        if luck < 0.4 and kind == ANY and self.cells:
            array, index = random.choice(self.cells)
            return array.load(index)
        if luck < 0.5 and (arrays := self.among(self.arrays, kind)):
            (array,) = random.choice(arrays)
            return array.load(self.index(kind, 0, array.size - 1))
        if luck < 0.6 and kind != LOOKS_UNIFORM:
            return self.input(kind)
        variables = self.among(self.variables, kind)
        own = [item for item in variables if item[1] not in SCALARS]
        return variable(random.choice(own if own and luck < 0.9 else variables)[1])

    def input(self, kind):
        type = random_type(self.random)
        start = REACH * WIDEST // TYPES[type].itemsize
        array = Array(f"((const {type} *)input)", type, REACH, lambda s: start)
        return array.load(self.index(kind, -REACH, REACH - 1))

    def condition(self, kind, depth=1):
        random, luck = self.random, self.random.random()
        if depth and luck < 0.2:
            word, function = random.choice([("&&", np.logical_and), ("||", np.logical_or)])
            sides = self.condition(kind, 0), self.condition(kind, 0)
            return apply(f"({{}} {word} {{}})", function, *sides)
        word, function = random.choice(list(COMPARISONS.items()))
        if luck < 0.6:
            a = self.term(kind)
            b = self.term(kind) if luck < 0.3 else constant(random.randint(a.low, a.high))
        elif luck < 0.8:
            a, b = self.below(kind, random.randint(2, 5)), constant(1)
        else:
            type = random_type(random)
            a, b = self.value(type, kind, depth), self.value(type, kind, 0)
        return apply(f"({{}} {word} {{}})", function, a, b)

    def below(self, kind, limit):
        a = self.value("u32", kind, self.random.randint(0, 1))
        return apply(
            f"(i32)({{}} % {limit}U)", lambda x: (x % limit).astype("i4"), a, high=limit - 1
        )

    def term(self, kind):
        terms = self.among(self.terms, kind)
        (a,) = self.random.choice(terms[-4:] if self.random.random() < 0.5 else terms)
        if self.random.random() < 0.75:
            return a
        k = self.random.choice([2, 3, 16, 32])
        return self.random.choice(
            [
                apply(f"({{}} * {k})", lambda x: x * k, a, low=a.low * k, high=a.high * k),
                apply("(-{})", np.negative, a, low=-a.high, high=-a.low),
                apply("({} >> 4)", lambda x: x >> 4, a, low=a.low >> 4, high=a.high >> 4),
                apply(f"({{}} & {k - 1})", lambda x: x & (k - 1), a, high=k - 1),
            ]
        )

    def index(self, kind, low, high):
        """Mostly a sum as kernels have them, in a type that may wrap on the way to its result."""
        random = self.random
        for _ in range(4):
            terms = [self.term(kind) for _ in range(random.randint(1, 2))]
            if kind in (THREAD, ANY) and random.random() < 0.5:
                is_global = kind == ANY and high > self.total and random.random() < 0.7
                terms[0] = variable(
                    *(("g", 0, self.total) if is_global else ("t", 0, self.threads))
                )
            least, most = sum(a.low for a in terms), sum(a.high for a in terms)
            type = random.choice(["i32", "i32", "i32", "u32", "i64", "u64"])
            floor = low if type[0] == "i" else 0
            if most - least > high - floor:
                continue
            offset = min(
                max(random.choice([0, random.randint(-70, 70)]), floor - least), high - most
            )
            parts = [cast(type, a) for a in [*terms, constant(offset)]]
            return apply(" + ".join(["{}"] * len(parts)), lambda *x: sum(x[1:], x[0]), *parts)
        plain = self.but(arrays=(), cells=())
        return plain.below(kind, high + 1)

    def own_place(self):
        """Different in each thread of a block, and less than twice its size."""
        t, n, turn = variable("t"), variable("n"), self.random.randint(0, self.threads - 1)
        return self.random.choice(
            [
                t,
                t,
                apply(f"{{}} + {turn}", lambda x: x + turn, t),
                apply("{} - 1 - {}", lambda n, x: n - 1 - x, n, t),
                apply("2 * {} + 1", lambda x: 2 * x + 1, t),
                Value("(t + b) % n", lambda s: (s["t"] + s["b"]) % s["n"]),
                Value("t + (b & 1) * n", lambda s: s["t"] + (s["b"] & 1) * s["n"]),
            ]
        )
