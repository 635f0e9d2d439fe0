"""Reads a bag's file from its start until it breaks off, for recordings that lack their index."""

import bz2
import sqlite3
import struct
import sys
from collections.abc import Callable, Iterator
from contextlib import closing
from io import BytesIO
from pathlib import Path
from typing import IO, Any, NamedTuple

import lz4.frame

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

__all__ = ["SCANNERS", "Stored", "zstd"]

_LARGEST_RECORD_BYTES = 1 << 30
"""Limits what a damaged length can make us read or decompress."""
_DECOMPRESSORS: dict[bytes, Callable[[], Any]] = {
    b"bz2": bz2.BZ2Decompressor,
    b"lz4": lz4.frame.LZ4FrameDecompressor,
    b"zstd": zstd.ZstdDecompressor,
}

_UINT16 = struct.Struct("<H")
_UINT32 = struct.Struct("<I")
_UINT64 = struct.Struct("<Q")

_MCAP_MAGIC = b"\x89MCAP0\r\n"
# The opcodes of MCAP's records.
_MCAP_SCHEMA = b"\x03"
_MCAP_CHANNEL = b"\x04"
_MCAP_MESSAGE = b"\x05"
_MCAP_CHUNK = b"\x06"
_MCAP_DATA_END = b"\x0f"
_MCAP_MESSAGE_HEADER = struct.Struct("<HIQQ")  # channel, sequence number, log time, publish time
_MCAP_CHUNK_HEADER_BYTES = 28  # two times, a size and a checksum

_ROS1_MAGIC = b"#ROSBAG V2.0\n"
# The opcodes of a ROS 1 bag's records.
_ROS1_MESSAGE = b"\x02"
_ROS1_CHUNK = b"\x05"
_ROS1_CONNECTION = b"\x07"


class Stored(NamedTuple):
    """A message as a bag holds it."""

    topic: str
    message_type: str
    time_ns: int
    data: bytes


def scan_mcap(path: Path) -> Iterator[Stored]:
    """Yields the messages of an MCAP file. The format is at https://mcap.dev/spec."""
    schemas: dict[int, str] = {}
    channels: dict[int, tuple[str, str]] = {}

    def records(stream: IO[bytes]) -> Iterator[Stored]:
        while opcode := stream.read(1):
            if opcode == _MCAP_DATA_END:
                return
            size = _read_integer(stream, _UINT64)
            if opcode == _MCAP_CHUNK:
                yield from records(_mcap_chunk_records(_read_up_to(stream, size)))
                continue
            body = BytesIO(_read_exactly(stream, size))
            if opcode == _MCAP_SCHEMA:
                schema_id = _read_integer(body, _UINT16)
                schemas[schema_id] = _read_with_length(body).decode()
            elif opcode == _MCAP_CHANNEL:
                channel_id = _read_integer(body, _UINT16)
                schema_id = _read_integer(body, _UINT16)
                topic = _read_with_length(body).decode()
                channels[channel_id] = (topic, schemas.get(schema_id, ""))
            elif opcode == _MCAP_MESSAGE:
                channel_id, _, time_ns, _ = _MCAP_MESSAGE_HEADER.unpack(body.read(_MCAP_MESSAGE_HEADER.size))
                topic, message_type = channels[channel_id]
                yield Stored(topic, message_type, time_ns, body.read())

    with path.open("rb") as file:
        if file.read(len(_MCAP_MAGIC)) != _MCAP_MAGIC:
            raise ValueError("it is not an MCAP file")
        yield from records(file)


