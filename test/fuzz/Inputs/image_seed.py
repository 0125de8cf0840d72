"""Usage: image_seed.py PROGRAM SEED. Writes a program's image in the form that fuzz-image seals."""

import struct
import sys
from pathlib import Path

program, seed = sys.argv[1:]
data = Path(program).read_bytes()
image = data[data.index(b"OMPSPIRV") :]
manifest_bytes, image_bytes = struct.unpack_from("<IQ", image, 12)
body = image[88:image_bytes]
Path(seed).write_bytes(body[:manifest_bytes] + b"\n" + body[manifest_bytes:])
