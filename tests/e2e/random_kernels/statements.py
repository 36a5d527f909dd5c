"""Chooses random statements. Each maker returns None where its statement would not be legal."""

import numpy as np

from .expressions import ANY, BLOCK, LOOKS_UNIFORM, WARP
from .model import (
    ATOMICS,
    COUNTERS,
    DEVICE,
    INPUT,
    OPERATIONS,
    REACH,
    Array,
    Statement,
    Value,
    apply,
    assign,
    braced,
    cast,
    choice,
    constant,
    effect,
    jump,
    loop,
    operate,
    sequence,
    variable,
)

BARRIER = effect("__syncthreads();")
MOST_DEPTH, MOST_TRIPS = 4, 40


def statements(scope, count):
    made = []
    while len(made) < count:
        if statement := scope.random.choice(MAKERS)(scope):
            made.append(statement)
    return sequence(*made)


def body(scope, **changes):
    return statements(scope.but(depth=scope.depth + 1, **changes), scope.random.randint(1, 3))


def absorb(scope, value):
    """Stirs the value into a variable that reaches the results."""
    type, name = scope.random.choice([v[1:] for v in scope.variables if v[0] == ANY])
    return assign(name, stir(type, variable(name), cast(type, value)))


def stir(type, old, new):
    return operate(type, OPERATIONS[0], operate(type, OPERATIONS[4], old, constant(5, type)), new)


def assignment(scope):
    kinds = {LOOKS_UNIFORM, ANY, BLOCK} if scope.in_step else {LOOKS_UNIFORM, ANY}
    kind, type, name = scope.random.choice([v for v in scope.variables if v[0] in kinds])
    value = scope.value(type, kind, scope.random.randint(0, 2))
    return assign(name, value if scope.random.random() < 0.2 else stir(type, variable(name), value))


def exchange(scope):
    """Copies that cross, which a decoder must not merge."""
    kind = scope.random.choice([LOOKS_UNIFORM, ANY])
    (a_type, a), (b_type, b) = scope.random.sample(
        [v[1:] for v in scope.variables if v[0] == kind], 2
    )
    swap = sequence(
        assign(f"old_{a}", variable(a), a_type),
        assign(a, cast(a_type, variable(b))),
        assign(b, cast(b_type, variable(f"old_{a}"))),
    )
    return Statement(braced(swap), swap.run)


def load(scope):
    return absorb(scope, scope.leaf(scope.kind()) if scope.depth % 2 else scope.input(scope.kind()))


def read_array(scope):
    if arrays := scope.among(scope.arrays, ANY):
        (array,) = scope.random.choice(arrays)
        return absorb(scope, array.load(scope.index(scope.kind(), 0, array.size - 1)))


