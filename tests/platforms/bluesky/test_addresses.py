import pytest

from twitrank.platforms.registry import platform_for


@pytest.mark.parametrize(
    ("handle", "proven"),
    [("desk.example", True), ("desk.bsky.social", False), ("handle.invalid", False), ("desk", False)],
)
def test_only_a_handle_on_a_domain_of_ones_own_proves_identity(handle, proven):
    assert platform_for("bluesky").handle_proves_identity(handle) is proven
