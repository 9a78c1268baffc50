"""Builds Symbols.ttf: python build_symbols.py NOTO_DIRECTORY. Needs fontTools."""

import sys
import tempfile
import unicodedata
from pathlib import Path

from fontTools.merge import Merger
from fontTools.subset import Options, Subsetter
from fontTools.ttLib import TTFont

SOURCE_FAMILIES = ["NotoSansSymbols2", "NotoSansSymbols", "NotoSansMath", "NotoSans"]
# Box drawing, blocks and braille are omitted, because package shape draws them.
BMP_RANGES = [(0x2010, 0x24FF), (0x25A0, 0x27FF), (0x2900, 0x2BFF)]
# Wide characters in these are emoji, which an installed colour font supplies.
SUPPLEMENTARY_RANGES = [(0x1F300, 0x1F6FF), (0x1F780, 0x1F8FF), (0x1FBB0, 0x1FBFF)]


def expand_ranges(ranges: list[tuple[int, int]]) -> set[int]:
    return {code for first, last in ranges for code in range(first, last + 1)}


def build_font(noto_directory: Path, output_directory: Path) -> None:
    remaining = expand_ranges(BMP_RANGES) | {
        code for code in expand_ranges(SUPPLEMENTARY_RANGES) if unicodedata.east_asian_width(chr(code)) != "W"
    }
    remaining = {code for code in remaining if unicodedata.category(chr(code))[0] not in "CMZ"}
    remaining -= set(TTFont(output_directory / "JetBrainsMono-Regular.ttf").getBestCmap())
    options = Options(hinting=False, layout_features=[])
    options.drop_tables += ["GDEF", "GPOS", "GSUB", "MATH"]
    with tempfile.TemporaryDirectory() as temporary_directory:
        subset_paths = []
        for family in SOURCE_FAMILIES:
            font = TTFont(noto_directory / f"{family}-Regular.ttf")
            codes = remaining & set(font.getBestCmap())
            remaining -= codes
            subsetter = Subsetter(options)
            subsetter.populate(unicodes=codes)
            subsetter.subset(font)
            subset_paths.append(f"{temporary_directory}/{family}.ttf")
            font.save(subset_paths[-1])
        merged = Merger().merge(subset_paths)
        merged["post"].formatType = 3.0  # no glyph names
        merged.save(output_directory / "Symbols.ttf")


if __name__ == "__main__":
    build_font(Path(sys.argv[1]), Path(__file__).parent)
