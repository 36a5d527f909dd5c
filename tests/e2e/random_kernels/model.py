"""The pieces of a random kernel, each both as CUDA text and as arithmetic on all threads at once.

tests/programs/random/support.h is the other half of the names and constants here.
"""

from collections.abc import Callable
from dataclasses import dataclass
from math import prod
from types import SimpleNamespace

import numpy as np

# The lanes of a warp, and the type of a mask. With 64, the programs are HIP.
DEVICE = SimpleNamespace(lanes=32, mask="u32")
TYPES = {
    f"{sign}{bits}": np.dtype(f"{sign}{bits // 8}") for sign in "ui" for bits in (8, 16, 32, 64)
}
REACH, WIDEST, CELLS, COUNTERS = 1 << 17, 16, 4, 64


def mix(x):
    x = (x + np.uint64(1)) * np.uint64(0x9E3779B97F4A7C15)
    return (x ^ x >> np.uint64(29)) * np.uint64(0xBF58476D1CE4E5B9)


def digest(memory):
    words = memory.reshape(-1).view(np.uint64)
    return f"{int(mix(words ^ mix(np.arange(len(words), dtype=np.uint64))).sum()):016x}"


INPUT = mix(np.arange(2 * REACH * WIDEST // 8, dtype=np.uint64))


class State(dict):
    """Every variable and memory by name. A variable has an element for each thread of the grid."""

    def __init__(self, grid, block):
        n, self.total = prod(block), prod(grid) * prod(block)
        g = np.arange(self.total, dtype=np.int32)
        b, t = g // n, g % n
        self.update(g=g, b=b, t=t, lane=t % DEVICE.lanes, warp=t // DEVICE.lanes, bx=b % grid[0])
        self.update(tx=t % block[0], ty=t // block[0] % block[1], tz=t // (block[0] * block[1]))
        self.update(by=b // grid[0] % grid[1], n=self.full(n), width=self.full(block[0]))
        self.update(total=self.full(self.total), results=self.full(0, "u64"))
        self.update(
            {f"((const {type} *)input)": INPUT.view(dtype) for type, dtype in TYPES.items()}
        )
        self["m0"] = self.ballot(np.ones(self.total, bool))

    def full(self, value, type="i32"):
        return np.full(self.total, value % 2**64, np.uint64).astype(TYPES[type])

    def per_warp(self, operation, values):
        is_first = self["lane"] == 0
        reduced = operation.reduceat(values, np.flatnonzero(is_first), dtype=values.dtype)
        return reduced[np.cumsum(is_first) - 1]

    def ballot(self, holds):
        bits = holds.astype(np.int64) << self["lane"]
        return self.per_warp(np.bitwise_or, bits.astype(TYPES[DEVICE.mask]))

    def assign(self, name, active, values):
        self[name] = np.where(active, values, self.get(name, values).astype(values.dtype))


@dataclass
class Value:
    """An expression without effects. An index also knows its bounds."""

    text: str
    of: Callable  # State -> array
    low: int = 0
    high: int = 0


@dataclass
class Statement:
    text: str
    run: Callable  # State, the threads that arrive -> those that go on to the next statement


def variable(name, low=0, high=0):
    return Value(name, lambda s: s[name], low, high)


def constant(number, type="i32"):
    plain = type == "i32" and abs(number) < 2**31
    text = f"({number})" if plain else f"({type}){number % 2**64:#x}ULL"
    return Value(text, lambda s: s.full(number, type), number, number)


def apply(template, function, *operands, low=0, high=0):
    text = template.format(*(operand.text for operand in operands))
    return Value(text, lambda s: function(*(operand.of(s) for operand in operands)), low, high)


def cast(type, a):
    return apply(f"({type}){{}}", lambda x: x.astype(TYPES[type]), a, low=a.low, high=a.high)


def divide(a, b):
    """As C does, towards zero."""
    return (a - np.fmod(a, b)) // b


def divisor(x):
    return np.where((x == 0) | (~x == 0), x.dtype.type(7), x)


def count_bits(x):
    return np.unpackbits(x.view(np.uint8)).reshape(len(x), -1).sum(axis=1).astype(x.dtype)


def shift_count(x):
    return x & x.dtype.type(8 * x.itemsize - 1)


# Operands and result have the type {T}. {U} is unsigned and at least as wide as int, so it wraps.
OPERATIONS = [
    *[("(({U}){0} + ({U}){1})", np.add)] * 3,
    ("(({U}){0} - ({U}){1})", np.subtract),
    *[("(({U}){0} * ({U}){1})", np.multiply)] * 2,
    *[("({0} ^ {1})", np.bitwise_xor)] * 2,
    ("({0} & {1})", np.bitwise_and),
    ("({0} | ~{1})", lambda a, b: a | ~b),
    ("(({U}){0} << ({1} & {LAST}))", lambda a, b: a << shift_count(b)),
    ("({0} >> ({1} & {LAST}))", lambda a, b: a >> shift_count(b)),
    *[("({0} / divisor({1}))", lambda a, b: divide(a, divisor(b)))] * 2,
    *[("({0} % divisor({1}))", lambda a, b: np.fmod(a, divisor(b)))] * 2,
    ("min({0}, {1})", np.minimum),
    ("max({0}, {1})", np.maximum),
    ("__popcll((u{BITS})({0} ^ {1}))", lambda a, b: count_bits(a ^ b)),
    (
        "(i32)((float)(i8){0} * (float)(i16){1} + 3.0f)",
        lambda a, b: (a.astype("i1").astype("i4") * b.astype("i2") + 3).astype(a.dtype),
    ),
]
COMPARISONS = {"<": np.less, "<=": np.less_equal, ">": np.greater, ">=": np.greater_equal}
COMPARISONS |= {"==": np.equal, "!=": np.not_equal}
# Their order does not matter, as long as a counter meets only one of them.
ATOMICS = {"Add": np.add, "Xor": np.bitwise_xor, "Max": np.maximum, "Or": np.bitwise_or}


def operate(type, operation, a, b):
    template, function = operation
    bits = int(type[1:])
    template = template.format("{0}", "{1}", U=f"u{max(bits, 32)}", BITS=bits, LAST=bits - 1)
    return apply(f"({type}){template}", function, a, b)


@dataclass
class Array:
    """`start` gives each thread's first element in the state's flat copy."""

    name: str
    type: str
    size: int
    start: Callable

    def load(self, index):
        # Threads that are not active may hold any index.
        return Value(
            f"{self.name}[{index.text}]",
            lambda s: s[self.name].take(self.places(s, index), mode="clip"),
        )

    def places(self, s, index):
        return self.start(s) + index.of(s).astype(np.int64)

    def store(self, index, value):
        def write(s, active):
            s[self.name][self.places(s, index)[active]] = value.of(s)[active]

        return effect(f"{self.name}[{index.text}] = {value.text};", write)

    def update(self, atomic, index, value):
        def write(s, active):
            ATOMICS[atomic].at(s[self.name], self.places(s, index)[active], value.of(s)[active])

        return effect(f"atomic{atomic}(&{self.name}[{index.text}], {value.text});", write)


def effect(text, function=lambda s, active: None):
    def run(s, active):
        function(s, active)
        return active

    return Statement(text, run)


def assign(name, value, declared_type=""):
    text = f"{declared_type} {name} = {value.text};".lstrip()
    return effect(text, lambda s, active: s.assign(name, active, value.of(s)))


def sequence(*statements):
    def run(s, active):
        for statement in statements:
            if active.any():
                active = statement.run(s, active)
        return active

    return Statement("\n".join(statement.text for statement in statements), run)


def braced(statement):
    return "{\n  " + statement.text.replace("\n", "\n  ") + "\n}"


def choice(condition, then, otherwise=None):
    def run(s, active):
        holds = condition.of(s)
        after = then.run(s, active & holds)
        return after | (otherwise.run(s, active & ~holds) if otherwise else active & ~holds)

    rest = f" else {braced(otherwise)}" if otherwise else ""
    return Statement(f"if ({condition.text}) {braced(then)}{rest}", run)


def jump(word):
    """`break`, `continue` or `return`."""

    def run(s, active):
        if word != "return":
            s[word] = s[word] | active
        return active & False

    return Statement(f"{word};", run)


def loop(pragma, start, condition, step, body):
    def run(s, active):
        outer = {word: s.get(word) for word in ("break", "continue")}
        s["break"] = active & False
        start.run(s, active)
        while active.any():
            holds = condition.of(s)
            s["break"] = s["break"] | active & ~holds
            s["continue"] = active & False
            active = body.run(s, active & holds) | s["continue"]
            step.run(s, active)
        active = s["break"]
        s.update(outer)
        return active

    head = f"for ({start.text} {condition.text}; {step.text[:-1]})"
    return Statement(f"{pragma}{head} {braced(body)}", run)
