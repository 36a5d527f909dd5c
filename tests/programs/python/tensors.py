"""A product, and a sum on two cards that is replayed as a graph."""

from tinygrad import Tensor, TinyJit

rows = [[float(8 * y + x) for x in range(8)] for y in range(8)]
square = (Tensor(rows) @ Tensor(rows)).tolist()
assert square == [[sum(r[k] * rows[k][x] for k in range(8)) for x in range(8)] for r in rows]


@TinyJit
def total(x):
    return (x + 1).contiguous().to("CUDA:1").sum().realize()


print([total(Tensor([float(i)] * 4).realize()).item() for i in range(4)])
