def test_the_libraries_of_cloud_stores_are_not_loaded(firedrill):
    loaded = firedrill("--version", env={"LD_TRACE_LOADED_OBJECTS": "1"}).stdout
    assert "libparquet" in loaded
    assert "libcurl" not in loaded


def test_a_program_runs_with_the_garbage_collector_on(firedrill):
    program = """
        import gc

        in_worker = F.udf(lambda: gc.isenabled(), "boolean")
        print(gc.isenabled(), spark.range(1).select(in_worker()).first()[0])
    """
    assert firedrill.prints(program) == "True True\n"
