"""Wilson's RVL depth codec, as compressed_depth_image_transport writes it."""

from hand_tracker._util.arrays import Array
from hand_tracker._util.compiled import helper, kernel

_LONGEST_NUMBER_BITS = 30
"""A number that has not ended by this length shows that the stream is broken."""

# A number is a run of 4-bit nibbles, lowest bits first. Each holds three bits of it, and a flag that more follow.
_NIBBLES_PER_WORD = 8
_VALUE_BITS = 3
_VALUE_MASK = 0b0111
_CONTINUES = 0b1000


@kernel
def decode_rvl(words: Array, pixels: Array) -> bool:
    """Fills `pixels` (n,) uint16, which start at zero, from `words` (m,) uint32. False if the stream is broken.

    The stream repeats a count of zeros, a count of readings, and those readings as zigzag-coded differences.
    """
    nibble = 0
    filled = 0
    previous = 0
    while filled < len(pixels):
        zeros, nibble = _read_number(words, nibble)
        readings, nibble = _read_number(words, nibble)
        if zeros < 0 or readings < 0 or filled + zeros + readings > len(pixels):
            return False
        filled += zeros
        for _ in range(readings):
            zigzag, nibble = _read_number(words, nibble)
            if zigzag < 0:
                return False
            difference = (zigzag >> 1) ^ -(zigzag & 1)  # Without a branch: 0, 1, 2, 3 stand for 0, -1, 1, -2.
            previous = (previous + difference) & 0xFFFF
            pixels[filled] = previous
            filled += 1
    return True


@helper
def _read_number(words: Array, nibble: int) -> tuple[int, int]:
    """Returns the number that starts at this nibble, or -1 if it does not end, and the nibble after it."""
    value = 0
    shift = 0
    while nibble < _NIBBLES_PER_WORD * len(words) and shift < _LONGEST_NUMBER_BITS:
        word = int(words[nibble // _NIBBLES_PER_WORD])
        nibbles_below = _NIBBLES_PER_WORD - 1 - nibble % _NIBBLES_PER_WORD  # A word's first nibble is its highest.
        bits = word >> (4 * nibbles_below)
        value |= (bits & _VALUE_MASK) << shift
        shift += _VALUE_BITS
        nibble += 1
        if not bits & _CONTINUES:
            return value, nibble
    return -1, nibble
