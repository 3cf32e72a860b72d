"""Runs `eventlens extract -` over the partitions of a JSONL collection, and writes Parquet.

    spark-submit --master 'local[2]' examples/spark/extract.py articles.jsonl events.parquet

Every executor needs `eventlens` on its PATH. The result has one row a document, in no order.
"""

import argparse
import os
import subprocess
import tempfile
from collections.abc import Iterable, Iterator

from pyspark import StorageLevel
from pyspark.sql import SparkSession


def extract(records: Iterable[str], cores: str, keep_going: bool) -> Iterator[str]:
    """One process a partition, so that the model is loaded once."""
    with tempfile.TemporaryFile("w+", encoding="utf-8") as partition:
        partition.writelines(f"{record}\n" for record in records)
        if partition.tell() == 0:
            return
        partition.seek(0)
        command = ["eventlens", "extract", "-", "--format", "jsonl"]
        env = {**os.environ, "RAYON_NUM_THREADS": cores}
        has_results = False
        with subprocess.Popen(command, stdin=partition, stdout=subprocess.PIPE, env=env, encoding="utf-8") as process:
            for result in process.stdout or ():
                has_results = True
                yield result
    # A model that cannot be loaded also ends it with 1, but before any result.
    if process.returncode != 0 and not (keep_going and process.returncode == 1 and has_results):
        raise RuntimeError(f"eventlens ended with {process.returncode}; the executor's log has its message")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("source", help='JSONL files whose records have "id" and "text"')
    parser.add_argument("destination", help="a new folder for the Parquet files")
    parser.add_argument("--keep-going", action="store_true", help="leave out documents that eventlens cannot read")
    options = parser.parse_args()

    spark = SparkSession.builder.appName("eventlens").getOrCreate()
    documents = spark.read.json(options.source, mode="FAILFAST")
    if "id" not in documents.columns or not documents.where("id is null").isEmpty():
        parser.error('every record needs an "id", since rows do not keep their order')
    cores = spark.conf.get("spark.task.cpus", "1") or "1"
    partitions = max(documents.rdd.getNumPartitions(), spark.sparkContext.defaultParallelism)
    records = documents.repartition(partitions).toJSON()
    results = records.mapPartitions(lambda partition: extract(partition, cores, options.keep_going))
    # Spark reads the results twice, first for their schema.
    spark.read.json(results.persist(StorageLevel.DISK_ONLY)).write.parquet(options.destination)


if __name__ == "__main__":
    main()
