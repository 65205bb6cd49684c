"""Import speed: python -m tests.benchmarks.bulk_import

Times the whole `wisdom-ledger import` process, less its start-up, against raw sqlite3 putting the
finished rows into the same tables. The floor is the faster of executemany and multi-row INSERT.
"""

import csv
import os
import random
import sqlite3
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.benchmarks.synthetic import statement

COLUMNS = ("quote", "speaker", "headline", "kind", "certainty", "debate", "due", "source")


def run_import(folder, rows):
    """Seconds, peak megabytes and the database."""
    rng, file, database = random.Random(1), folder / f"{rows}.csv", folder / f"{rows}.db"
    with file.open("w", newline="") as text:
        writer = csv.writer(text)
        writer.writerow(COLUMNS)
        writer.writerows(
            [getattr(one, name) for name in COLUMNS]
            for one in (statement(rng, 200) for _ in range(rows))
        )
    command = [sys.executable, "-m", "bot", "import", file, "--server", "1"]
    began = time.perf_counter()
    process = subprocess.Popen(
        command,
        env=os.environ | {"DATABASE_URL": f"sqlite:///{database}"},
        stdout=subprocess.DEVNULL,
    )
    _, status, usage = os.wait4(process.pid, 0)
    assert status == 0
    return time.perf_counter() - began, usage.ru_maxrss // 1024, database


def floor(filled, empty, rows_at_once):
    source, target = sqlite3.connect(filled), sqlite3.connect(empty.with_suffix(f".{rows_at_once}"))
    sqlite3.connect(empty).backup(target)
    tables = {
        name: source.execute(f"SELECT * FROM {name}").fetchall()
        for name in ("batches", "speakers", "sources", "statements")
    }
    target.execute("PRAGMA foreign_keys=ON")
    began = time.perf_counter()
    with target:
        for name, rows in tables.items():
            marks = f"({','.join('?' * len(rows[0]))})"
            if rows_at_once == 1:
                target.executemany(f"INSERT INTO {name} VALUES {marks}", rows)
                continue
            for start in range(0, len(rows), rows_at_once):
                chunk = rows[start : start + rows_at_once]
                target.execute(
                    f"INSERT INTO {name} VALUES {','.join([marks] * len(chunk))}",
                    [value for row in chunk for value in row],
                )
    return time.perf_counter() - began


if __name__ == "__main__":
    with TemporaryDirectory() as temporary:
        folder = Path(temporary)
        start_up, _, empty = run_import(folder, 0)
        small = run_import(folder, 10_000)[0] - start_up
        seconds, peak, filled = run_import(folder, 100_000)
        seconds -= start_up
        raw = {size: floor(filled, empty, size) for size in (1, 500)}
    print(
        f"100,000 rows: {seconds:.1f} s after {start_up:.1f} s of start-up, peak {peak} MB (at "
        "most 400)"
    )
    print(f"Raw sqlite3: {raw[1]:.1f} s by executemany, {raw[500]:.1f} s by multi-row INSERT")
    print(
        f"{seconds / min(raw.values()):.1f}× the floor (at most 3); {seconds / small:.1f}× the "
        "time of 10,000 rows"
    )
