"""Wilson's RVL depth codec, as compressed_depth_image_transport writes it."""

from hand_tracker._util.arrays import Array
from hand_tracker._util.compiled import helper, kernel

_LONGEST_NUMBER = 30  # bits


@kernel
def decode_rvl(words: Array, pixels: Array) -> bool:
    """Fills `pixels` (n,) uint16, which start at zero, from `words` (m,) uint32. False if the stream is broken.

    The stream repeats a count of zeros, a count of readings, and those readings as zigzag-coded differences.
    """
    nibble = filled = previous = 0
    while filled < len(pixels):
        zeros, nibble = _number(words, nibble)
        readings, nibble = _number(words, nibble)
        if zeros < 0 or readings < 0 or filled + zeros + readings > len(pixels):
            return False
        filled += zeros
        for _ in range(readings):
            zigzag, nibble = _number(words, nibble)
            if zigzag < 0:
                return False
            previous = (previous + ((zigzag >> 1) ^ -(zigzag & 1))) & 0xFFFF
            pixels[filled] = previous
            filled += 1
    return True


@helper
def _number(words: Array, nibble: int) -> tuple[int, int]:
    """The number that starts at this nibble, or -1 if it does not end; and the nibble after it."""
    value = shift = 0
    while nibble < 8 * len(words) and shift < _LONGEST_NUMBER:
        bits = (int(words[nibble >> 3]) >> (28 - 4 * (nibble & 7))) & 15
        value, shift, nibble = value | (bits & 7) << shift, shift + 3, nibble + 1
        if bits < 8:
            return value, nibble
    return -1, nibble
