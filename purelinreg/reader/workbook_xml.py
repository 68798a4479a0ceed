"""The few facts of a workbook that openpyxl does not report, read from the attributes of its XML.

Its read-only mode omits the hidden rows and columns, and gives a cell's formula or its result but
not both. Its other mode loads every sheet, and expands each merged range into cells.
"""

import re
from typing import Any
from xml.etree import ElementTree
from xml.parsers import expat
from zipfile import ZipFile

from ..limits import MAX_COLUMNS

STRICT_NAMESPACE = "{http://purl.oclc.org/ooxml/spreadsheetml/main}"
TRUE = "1", "true"


class WorkbookAttributes:
    """Whether the workbook in `archive` is in Strict Open XML, and whether it `needs_calculation`.

    The latter is the flag fullCalcOnLoad, which openpyxl reports as true if the file omits it.
    """

    def __init__(self, archive: ZipFile):
        path = next((p for p in archive.namelist() if p.endswith("workbook.xml")), None)
        root = ElementTree.fromstring(archive.read(path) if path else "<workbook/>")
        self.is_strict = root.tag.startswith(STRICT_NAMESPACE)
        settings = root.findall("{*}calcPr")
        self.needs_calculation = any(s.get("fullCalcOnLoad") in TRUE for s in settings)


class SheetAttributes:
    """The `hidden_rows`, `hidden_columns` and `formulas` of openpyxl's read-only `worksheet`.

    Rows count from 1 and columns from 0. A formula is identified by its row and its column.
    `formulas` may be empty if each has a result. If the workbook `needs_calculation`, 0 is none.
    """

    def __init__(self, worksheet: Any, needs_calculation: bool):
        self.hidden_rows: set[int] = set()
        self.hidden_columns: set[int] = set()
        self.formulas: set[tuple[int, int]] = set()
        self._row = self._cell_count = self._hidden_end = 0
        self._reference: str | None = None
        with worksheet._get_source() as file:  # openpyxl has no public name for a sheet's XML
            xml = file.read()
        # Most sheets have neither, and a search shows that far more quickly than parsing.
        result = rb"<v>(?!0?<)" if needs_calculation else rb"<v>(?!<)"
        patterns = rb"""hidden\s*=\s*["'][1t]""", rb":f[\s>/]", rb"<(/f|f[^<>]*/)>(?!%s)" % result
        if any(re.search(pattern, xml) for pattern in patterns):
            parser = expat.ParserCreate()
            parser.StartElementHandler = self._add_element
            parser.Parse(xml, True)

    def _add_element(self, tag: str, attributes: dict[str, str]) -> None:
        match tag.rpartition(":")[2]:
            case "c":
                self._reference, self._cell_count = attributes.get("r"), self._cell_count + 1
            case "f" if self._cell_count:
                column = _parse_column(self._reference) if self._reference else self._cell_count
                self.formulas.add((self._row, column - 1))
            case "extLst":  # extensions have formulas too
                self._cell_count = 0
            case "row":
                self._row, self._cell_count = int(float(attributes.get("r", self._row + 1))), 0
                if attributes.get("hidden") in TRUE:
                    self.hidden_rows.add(self._row)
            case "col" if attributes.get("hidden") in TRUE:
                start = max(int(attributes["min"]) - 1, self._hidden_end)  # they are in order
                self._hidden_end = min(int(attributes["max"]), MAX_COLUMNS)
                self.hidden_columns.update(range(start, self._hidden_end))


def _parse_column(reference: str) -> int:
    """Return 2 for the `reference` B5."""
    from openpyxl.utils.cell import coordinate_to_tuple

    return coordinate_to_tuple(reference)[1]