def scan_ros1(path: Path) -> Iterator[Stored]:
    """Yields the messages of a ROS 1 bag. The format is at http://wiki.ros.org/Bags/Format/2.0."""
    connections: dict[bytes, tuple[str, str]] = {}

    def records(stream: IO[bytes]) -> Iterator[Stored]:
        while length_bytes := stream.read(_UINT32.size):
            (header_size,) = _UINT32.unpack(length_bytes)
            header = _ros1_fields(_read_exactly(stream, header_size))
            opcode = header[b"op"]
            if opcode == _ROS1_CHUNK:
                # A chunk that was still being written says that it is empty, and its records follow.
                size = _read_integer(stream, _UINT32)
                yield from records(_decompressed(_read_up_to(stream, size), header[b"compression"]))
                continue
            data = _read_with_length(stream)
            if opcode == _ROS1_CONNECTION:
                message_type = _ros1_fields(data)[b"type"].decode().replace("/", "/msg/")
                connections[header[b"conn"]] = (header[b"topic"].decode(), message_type)
            elif opcode == _ROS1_MESSAGE:
                seconds, nanoseconds = struct.unpack("<II", header[b"time"])
                topic, message_type = connections[header[b"conn"]]
                yield Stored(topic, message_type, seconds * 10**9 + nanoseconds, data)

    with path.open("rb") as file:
        if file.read(len(_ROS1_MAGIC)) != _ROS1_MAGIC:
            raise ValueError("it is not a ROS 1 bag of version 2.0")
        yield from records(file)


def scan_sqlite(path: Path) -> Iterator[Stored]:
    """Yields the messages of a ROS 2 SQLite file.

    It asks for one row at a time, since Python's cursor reads ahead and would lose the last good row to the first bad
    one.
    """
    with closing(sqlite3.connect(f"{path.resolve().as_uri()}?mode=ro", uri=True)) as database:
        # Without this, SQLite refuses a file that is shorter than its header says.
        database.execute("PRAGMA writable_schema=ON")
        topics = {}
        for topic_id, topic, message_type in database.execute("SELECT id, name, type FROM topics"):
            topics[topic_id] = (topic, message_type)
        query = "SELECT id, topic_id, timestamp, data FROM messages WHERE id > ? ORDER BY id LIMIT 1"
        last_id = -1
        while row := database.execute(query, (last_id,)).fetchone():
            last_id, topic_id, time_ns, data = row
            topic, message_type = topics[topic_id]
            yield Stored(topic, message_type, time_ns, data)


SCANNERS = {".mcap": scan_mcap, ".db3": scan_sqlite, ".bag": scan_ros1, ".active": scan_ros1}
"""The scanner for each file suffix. Each yields what is whole, and raises whatever the damage causes."""


def _mcap_chunk_records(chunk: bytes) -> IO[bytes]:
    """Opens the records inside an MCAP chunk. The chunk may be cut off: the messages before the cut are whole."""
    body = BytesIO(chunk)
    body.seek(_MCAP_CHUNK_HEADER_BYTES)
    compression = _read_with_length(body)
    size = _read_integer(body, _UINT64)
    return _decompressed(_read_up_to(body, size), compression)


def _decompressed(data: bytes, compression: bytes) -> IO[bytes]:
    if compression not in (b"", b"none"):
        decompressor = _DECOMPRESSORS[compression]()
        data = decompressor.decompress(data, _LARGEST_RECORD_BYTES)
    return BytesIO(data)


def _read_up_to(stream: IO[bytes], size: int) -> bytes:
    """Reads `size` bytes, or as many as are left."""
    return stream.read(min(size, _LARGEST_RECORD_BYTES))


def _read_exactly(stream: IO[bytes], size: int) -> bytes:
    data = _read_up_to(stream, size)
    if len(data) < size:
        raise EOFError("it ends in the middle of a record")
    return data


def _read_integer(stream: IO[bytes], layout: struct.Struct) -> int:
    (value,) = layout.unpack(_read_exactly(stream, layout.size))
    return int(value)


def _read_with_length(stream: IO[bytes]) -> bytes:
    """Reads a 32-bit length, and returns that many bytes after it."""
    return _read_exactly(stream, _read_integer(stream, _UINT32))


def _ros1_fields(data: bytes) -> dict[bytes, bytes]:
    """Parses the `name=value` fields of a ROS 1 header."""
    stream = BytesIO(data)
    fields = {}
    while stream.tell() < len(data):
        name, _, value = _read_with_length(stream).partition(b"=")
        fields[name] = value
    return fields
