"""What the judge and the relay say over a container's standard streams."""

import struct
from typing import IO, Any

import msgspec

SIZE = struct.Struct("<I")


def framed(message: Any) -> bytes:
    payload = msgspec.msgpack.encode(message)
    return SIZE.pack(len(payload)) + payload


def receive(stream: IO[bytes], most: float = float("inf")) -> Any:
    """Raises EOFError once the other side has gone."""
    header = stream.read(SIZE.size)
    if len(header) == SIZE.size and (size := SIZE.unpack(header)[0]) <= most:
        payload = stream.read(size)
        if len(payload) == size:
            return msgspec.msgpack.decode(payload)
    raise EOFError
