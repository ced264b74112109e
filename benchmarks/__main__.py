"""`make bench`: every benchmark in turn. Options are those of benchmarks.render."""

from benchmarks import (
    article,
    cluster,
    idle_pass,
    import_catalogue,
    overhead,
    overlap,
    pictures,
    planner,
    render,
    whole_run,
)

if __name__ == "__main__":
    for benchmark in (
        render,
        pictures,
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
