"""These call no client, so a broken guard could not reach anything."""

import pytest

from reference.address import Access, Address, public, scrubbed
from reference.storage import Unreachable


@pytest.mark.parametrize(
    ("url", "half", "whole"),
    [
        ("s3://b/x", {"AWS_ACCESS_KEY_ID": "a"}, {"AWS_SECRET_ACCESS_KEY": "b"}),
        ("s3://b/x", {"AWS_ROLE_ARN": "a"}, {"AWS_WEB_IDENTITY_TOKEN_FILE": "b"}),
        ("s3://b/x", {"AWS_SKIP_SIGNATURE": "false"}, {"AWS_SKIP_SIGNATURE": "True"}),
        ("gs://b/x", {}, {"GOOGLE_APPLICATION_CREDENTIALS": "a"}),
        ("az://b/x", {"AZURE_STORAGE_ACCOUNT_NAME": "a"}, {"AZURE_STORAGE_ACCOUNT_KEY": "b"}),
    ],
)
def test_without_credentials_nothing_is_left_to_a_metadata_service(url, half, whole, tmp_path):
    address, half = Address.parse(url), half | {"HOME": str(tmp_path)}
    with pytest.raises(Unreachable, match="--anonymous"):
        address.require_credentials(Access(), half)
    address.require_credentials(Access(anonymous=True), half)
    address.require_credentials(Access(), half | whole)


@pytest.mark.parametrize(
    "url",
    [
        "ftp://host/x",
        "http://",
        "http://host:port/",
        "http://[/",
        "s3://key:secret@b/x",
        "az://b/x?sig=secret",
        "https://user:sec/ret@host/x",
        "https://user:se?cret@host/x",
    ],
)
def test_a_bad_url_is_refused_without_being_repeated(url):
    with pytest.raises(Unreachable) as refusal:
        Address.parse(url)
    assert "sec" not in str(refusal.value) and "user" not in public(url)


def test_messages_lose_their_credentials():
    message = "GET https://me:p@ss@host/a?X-Amz-Signature=1 failed for key AKIAEXAMPLE"
    assert scrubbed(message, {"AWS_ACCESS_KEY_ID": "AKIAEXAMPLE"}) == (
        "GET https://host/a failed for key <AWS_ACCESS_KEY_ID>"
    )
    assert public("odd?name#1") == "odd?name#1"
    assert public("https://host/pkg@1.0/data?to=a@b") == "https://host/pkg@1.0/data"
