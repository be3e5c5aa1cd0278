def test_a_broadcast_above_the_size_limit_fails(firedrill):
    run = firedrill.submit(
        """
        spark.conf.set("spark.sql.maxBroadcastTableSize", "4k")
        spark.range(10).join(F.broadcast(spark.range(5000)), "id").collect()
        """
    )
    assert run.returncode == 1
    assert "Cannot broadcast the table that is larger than 4.0 KiB" in run.stderr


def test_a_slow_broadcast_times_out_only_without_adaptive_execution(firedrill):
    run = firedrill.submit(
        """
        import time
        spark.conf.set("spark.sql.broadcastTimeout", 5)
        slow = spark.range(1).select(F.udf(lambda n: time.sleep(9) or n, "long")("id").alias("id"))
        for adaptive in ("true", "false"):
            spark.conf.set("spark.sql.adaptive.enabled", adaptive)
            print(spark.range(10).join(F.broadcast(slow), "id", "left").select(slow.id).count())
        """
    )
    assert (run.returncode, run.stdout) == (1, "10\n")
    assert "Could not execute broadcast in 5 secs" in run.stderr
