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

_LARGEST_RECORD = 1 << 30
_DECOMPRESSORS: dict[bytes, Callable[[], Any]] = {
    b"bz2": bz2.BZ2Decompressor,
    b"lz4": lz4.frame.LZ4FrameDecompressor,
    b"zstd": zstd.ZstdDecompressor,
}
_MCAP_SCHEMA, _MCAP_CHANNEL, _MCAP_MESSAGE, _MCAP_CHUNK, _MCAP_DATA_END = 3, 4, 5, 6, 15
_ROS1_MESSAGE, _ROS1_CHUNK, _ROS1_CONNECTION = b"\2", b"\5", b"\7"


class Stored(NamedTuple):
    """A message as a bag holds it."""

    topic: str
    message_type: str
    time_ns: int
    data: bytes


def scan_mcap(path: Path) -> Iterator[Stored]:
    """See https://mcap.dev/spec."""
    schemas: dict[int, str] = {}
    channels: dict[int, tuple[str, str]] = {}

    def records(stream: IO[bytes]) -> Iterator[Stored]:
        while (opcode := stream.read(1)) and opcode[0] != _MCAP_DATA_END:
            size = _integer(stream, "<Q")
            body = BytesIO(_chunk(stream, size) if opcode[0] == _MCAP_CHUNK else _exactly(stream, size))
            if opcode[0] == _MCAP_SCHEMA:
                number = _integer(body, "<H")
                schemas[number] = _sized(body).decode()
            elif opcode[0] == _MCAP_CHANNEL:
                number, schema = _integer(body, "<H"), _integer(body, "<H")
                channels[number] = _sized(body).decode(), schemas.get(schema, "")
            elif opcode[0] == _MCAP_MESSAGE:
                number, _, time_ns, _ = struct.unpack("<HIQQ", body.read(22))
                yield Stored(*channels[number], time_ns, body.read())
            elif opcode[0] == _MCAP_CHUNK:
                body.seek(28)  # past two times, a size and a checksum
                compression, size = _sized(body), _integer(body, "<Q")
                yield from records(_unpacked(_chunk(body, size), compression))

    with path.open("rb") as file:
        if file.read(8) != b"\x89MCAP0\r\n":
            raise ValueError("it is not an MCAP file")
        yield from records(file)


def scan_ros1(path: Path) -> Iterator[Stored]:
    """See http://wiki.ros.org/Bags/Format/2.0."""
    connections: dict[bytes, tuple[str, str]] = {}

    def records(stream: IO[bytes]) -> Iterator[Stored]:
        while head := stream.read(4):
            header = _ros1_fields(_exactly(stream, struct.unpack("<I", head)[0]))
            if header[b"op"] == _ROS1_CHUNK:
                # A chunk that was still being written says that it is empty, and its records follow.
                yield from records(_unpacked(_chunk(stream, _integer(stream, "<I")), header[b"compression"]))
                continue
            data = _sized(stream)
            if header[b"op"] == _ROS1_CONNECTION:
                message_type = _ros1_fields(data)[b"type"].decode().replace("/", "/msg/")
                connections[header[b"conn"]] = header[b"topic"].decode(), message_type
            elif header[b"op"] == _ROS1_MESSAGE:
                whole, nanoseconds = struct.unpack("<II", header[b"time"])
                yield Stored(*connections[header[b"conn"]], whole * 10**9 + nanoseconds, data)

    with path.open("rb") as file:
        if file.readline(20) != b"#ROSBAG V2.0\n":
            raise ValueError("it is not a ROS 1 bag of version 2.0")
        yield from records(file)


def scan_sqlite(path: Path) -> Iterator[Stored]:
    """One row at a time, since Python's cursor reads ahead and would lose the last good row to the first bad one."""
    with closing(sqlite3.connect(f"{path.resolve().as_uri()}?mode=ro", uri=True)) as database:
        # Without this, SQLite refuses a file that is shorter than its header says.
        database.execute("PRAGMA writable_schema=ON")
        topics = {row[0]: row[1:] for row in database.execute("SELECT id, name, type FROM topics")}
        query = "SELECT id, topic_id, timestamp, data FROM messages WHERE id > ? ORDER BY id LIMIT 1"
        last = -1
        while row := database.execute(query, (last,)).fetchone():
            last, topic, time_ns, data = row
            name, message_type = topics[topic]
            yield Stored(name, message_type, time_ns, data)


SCANNERS = {".mcap": scan_mcap, ".db3": scan_sqlite, ".bag": scan_ros1, ".active": scan_ros1}
"""By suffix. Each yields what is whole, and raises whatever the damage causes."""


def _chunk(stream: IO[bytes], size: int) -> bytes:
    """As much of it as there is: the messages before a cut are whole."""
    return stream.read(min(size, _LARGEST_RECORD))


def _unpacked(data: bytes, compression: bytes) -> IO[bytes]:
    if compression not in (b"", b"none"):
        data = _DECOMPRESSORS[compression]().decompress(data, _LARGEST_RECORD)
    return BytesIO(data)


def _exactly(stream: IO[bytes], size: int) -> bytes:
    data = _chunk(stream, size)
    if len(data) < size:
        raise EOFError("it ends in the middle of a record")
    return data


def _integer(stream: IO[bytes], layout: str) -> int:
    return int(struct.unpack(layout, _exactly(stream, struct.calcsize(layout)))[0])


def _sized(stream: IO[bytes]) -> bytes:
    return _exactly(stream, _integer(stream, "<I"))


def _ros1_fields(data: bytes) -> dict[bytes, bytes]:
    stream, fields = BytesIO(data), {}
    while stream.tell() < len(data):
        name, _, value = _sized(stream).partition(b"=")
        fields[name] = value
    return fields
