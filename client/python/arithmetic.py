"""The adaptive arithmetic decoder that a frame is read with."""

from collections import defaultdict
from dataclasses import dataclass, field

WORD = 0xFFFFFFFF


@dataclass
class BitModel:
    p: int = 32768
    seen: int = 0


@dataclass
class NumberModel:
    nonzero: BitModel = field(default_factory=BitModel)
    negative: BitModel = field(default_factory=BitModel)
    wider: list[BitModel] = field(default_factory=lambda: [BitModel() for _ in range(8)])
    last: int = 0


Models = defaultdict[tuple[int, int], NumberModel]


class Decoder:
    def __init__(self, frame: bytes) -> None:
        self.data, self.used = frame + bytes(4), 0
        self.low, self.high, self.word = 0, WORD, int.from_bytes(self.data[:4], "big")

    def raw(self, p: int) -> bool:
        split = self.low + (self.high - self.low) * p // 65536
        bit = self.word <= split
        self.low, self.high = (self.low, split) if bit else (split + 1, self.high)
        while self.low >> 24 == self.high >> 24:
            self.low, self.high = self.low << 8 & WORD, (self.high << 8 | 0xFF) & WORD
            self.word = (self.word << 8 | self.data[self.used + 4]) & WORD
            self.used += 1
        return bit

    def digits(self, count: int) -> int:
        return sum(self.raw(32768) << place for place in reversed(range(count)))

    def bit(self, model: BitModel) -> bool:
        bit, shift = self.raw(model.p), (model.seen + 2).bit_length() - 1
        model.p += (65536 - model.p) >> shift if bit else -(model.p >> shift)
        model.seen = min(model.seen + 1, 62)
        return bit

    def number(self, model: NumberModel) -> int:
        if not self.bit(model.nonzero):
            return 0
        is_negative, width = self.bit(model.negative), 0
        while width < 63 and self.bit(model.wider[min(width, 7)]):
            width += 1
        return (-1 if is_negative else 1) * (1 << width | self.digits(width))


@dataclass
class Fields:
    """A field's next number, its next flag, and its last value changed by its next number."""

    decoder: Decoder
    models: Models

    def number(self, field: int, context: int = 0) -> int:
        return self.decoder.number(self.models[field, context])

    def flag(self, field: int, context: int = 0) -> bool:
        return self.decoder.bit(self.models[field, context].nonzero)

    def repeated(self, field: int, context: int = 0) -> int:
        model = self.models[field, context]
        model.last += self.decoder.number(model)
        return model.last
