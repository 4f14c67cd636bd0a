"""The demo library, made once for all the tests that read it."""

from shelflist_cli.demo import make_demo


def demo_roots(tmp_path_factory):
    return make_demo(tmp_path_factory.getbasetemp() / "demo")
