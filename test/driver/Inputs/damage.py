"""Usage: damage.py HOW PROGRAM OUTPUT. Copies a program, with its SPIR-V image damaged."""

import shutil
import struct
import sys
from pathlib import Path

how, program, output = sys.argv[1:]
data = bytearray(Path(program).read_bytes())
start = data.index(b"OMPSPIRV")
header_bytes = 88

if how == "version":
    struct.pack_into("<I", data, start + 8, 99)
elif how == "manifest":
    data[start + header_bytes + 10] ^= 1
elif how == "modules":
    at = start
    while (at := data.find(struct.pack("<I", 0x07230203), at + 1)) != -1:
        data[at + 40] ^= 1
elif how == "length":
    (size,) = struct.unpack_from("<Q", data, start + 16)
    struct.pack_into("<Q", data, start + 16, size + 8)
else:
    sys.exit(f"unknown damage {how}")

shutil.copy(program, output)
Path(output).write_bytes(data)
