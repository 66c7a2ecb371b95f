"""Small picture files of many kinds, each with the pixels that it must open as. As a script, writes them to a folder."""

import io
import random
import struct
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from PIL import Image, ImageOps


class Case(NamedTuple):
    name: str
    data: bytes
    expected: Image.Image
    tolerance: float = 0  # mean absolute difference


def scene(mode: str = "RGB", size: tuple[int, int] = (37, 22)) -> Image.Image:
    """Smooth enough for lossy formats, and different under every turn and flip."""
    width, height = size
    pixels = [(255 * x // width, 255 * y // height, 200 - 3 * (x + y), 255 - 6 * x) for y in range(height) for x in range(width)]
    picture = Image.frombytes("RGBA", size, bytes(max(0, value) for pixel in pixels for value in pixel))
    return picture if mode == "RGBA" else picture.convert("RGB").convert(mode)


def encoded(picture: Image.Image, kind: str, **options: Any) -> bytes:
    stream = io.BytesIO()
    picture.save(stream, kind, **options)
    return stream.getvalue()


def orientations() -> Iterator[Case]:
    for value in range(1, 9):
        exif = Image.Exif()
        exif[0x0112] = value
        upright = ImageOps.exif_transpose(Image.open(io.BytesIO(encoded(scene(), "PNG", exif=exif.tobytes()))))
        yield Case(f"exif{value}.png", encoded(scene(), "PNG", exif=exif.tobytes()), upright)
        yield Case(f"exif{value}.jpg", encoded(scene(), "JPEG", exif=exif.tobytes(), quality=95), upright, 2)
        yield Case(f"exif{value}.webp", encoded(scene(), "WEBP", exif=exif.tobytes(), lossless=True), upright)
        yield Case(f"exif{value}.tif", encoded(scene(), "TIFF", tiffinfo={0x0112: value}), upright)
        yield Case(f"exif{value}-cmyk.tif", encoded(scene("CMYK"), "TIFF", tiffinfo={0x0112: value}), upright)


def from_pillow() -> Iterator[Case]:
    for kind, modes in [("PNG", "1 L LA P RGB RGBA"), ("BMP", "1 L P RGB RGBA"), ("GIF", "L P"), ("TGA", "L P RGB RGBA"),
                        ("TIFF", "1 L LA P RGB RGBA"), ("PPM", "1 L RGB")]:
        for mode in modes.split():
            source = scene("RGBA").convert("LA") if mode == "LA" else scene(mode)
            yield Case(f"{mode}.{kind.lower()}", encoded(source, kind), source)
    yield Case("runs.tga", encoded(scene("RGBA"), "TGA", compression="tga_rle"), scene("RGBA"))
    yield Case("lzw.tif", encoded(scene("RGBA"), "TIFF", compression="tiff_lzw"), scene("RGBA"))
    yield Case("jpeg.tif", encoded(scene("YCbCr"), "TIFF", compression="jpeg", quality=95), scene(), 3)
    yield Case("float.tif", encoded(scene("L").convert("F").point(lambda v: v / 255), "TIFF"), scene("L"))
    indexed = scene("P").convert("PA")
    indexed.putalpha(scene("RGBA").getchannel("A"))
    with_alpha = scene("P").convert("RGB")
    with_alpha.putalpha(scene("RGBA").getchannel("A"))
    yield Case("palette-alpha.tif", encoded(indexed, "TIFF"), with_alpha)
    yield Case("padded.tif", encoded(Image.merge("RGBX", [*scene().split(), Image.new("L", (37, 22))]), "TIFF"), scene())
    yield Case("alpha.webp", encoded(scene("RGBA"), "WEBP", lossless=True), scene("RGBA"))
    yield Case("progressive.jpg", encoded(scene(), "JPEG", progressive=True, quality=95), scene(), 2)
    yield Case("cmyk.jpg", encoded(scene("CMYK"), "JPEG", quality=95), scene(), 2)
    for kind in ["GIF", "WEBP", "PNG", "TIFF"]:
        first = scene("P").convert("RGB" if kind != "GIF" else "P")
        yield Case(f"frames.{kind.lower()}", encoded(first, kind, save_all=True, append_images=[ImageOps.flip(first)], lossless=True), first)


def pnm() -> Iterator[Case]:
    chance = random.Random(1)
    for top in [1, 15, 255, 256, 1000, 65535]:
        for mode, text_kind in [("L", 2), ("RGB", 3)]:
            values = [chance.randint(0, top) for _ in range(15 * len(mode))]
            expected = Image.frombytes(mode, (5, 3), bytes((value * 255 + top // 2) // top for value in values))
            header = f"# one\n5\t# two\r3\r\n{top}\n"
            yield Case(f"text{top}{mode}.pnm", f"P{text_kind} {header}{' '.join(map(str, values))}\n".encode(), expected)
            pixels = b"".join(value.to_bytes(2 if top > 255 else 1, "big") for value in values)
            yield Case(f"binary{top}{mode}.pnm", f"P{text_kind + 3}\n{header}".encode() + pixels, expected)
    blanks = Image.frombytes("L", (2, 1), b"\n ")
    yield Case("pixels-like-blanks.pgm", b"P5 2 1 255\n\n ", blanks)
    yield Case("windows-header.pgm", b"P5\r\n2 1\r\n255\r\n\n ", blanks)
    yield Case("packed.pbm", b"P1 3 1 101", Image.frombytes("L", (3, 1), b"\0\xff\0"))
    yield Case("alpha.pam", b"P7\nWIDTH 37\nHEIGHT 22\nDEPTH 4\nMAXVAL 255\nTUPLTYPE RGB_ALPHA\nENDHDR\n" + scene("RGBA").tobytes(), scene("RGBA"))


def bmp(size: tuple[int, int], bits: int, coding: int, table: bytes, pixels: bytes) -> bytes:
    start = 54 + len(table)
    colours = len(table) // 4 if coding != 3 else 0
    return b"BM" + struct.pack("<IIIIiiHHIIiiII", start + len(pixels), 0, start, 40, *size, 1, bits, coding, len(pixels), 0, 0, colours, 0) + table + pixels


def bitmaps() -> Iterator[Case]:
    grays = b"".join(bytes([level] * 3 + [0]) for level in (10, 20, 30, 40))
    expected = Image.frombytes("L", (5, 2), bytes([10, 10, 40, 40, 40, 20, 20, 30, 40, 30]))
    yield Case("runs8.bmp", bmp((5, 2), 8, 1, grays, bytes([2, 1, 0, 3, 2, 3, 2, 0, 0, 0, 0, 2, 2, 0, 3, 3, 0, 1])), expected)
    yield Case("runs4.bmp", bmp((5, 2), 4, 2, grays, bytes([2, 0x11, 3, 0x23, 0, 0, 0, 5, 0x00, 0x33, 0x30, 0, 0, 1])), expected)
    two = Image.frombytes("RGB", (1, 2), bytes([255, 0, 0, 0, 255, 0]))
    yield Case("unused-palette.bmp", bmp((1, 2), 24, 0, grays, bytes([0, 255, 0, 0, 0, 0, 255, 0])), two)
    yield Case("top-down-565.bmp", bmp((1, -2), 16, 3, struct.pack("<III", 0xF800, 0x7E0, 0x1F), struct.pack("<II", 0xF800, 0x7E0)), two)
    yield Case("unused-alpha.bmp", bmp((1, 2), 32, 0, b"", bytes([0, 255, 0, 0, 0, 0, 255, 0])), two)


def others() -> Iterator[Case]:
    jpeg = encoded(scene(), "JPEG", quality=95)
    yield Case("padded.jpg", jpeg[:-2] + bytes(100) + jpeg[-2:], scene(), 2)
    yield Case("no-end-marker.jpg", jpeg[:-2], scene(), 2)
    tga = bytearray(encoded(scene(), "TGA"))
    tga[17] |= 0x10
    yield Case("right-to-left.tga", bytes(tga), ImageOps.mirror(scene()))
    planes = b"".join(plane.tobytes() for plane in scene().split())
    yield Case("flat.psd", b"8BPS" + struct.pack(">H6xHIIHHIIIH", 1, 3, 22, 37, 8, 3, 0, 0, 0, 0) + planes, scene())
    yield Case("flat.hdr", b"#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 1 +X 2\n" + bytes([128, 0, 0, 129, 0, 0, 0, 0]),
               Image.frombytes("RGB", (2, 1), bytes([255, 0, 0, 0, 0, 0])))


def all_cases() -> list[Case]:
    return [*orientations(), *from_pillow(), *pnm(), *bitmaps(), *others()]


if __name__ == "__main__":
    folder = Path(sys.argv[1])
    folder.mkdir(parents=True, exist_ok=True)
    for case in all_cases():
        (folder / case.name).write_bytes(case.data)
