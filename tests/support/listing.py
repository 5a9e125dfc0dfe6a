"""The samples of a recording in the order that the library hands them out."""

from collections import namedtuple

from support.commands import BUILD, run

LIST_SAMPLES = BUILD / "examples" / "list_samples"
Sample = namedtuple("Sample", "time tid event period ip callchain")


def parse_samples(text):
    rows = (line.split() for line in text.splitlines())
    return [Sample(*map(int, row[:4]), int(row[4], 16), [int(word, 16) for word in row[5:]])
            for row in rows]


def samples(path="perf.data", **options):
    return parse_samples(run(LIST_SAMPLES, path, **options).stdout)
