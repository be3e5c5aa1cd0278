def test_the_example_links_the_simulator_and_finds_the_drills(installation):
    example = installation.prefix / "share/doc/firedrill/examples/catch2"
    sources = [part for part in installation.checkout.iterdir() if not part.name.startswith(".")]
    tools = {"PATH": f"{installation.tools}/bin:/usr/bin:/bin", "CXX": "clang++", "hiding": sources}
    prefixes = f"-DCMAKE_PREFIX_PATH={installation.prefix};{installation.tools}"

    installation.prints("cmake", "-S", example, "-B", "build", "-G", "Ninja", prefixes, **tools)
    installation.prints("cmake", "--build", "build", **tools)
    assert "All tests passed" in installation.prints("build/scenario_tests", hiding=sources)
