"""A land's walls and water, as they travel."""

from collections import defaultdict

from arithmetic import Decoder, Fields, NumberModel
from wire import Record


def unpack(packed: Record) -> Record:
    f = Fields(Decoder(bytes(packed["bytes"])), defaultdict(NumberModel))
    loose = iter(packed["loose"])

    def read_rect() -> Record:
        grid = f.repeated(1)
        if grid == 0:
            return dict(next(loose))
        x, y = f.repeated(2, 0), f.repeated(2, 1)
        right, top = x + 1 + f.number(3, 0), y + 1 + f.number(3, 1)
        return {"min": {"x": x / grid, "y": y / grid}, "max": {"x": right / grid, "y": top / grid}}

    return {name: [read_rect() for _ in range(f.number(0))] for name in ("walls", "water")}
