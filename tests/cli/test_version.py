from importlib.metadata import version


def test_the_version_is_the_installed_packages(command):
    assert command("--version") == (0, f"funny {version('funny')}\n")
