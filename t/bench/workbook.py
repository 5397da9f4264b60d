"""Times the loading of a sheet of 100,000 rows by 30 columns, against pandas with openpyxl.

Usage: python3 workbook.py RUNEXP
"""

import os
import random
import subprocess
import sys
import tempfile
import time
import zipfile
from pathlib import Path

import openpyxl
import pandas

ROWS = 100_000


def write_workbook(path: Path) -> None:
    """Has openpyxl write the frame, and writes the rows directly, which is far quicker."""
    frame = path.with_name("frame.xlsx")
    book = openpyxl.Workbook()
    book.worksheets[0].append([f"x{i}" for i in range(29)] + ["y"])
    book.save(frame)
    letters = [openpyxl.utils.get_column_letter(i + 1) for i in range(30)]
    draw = random.Random(1)
    rows = []
    for row in range(2, ROWS + 2):
        values = [round(draw.gauss(0, 10), 4) for _ in range(20)]
        values += [draw.randrange(1000) for _ in range(9)] + [draw.randrange(2)]
        cells = (f'<c r="{a}{row}"><v>{v}</v></c>' for a, v in zip(letters, values))
        rows.append(f'<row r="{row}">{"".join(cells)}</row>')
    with zipfile.ZipFile(frame) as old, zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as new:
        for name in old.namelist():
            text = old.read(name).decode().replace("A1:AD1", f"A1:AD{ROWS + 1}")
            text = text.replace("</sheetData>", "".join(rows) + "</sheetData>")
            new.writestr(name, text, compresslevel=1)


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "table.xlsx")
        write_workbook(path)
        experiment = Path(folder, "load.yaml")
        experiment.write_text("data: {path: table.xlsx, target: y}\nmodels: logistic\n")
        start = sum(os.times()[2:4])
        subprocess.run([sys.argv[1], "--check", "-j", "1", experiment], check=True)
        print(f"runexp: {sum(os.times()[2:4]) - start:.2f} s of CPU time", flush=True)
        start = time.process_time()
        table = pandas.read_excel(path, engine="openpyxl")
        print(f"pandas: {time.process_time() - start:.2f} s of CPU time for {table.shape}")


if __name__ == "__main__":
    main()
