"""What the library adds to the system call that reads a counter."""

from ..harness import ROOT, Bench, run


def main(bench: Bench) -> None:
    program, libraries = bench.folder / "read_counter", (bench.build / "src").resolve()
    run("gcc", "-O2", "-D_GNU_SOURCE", f"-I{ROOT}/include", "-o", program,
        ROOT / "bench" / "programs" / "read_counter.c", f"-L{libraries}",
        f"-Wl,-rpath,{libraries}", "-lsonde-events")
    for name, events in (("a counter", "page-faults:u"),
                         ("a group of three", "{task-clock,page-faults,minor-faults}:u")):
        ours, bare = map(float, run(program, events).split())
        bench.at_most(f"reading {name} against the bare system call", ours, bare, 1.1, "ns")
