"""Puts random statements together as functions, kernels and a program."""

from copy import copy
from math import prod
from random import Random

import numpy as np

from .expressions import (
    ANY,
    BLOCK,
    LAUNCH,
    LOOKS_UNIFORM,
    SCALARS,
    THREAD,
    WARP,
    Scope,
    random_number,
    random_type,
)
from .model import (
    CELLS,
    COUNTERS,
    DEVICE,
    INPUT,
    TYPES,
    Array,
    State,
    Value,
    apply,
    assign,
    braced,
    cast,
    choice,
    constant,
    digest,
    effect,
    loop,
    sequence,
    variable,
)
from .statements import BARRIER, aim, report, statements, stir

BLOCKS = [(32, 1, 1), (64, 1, 1), (128, 1, 1), (256, 1, 1), (16, 16, 1), (16, 4, 2), (32, 5, 1)]
BLOCKS += [(512, 1, 1), (7, 1, 1), (33, 1, 1), (100, 1, 1), (17, 9, 1), (5, 6, 7), (48, 3, 1)]
BLOCKS += [(96, 1, 1), (1000, 1, 1), (1024, 1, 1)]
WARPS = 520  # The first 256 of a launch run singly.


def random_shape(random):
    block = random.choice(BLOCKS)
    rows = random.choice([(1, 1), (1, 1), (1, 1), (3, 1), (2, 2)])
    return (WARPS // ((prod(block) + 31) // 32) // prod(rows) + 1, *rows), block


def launch_scope(random, grid, block):
    n, blocks = prod(block), prod(grid)
    terms = [
        (LAUNCH, variable("n", n, n)),
        (LAUNCH, variable("width", block[0], block[0])),
        (LAUNCH, variable("p.small", 1, 8)),
        *(
            (BLOCK, variable(name, 0, size - 1))
            for name, size in zip(("bx", "by"), grid, strict=False)
        ),
        (BLOCK, variable("b", 0, blocks - 1)),
        (WARP, variable("warp", 0, (n - 1) // DEVICE.lanes)),
        *(
            (THREAD, variable(f"t{axis}", 0, size - 1))
            for axis, size in zip("xyz", block, strict=True)
        ),
        (THREAD, variable("lane", 0, DEVICE.lanes - 1)),
        (THREAD, variable("t", 0, n - 1)),
        (ANY, variable("g", 0, n * blocks - 1)),
    ]
    scalars = tuple((LAUNCH, type, name) for name, type in SCALARS.items())
    place = f"PLACE({int(n * blocks == block[0] * grid[0])})"
    return Scope(random, n, n * blocks, place, scalars, tuple(terms))


def declare_variables(scope, kinds):
    made = [effect(f"{scope.place}\ni32 votes;\nu32 moved_u32;\nu64 moved_u64, returned;")]
    made += [assign(name, aim(scope), "const u32 *") for name in ("cursor", "other_cursor")]
    for number, kind in enumerate(kinds):
        type, name = random_type(scope.random), f"v{number}"
        made.append(assign(name, scope.value(type, kind, 1), type))
        scope = scope.but(variables=(*scope.variables, (kind, type, name)))
    return scope, sequence(*made)


def declare_array(scope, array, declaration, first, stride):
    """With a loop that fills it."""
    k = variable("k", 0, array.size - 1)
    fill = loop(
        "#pragma unroll 1\n",
        assign("k", first, "i32"),
        apply(f"{{}} < {array.size}", lambda x: x < array.size, k),
        assign("k", apply("{} + {}", np.add, k, stride)),
        array.store(k, stir(array.type, cast(array.type, k), scope.value(array.type, ANY, 0))),
    )

    def allocate(s, active):
        s[array.name] = np.zeros(array.start(s)[-1] + array.size, TYPES[array.type])

    return sequence(effect(declaration, allocate), fill)


def declare_local(scope, name, type):
    size = scope.random.randint(8, 12)
    array = Array(name, type, size, lambda s: s["g"] * size)
    made = declare_array(scope, array, f"{type} {name}[{size}];", constant(0), constant(1))
    return scope.but(arrays=(*scope.arrays, (ANY, array))), made


def declare_tile(scope, name):
    type, size = random_type(scope.random), 2 * scope.threads + 80
    array = Array(name, type, size, lambda s: s["b"] * size)
    text = f"__shared__ {type} {name}[{size}];"
    if name == "dynamic":
        text = f"extern __shared__ u64 room[];\n{type} *{name} = ({type} *)room;"
    made = sequence(declare_array(scope, array, text, variable("t"), variable("n")), BARRIER)
    return scope.but(arrays=(*scope.arrays, (BLOCK, array)), tiles=(*scope.tiles, array)), made


def make_function(scope, name):
    """Returns its source, and a maker of calls. It reads a table through a generic pointer."""
    table = Array("table", "u32", 8, lambda s: s["table_start"])
    x, depth = variable("x"), variable("depth", 0, 2)
    scope = scope.but(terms=(*scope.terms, (ANY, depth)), depth=2, trips=9)
    scope, start = declare_variables(scope, [LOOKS_UNIFORM, LOOKS_UNIFORM, ANY, ANY])
    scope, local = declare_local(scope, "local", random_type(scope.random))
    scope = scope.but(variables=(*scope.variables, (ANY, "u64", "x")))

    def invoke(pointer, memory, first, argument, levels):
        def run(s, active):
            frame = copy(s)  # its variables are its own, and memories are written in place
            frame.update(
                x=argument.of(s), depth=levels.of(s), table=s[memory], table_start=first(s)
            )
            code.run(frame, active)
            s["results"] = frame["results"]
            s.assign("returned", active, frame["x"])

        return effect(
            f"returned = {name}(ARGUMENTS, {pointer}, {argument.text}, {levels.text});", run
        )

    looked_up = table.load(scope.below(ANY, table.size))
    parts = [
        start,
        local,
        assign("x", stir("u64", x, cast("u64", looked_up))),
        statements(scope, 2),
    ]
    if scope.random.random() < 0.5:
        again = invoke("table", "table", table.start, x, apply("{} - 1", lambda d: d - 1, depth))
        mixed = assign("x", stir("u64", x, variable("returned")))
        parts.append(choice(apply("{} > 0", lambda d: d > 0, depth), sequence(again, mixed)))
    code = sequence(*parts, statements(scope, 1), report(scope))

    def call(caller):
        words = Array("((const u32 *)input)", "u32", 8, lambda s: len(INPUT))
        array = caller.random.choice([words, *(a for _, a in caller.arrays if a.type == "u32")])
        operands = caller.value("u64", caller.kind(), 1), caller.below(caller.kind(), 3)
        return invoke(array.name, array.name, array.start, *operands)

    head = f"__device__ __noinline__ u64 {name}(PARAMETERS, const u32 *table, u64 x, i32 depth)"
    return f"{head} {braced(sequence(code, effect('return x;')))}\n\n", call


def own_cells(scope, name, type):
    """Each thread's are next to each other, or a grid apart."""
    array = Array(name, type, 0, lambda s: 0)
    if scope.random.random() < 0.3:
        places = [
            Value(f"g * {CELLS} + {k}", lambda s, k=k: s["g"] * CELLS + k) for k in range(CELLS)
        ]
    else:
        places = [
            Value(f"g + total * {k}", lambda s, k=k: s["g"] + s["total"] * k) for k in range(CELLS)
        ]
    return tuple((array, place) for place in places)


def make_kernel(seed, number):
    """Returns its source, its launch, and what this must print after the name."""
    random, name = Random(f"{seed}.{number}"), f"kernel_{number}"
    grid, block = random_shape(random)
    cell_type = random_type(random)
    cells = f"(({cell_type} *)cells)"
    scope = launch_scope(random, grid, block)
    scope = scope.but(cells=own_cells(scope, cells, cell_type))

    source = ""
    if random.random() < 0.35:
        source, call = make_function(scope, f"function_{number}")
        scope = scope.but(functions=(call,))
    scope, start = declare_variables(
        scope, [BLOCK, BLOCK, LOOKS_UNIFORM, LOOKS_UNIFORM, ANY, ANY, ANY]
    )
    parts = [start]
    for tile in random.sample(["tile", "other_tile", "dynamic"], random.randint(0, 2)):
        scope, made = declare_tile(scope, tile)
        parts.append(made)
    if random.random() < 0.4:
        scope, made = declare_local(scope, "local", random.choice(["u32", random_type(random)]))
        parts.append(made)
    # Threads that return would make the masks stale.
    mask, jumps = random.choice(
        [("m0", ()), ("m0", (("return", BLOCK),)), ("", (("return", ANY),))]
    )
    code = sequence(
        *parts, statements(scope.but(in_step=True, mask=mask, jumps=jumps), 6), report(scope)
    )
    source += f"__global__ void {name}(PARAMETERS) {braced(code)}\n\n"

    scalars = {key: constant(random_number(random), type) for key, type in SCALARS.items()}
    scalars["p.small"] = constant(random.randint(1, 8))
    values = ", ".join(value.text for value in scalars.values())
    room = 8 * (2 * scope.threads + 80)
    launch = f'  launch("{name}", {name}, dim3{grid}, dim3{block}, {room}, {{{values}}});\n'

    s = State(grid, block)
    s.update({key: value.of(s) for key, value in scalars.items()})
    s[cells] = np.zeros(s.total * CELLS, np.uint64).view(TYPES[cell_type])
    s["counters"] = np.zeros(COUNTERS, np.uint32)
    with np.errstate(all="ignore"):
        code.run(s, np.ones(s.total, bool))
    hashes = " ".join(digest(s[memory]) for memory in ("results", cells, "counters"))
    return source, launch, f"cudaSuccess {hashes}"


def make_program(make, seed, numbers):
    """Returns the source, which needs -I tests/programs/random, and what each kernel must give."""
    sources, launches, outcomes = zip(*(make(seed, number) for number in numbers), strict=True)
    source = f'#include "support.h"\n\n{"".join(sources)}int main() {{\n{"".join(launches)}}}\n'
    return source, {f"kernel_{n}": outcome for n, outcome in zip(numbers, outcomes, strict=True)}
