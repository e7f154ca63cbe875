"""Finding a system font that has Chinese."""

import hashlib
import os
import struct
import subprocess
import sys
from pathlib import Path

from engine.phrase import Problem
from ipc.paths import folder, write_whole

_KNOWN = {
    "win32": {
        False: (
            "${WINDIR}/Fonts/msyh.ttc",
            "${WINDIR}/Fonts/simhei.ttf",
            "${WINDIR}/Fonts/simsun.ttc",
            "${WINDIR}/Fonts/segoeui.ttf",
        ),
        True: ("${WINDIR}/Fonts/msyhbd.ttc",),
    },
    "darwin": {
        False: (
            "/System/Library/Fonts/Hiragino Sans GB.ttc",
            "/System/Library/Fonts/STHeiti Light.ttc",
            "/System/Library/Fonts/Supplemental/Arial Unicode.ttf",
        ),
        True: ("/System/Library/Fonts/STHeiti Medium.ttc",),
    },
}


def system_font(*, bold: bool = False) -> Path | None:
    """The best that the system has. With no CJK font, that is one without Chinese."""
    if sys.platform in _KNOWN:
        paths = (Path(os.path.expandvars(name)) for name in _KNOWN[sys.platform][bold])
        return next((path for path in paths if path.is_file()), None)
    pattern = f"sans-serif:lang=zh-cn:charset=41 4e2d:weight={'bold' if bold else 'regular'}"
    try:
        found = subprocess.run(["fc-match", "-f", "%{index} %{file}", pattern], capture_output=True, timeout=5)
    except (OSError, subprocess.SubprocessError):
        return None
    face, _, name = os.fsdecode(found.stdout).partition(" ")
    if Path(name).suffix.lower() not in (".ttf", ".otf", ".ttc"):
        return None
    return _with_face_first(Path(name), int(face) & 0xFFFF)


def has_chinese() -> bool:
    if sys.platform in _KNOWN:
        return (font := system_font()) is not None and font.name != "segoeui.ttf"
    try:
        return bool(subprocess.run(["fc-list", ":lang=zh-cn"], capture_output=True, timeout=5).stdout)
    except (OSError, subprocess.SubprocessError):
        return False


def _with_face_first(collection: Path, face: int) -> Path:
    """Dear PyGui loads a collection's first face, which in Noto Sans CJK draws Chinese the Japanese way."""
    if face == 0:
        return collection
    try:
        key = hashlib.sha256(f"{collection}{collection.stat().st_size}{face}".encode()).hexdigest()[:12]
        copy = folder("fonts") / f"{key}.ttc"
        if not copy.exists():
            data = bytearray(collection.read_bytes())
            first_offset = 12
            struct.pack_into(">I", data, first_offset, *struct.unpack_from(">I", data, first_offset + 4 * face))
            write_whole(copy, bytes(data))
    except (OSError, Problem, struct.error):
        return collection
    return copy