def load_vector(scope):
    count, index = scope.random.choice([2, 4]), scope.index(scope.kind(), -REACH, REACH - 1)
    rows = INPUT.view(np.uint32).reshape(-1, count)
    mixed = Value(
        " ^ ".join(f"row.{field} * {2 * i + 1}" for i, field in enumerate("xyzw"[:count])).join(
            "()"
        ),
        lambda s: np.bitwise_xor.reduce(
            rows.take(len(rows) // 2 + index.of(s).astype("i8"), axis=0, mode="clip")
            * np.arange(1, 2 * count, 2, dtype="u4"),
            axis=1,
        ),
    )
    read = effect(f"uint{count} row = ((const uint{count} *)input)[{index.text}];")
    both = sequence(read, absorb(scope, mixed))
    return Statement(braced(both), both.run)


def aim(scope, depth=1):
    """A pointer into the input's words, as the index that it stands for."""
    random, kind = scope.random, scope.kind()
    if depth and random.random() < 0.2:
        return apply(
            "({} ? {} : {})", np.where, scope.condition(kind), aim(scope, 0), aim(scope, 0)
        )
    index = scope.index(kind, -REACH, REACH - 1)
    return apply("((const u32 *)input + ({}))", lambda x: x.astype("i8") + len(INPUT), index)


def walk(scope):
    """Reads through a pointer that lasts, and moves it."""
    random = scope.random
    name = random.choice(["cursor", "other_cursor"])
    words = Array(name, "u32", REACH, lambda s: s[name])
    index = scope.index(scope.kind(), -REACH, REACH - 1)
    read = Value(
        f"{name}[{index.text}]",
        lambda s: INPUT.view("u4").take(words.places(s, index), mode="clip"),
    )
    moved = apply("{} + {}", np.add, variable(name), scope.below(scope.kind(), 300))
    parts = [absorb(scope, read), assign(name, aim(scope) if random.random() < 0.5 else moved)]
    return sequence(*random.sample(parts, 2))


def store(scope):
    if scope.cells:
        array, index = scope.random.choice(scope.cells)
        return array.store(index, scope.value(array.type, scope.kind(), 1))


def store_local(scope):
    if arrays := [array for kind, array in scope.arrays if kind == ANY]:
        array = scope.random.choice(arrays)
        return array.store(scope.index(scope.kind(), 0, array.size - 1), scope.value(array.type))


def atomic(scope):
    share = COUNTERS // len(ATOMICS)
    which = scope.random.randrange(len(ATOMICS))
    counters = Array("counters", "u32", share, lambda s: 0), list(ATOMICS)[which]
    array, operation = scope.random.choice([counters, *scope.tallies, *scope.tallies])
    first = which * share if array.name == "counters" else 0
    index = apply(f"{first} + {{}}", lambda x: first + x, scope.below(scope.kind(), array.size))
    return array.update(operation, index, scope.value("u32", scope.kind(), 1))


def branch(scope):
    if scope.depth >= MOST_DEPTH:
        return None
    kind = scope.kind()
    condition, has_else = scope.condition(kind), scope.random.random() < 0.4
    if kind <= BLOCK:
        return choice(condition, body(scope), body(scope) if has_else else None)
    inner = scope.but(in_step=False, jumps=tuple(j for j in scope.jumps if j[1] == ANY))
    if kind == WARP or not scope.mask or scope.random.random() < 0.5:
        inner = inner.but(mask=scope.mask if kind == WARP else "")
        return choice(condition, body(inner), body(inner) if has_else else None)
    mask, outer = f"m{scope.depth + 1}", scope.mask
    others = Value(f"{outer} & ~{mask}", lambda s: s[outer] & ~s[mask])
    both = sequence(
        assign(mask, ballot(outer, condition), DEVICE.mask),
        choice(
            condition,
            body(inner, mask=mask),
            sequence(assign(mask, others), body(inner, mask=mask)) if has_else else None,
        ),
    )
    return Statement(braced(both), both.run)


def repeat(scope):
    random, most = scope.random, min(9, MOST_TRIPS // scope.trips)
    if scope.depth >= MOST_DEPTH or most < 2:
        return None
    kind, name = random.choice([BLOCK, BLOCK, scope.kind()]), f"i{scope.depth}"
    leaves = random.choice([BLOCK, BLOCK, WARP, ANY])  # what `break` and `continue` may depend on
    most = random.randint(2, most)
    bound = constant(most) if random.random() < 0.2 else scope.below(kind, most + 1)
    counter, limit = variable(name, 0, most), variable(f"n{scope.depth}")
    if random.random() < 0.7:
        first, test, change = constant(0), apply("{} < {}", np.less, counter, limit), 1
    else:
        first, test, change = limit, apply("{} > 0", lambda x: x > 0, counter), -1
    # A counter that starts from the bound varies as that does.
    counts = BLOCK if kind <= BLOCK and leaves == BLOCK else LOOKS_UNIFORM if change > 0 else ANY
    inner = body(
        scope,
        in_step=scope.in_step and kind <= BLOCK and leaves == BLOCK,
        mask=scope.mask if kind <= WARP and leaves <= WARP else "",
        terms=(*scope.terms, (counts, counter)),
        trips=scope.trips * most,
        jumps=(
            ("break", leaves),
            ("continue", leaves),
            *(j for j in scope.jumps if j[0] == "return"),
        ),
    )
    pragma = random.choice(["", "#pragma unroll 2\n", *["#pragma unroll 1\n"] * 4])
    step = assign(name, apply(f"{{}} + {change}", lambda x: x + change, counter))
    both = sequence(
        assign(limit.text, bound, "i32"),
        loop(pragma, assign(name, first, "i32"), test, step, inner),
    )
    return Statement(braced(both), both.run)


def leave(scope):
    if not scope.jumps:
        return None
    word, kind = scope.random.choice(scope.jumps)
    condition = scope.condition(kind)
    if word != "return":
        return choice(condition, sequence(absorb(scope, constant(3)), jump(word)))
    rarely = apply("({} && {})", np.logical_and, condition, scope.condition(scope.kind(), 0))
    return choice(rarely if kind == ANY else condition, sequence(report(scope), jump(word)))


def report(scope):
    """Every variable reaches the thread's result."""
    total = Value("results[g]", lambda s: s["results"])
    for kind, _, name in scope.variables:
        if kind in (BLOCK, LOOKS_UNIFORM, ANY):
            total = stir("u64", total, cast("u64", variable(name)))
    return effect(
        f"results[g] = {total.text};", lambda s, active: s.assign("results", active, total.of(s))
    )


def rewrite_tile(scope):
    """Between two barriers, a shared array is either split among the threads or a tally."""
    if not scope.in_step or not scope.tiles or scope.depth >= MOST_DEPTH:
        return None
    tile = scope.random.choice(scope.tiles)
    inner = scope.but(
        tiles=tuple(other for other in scope.tiles if other is not tile),
        arrays=tuple(item for item in scope.arrays if item[1] is not tile),
        jumps=(),
    )
    if tile.type == "u32" and scope.random.random() < 0.5:
        inner = inner.but(tallies=(*scope.tallies, (tile, scope.random.choice(list(ATOMICS)))))
        first = atomic(inner)
    else:
        place = scope.own_place()
        inner = inner.but(cells=(*scope.cells, (tile, place)))
        first = tile.store(place, inner.value(tile.type))
    seen = absorb(scope, tile.load(scope.index(ANY, 0, tile.size - 1)))
    return sequence(BARRIER, first, body(inner), BARRIER, seen)


def count_in_block(scope):
    if not scope.in_step:
        return None
    condition = scope.condition(scope.kind())

    def count(s, active):
        counts = np.bincount(s["b"], condition.of(s) & active)
        s.assign("votes", active, counts[s["b"]].astype("i4"))

    vote = effect(f"votes = __syncthreads_count({condition.text});", count)
    return sequence(vote, absorb(scope, variable("votes")))


def ballot(mask, condition):
    text = f"__ballot_sync({mask}, {condition.text})"
    return Value(text, lambda s: s.ballot(condition.of(s)) & s[mask])


def vote(scope):
    if not scope.mask:
        return None
    if scope.random.random() < 0.6:
        return absorb(scope, ballot(scope.mask, scope.condition(ANY)))
    value = scope.value("u32", scope.kind(), 1)

    def add_up(s, active):
        s.assign("moved_u32", active, s.per_warp(np.add, value.of(s) * active))

    total = effect(f"moved_u32 = __reduce_add_sync({scope.mask}, {value.text});", add_up)
    return sequence(total, absorb(scope, variable("moved_u32")))


def shuffle(scope):
    """What comes from a lane outside the mask is undefined, and is dropped."""
    if not scope.mask:
        return None
    mask, type = scope.mask, scope.random.choice(["u32", "u64"])
    value, lane = scope.value(type, scope.kind(), 1), variable("lane")
    form, template, function = scope.random.choice(
        [
            ("", "({1})", lambda own, k: k),
            ("_xor", "({0} ^ {1})", np.bitwise_xor),
            ("_up", "({0} < {1} ? {0} : {0} - {1})", lambda i, k: np.where(i < k, i, i - k)),
            (
                "_down",
                "({0} + {1} >= LANES ? {0} : {0} + {1})",
                lambda i, k: np.where(i + k >= DEVICE.lanes, i, i + k),
            ),
        ]
    )
    operand = scope.below(BLOCK if form else scope.kind(), DEVICE.lanes)
    source = apply(template, function, lane, operand)
    moved = Value(
        f"__shfl{form}_sync({mask}, {value.text}, {operand.text})",
        lambda s: value.of(s).take(s["g"] - s["lane"] + source.of(s), mode="clip"),
    )
    kept = apply(
        "({} >> {} & 1 ? {} : 1)",
        lambda m, i, x: np.where(m >> i.astype(m.dtype) & 1, x, x.dtype.type(1)),
        *(variable(mask), source, variable(f"moved_{type}")),
    )
    return sequence(assign(f"moved_{type}", moved), absorb(scope, kept))


def call(scope):
    if scope.functions and scope.trips <= 9:
        result = scope.random.choice(scope.functions)(scope)
        return sequence(result, absorb(scope, variable("returned")))


MAKERS = [
    *[assignment, branch] * 4,
    *[repeat] * 3,
    *[leave, rewrite_tile, store, read_array, shuffle, walk] * 2,
    *[exchange, load, load_vector, store_local, atomic, count_in_block, vote, call],
]
