"""Writes a Parquet folder's rows as one JSON array, without their nulls."""

import sys
from pathlib import Path

from pyspark.sql import SparkSession

rows = SparkSession.builder.getOrCreate().read.parquet(sys.argv[1]).toJSON().collect()
Path(sys.argv[2]).write_text(f"[{','.join(rows)}]", encoding="utf-8")
