"""`make bench`: every benchmark in turn. Options are those of benchmarks.render."""

from benchmarks import (
    article,
    cluster,
    idle_pass,
    import_catalogue,
    overhead,
    overlap,
    planner,
    render,
    whole_run,
)

if __name__ == "__main__":
    for benchmark in (
        render,
        whole_run,
        overhead,
        overlap,
        idle_pass,
        import_catalogue,
        planner,
        article,
        cluster,
    ):
        benchmark.main()
        print(flush=True)
