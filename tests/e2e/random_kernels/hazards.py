"""Kernels of a few accesses that often come close to a bug, with the finding that each must get.

No address or branch depends on memory, so a list of all accesses decides that, on any schedule.
"""

from random import Random

import numpy as np

from .expressions import ANY, BLOCK, THREAD
from .model import (
    State,
    Value,
    apply,
    assign,
    braced,
    choice,
    constant,
    effect,
    loop,
    sequence,
    variable,
)
from .programs import launch_scope, random_shape

LOAD, STORE, ATOMIC = range(3)
MOST_SHARED = 4000  # elements


class Accesses:
    """Chooses the accesses to one array, and lists them as they run."""

    def __init__(self, scope, type, is_shared):
        self.scope, self.random, self.type, self.is_shared = scope, scope.random, type, is_shared
        self.own = variable("t") if is_shared else variable("g")
        self.count = scope.threads if is_shared else scope.total
        self.stride = self.random.choice([1, 1, 1, 2, 3])
        self.rows = []

    def late_thread(self):
        return self.random.randrange(self.scope.total * 2 // 3, self.scope.total)

    def index(self, turn):
        """Threads that share a `turn` keep apart. Most of the time."""
        random, luck = self.random, self.random.random()
        t, n = variable("t"), self.scope.threads
        near = {
            "lanes": apply(
                f"({{0}} ^ 1) < {n} ? {{0}} ^ 1 : {{0}}", lambda t: np.where(t ^ 1 < n, t ^ 1, t), t
            ),
            "warps": apply(f"{n - 1} - {{}}", lambda t: n - 1 - t, t),
        }.get(turn, t)
        index = apply(
            "{} - t + ({})", np.add, Value(self.own.text, lambda s: self.own.of(s) - s["t"]), near
        )
        if luck < 0.06:
            return self.scope.index(random.choice([BLOCK, THREAD, ANY]), 0, self.count - 1)
        if luck < 0.2:
            thread, away = self.late_thread(), random.choice([1, 2, 16, 32, 33, n, 5 * n])
            away %= self.count
            index = apply(
                f"{{0}} == {thread} ? ({{1}} + {away}) % {self.count} : {{1}}",
                lambda g, i: np.where(g == thread, (i + away) % self.count, i),
                *(variable("g"), index),
            )
        elif luck < 0.26:
            block, away = self.late_thread() // n, random.choice([1, 16, 32])
            index = apply(
                f"{{}} + ({{}} == {block}) * {away}",
                lambda i, b: i + (b == block) * away,
                index,
                variable("b"),
            )
        return apply(f"({{}}) * {self.stride}", lambda i: i * self.stride, index)

    def access(self, turn):
        kind = self.random.choice([LOAD, LOAD, STORE, STORE, ATOMIC][: 4 + (self.type == "u32")])
        index, is_flag = self.index(turn), self.random.random() < 0.1
        # Stores of one value are no race. A flag is the one value that no thread has for its own.
        own = (
            constant(0) if is_flag else apply("1 + {} % 251", lambda g: 1 + g % 251, variable("g"))
        )
        text = {
            LOAD: f"sum = sum * 5 + data[{index.text}];",
            STORE: f"data[{index.text}] = {own.text};",
            ATOMIC: f"atomicAdd(&data[{index.text}], 1U);",
        }[kind]

        def note(s, active):
            columns = (
                index.of(s),
                s["g"],
                s["b"],
                s["warp"],
                s["phase"],
                s["step"],
                s.full(kind),
                own.of(s),
            )
            self.rows.append(np.stack([column.astype("i8") for column in columns])[:, active])

        # Without this, a compiler may drop a store that the same thread overwrites.
        made = sequence(effect(text, note), effect('asm volatile("" ::: "memory");'))
        if self.random.random() < 0.4:
            return choice(self.scope.condition(self.random.choice([BLOCK, THREAD, ANY])), made)
        return made

    def barrier(self, text, *clocks):
        def tick(s, active):
            for clock in clocks:
                s[clock] = s[clock] + 1

        return effect(text, tick)

    def code(self):
        random, parts, turn = self.random, [], "own"
        for _ in range(random.randint(2, 3)):
            parts += [self.access(turn) for _ in range(random.randint(1, 2))]
            turn, luck = random.choice(["own", "lanes", "warps"]), random.random()
            if luck < 0.75:
                parts.append(self.barrier("__syncthreads();", "phase", "step"))
            elif luck < 0.9:
                parts.append(self.barrier("__syncwarp(m0);", "step"))
        if random.random() < 0.6:
            return sequence(*parts)
        i = variable("i")
        test = apply("{} < 2 + (p.small < 0)", lambda i: i < 2, i)
        step = assign("i", apply("{} + 1", lambda i: i + 1, i))
        return loop(
            "#pragma unroll 1\n", assign("i", constant(0), "i32"), test, step, sequence(*parts)
        )

    def table(self):
        """The columns of all accesses, sorted by their element and then by time."""
        table = np.concatenate([np.zeros((8, 0), "i8"), *self.rows], axis=1)
        element = table[0] + (table[2] * MOST_SHARED if self.is_shared else 0)
        order = np.argsort(element, kind="stable")
        return element[order], *table[:, order]


def has_race(table):
    """Unordered are those in different blocks, or warps in one phase, or lanes in one step."""
    element, _, thread, block, warp, phase, step, kind, value = table
    # Accesses of one sort do not conflict with each other, and all others do.
    sort = np.where(kind == STORE, ATOMIC + 1 + value, kind)
    levels = [(block,), (block, phase, warp), (block, warp, step, thread)]
    for *together, apart in levels:
        group = element
        for column in together:
            group = group * (column.max() + 1) + column
        order = np.argsort(group, kind="stable")
        starts = np.flatnonzero(np.diff(group[order], prepend=-1))
        # With two sorts and two parties, some pair differs in both.
        varies = [
            np.minimum.reduceat(column[order], starts) != np.maximum.reduceat(column[order], starts)
            for column in (sort, apart)
        ]
        if (varies[0] & varies[1]).any():
            return True
    return False


def make_hazard(seed, number):
    """Returns its source, its launch, and the kind of its error or None."""
    random, name = Random(f"hazard {seed}.{number}"), f"kernel_{number}"
    grid, block = random_shape(random)
    scope = launch_scope(random, grid, block)
    type, is_shared = random.choice(["u8", "u16", "u32", "u32", "u64"]), random.random() < 0.5
    accesses = Accesses(scope, type, is_shared)
    code = accesses.code()
    s = State(grid, block)
    s.update({"phase": s.full(0), "step": s.full(0), "p.small": s.full(3), "p.p0": s.full(0, "u8")})
    s.update({f"p.p{k + 1}": s.full(0, t) for k, t in enumerate(["i16", "i32", "u32", "i64"])})
    with np.errstate(all="ignore"):
        code.run(s, np.ones(s.total, bool))
    table = accesses.table()
    element, index, _, blocks, _, _, _, kinds, _ = table
    size, hole, luck = int(index.max(initial=1)) + 1, (-1, -1), random.random()
    finding = "race" if len(element) and has_race(table) else None
    if len(element) and not finding and luck < 0.15:
        size, finding = size - 1, "out-of-bounds" if index.max() == size - 1 else None
    elif len(element) and not finding and luck < 0.5:
        late = np.flatnonzero(blocks >= blocks.max() * 2 // 3)
        first = np.searchsorted(element, element[late[random.randrange(len(late))]])
        hole = int(blocks[first]), int(index[first])
        finding = None if kinds[first] == STORE else "uninitialized-read"

    if is_shared:
        start = f"__shared__ {type} data[{size}];\n"
        start += f"fill_but_one(data, {size}, b == {hole[0]} ? {hole[1]} : -1, t, n);"
    else:
        start = f"{type} *data = ({type} *)cells;"
    whole = sequence(
        effect(f"{scope.place}\n{start}\nu64 sum = g;"), code, effect("results[g] = sum * 3;")
    )
    sizes = f"sizeof({type}), {size}, {-1 if is_shared else hole[1]}"
    launch = f"  launch_on_array({name}, dim3{grid}, dim3{block}, {sizes});\n"
    return f"__global__ void {name}(PARAMETERS) {braced(whole)}\n\n", launch, finding
