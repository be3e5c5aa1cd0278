"""Where Spark 4 keeps the classes of a session that is not Spark Connect's."""
