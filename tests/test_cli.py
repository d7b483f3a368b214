import stat

import pytest
import requests

from tests.site import Site
from twitrank.cli import COMMANDS


@pytest.fixture(scope="module")
def site():
    with Site() as fresh:
        yield fresh


def test_help_lists_every_command(site):
    listed = site.run("--help")
    assert all(f"  {name} " in listed for name in COMMANDS)


def test_any_command_makes_the_data_folder_with_a_private_key(site):
    assert site.run("user", "list") == ""
    key = site.folder / "home" / "secret-key"
    assert len(key.read_text()) >= 50 and stat.S_IMODE(key.stat().st_mode) == 0o600


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["imprt"], "no command 'imprt'"),
        (["export", "everything"], "invalid choice"),
        (["train", "ranker", "--method", "magic"], "invalid choice"),
        (["serve", "--port", "eighty"], "invalid int"),
        (["serve", "--base-url", "news.example.org"], "must look like"),
        (["import", "missing.csv"], "missing.csv"),
        (["restore", "missing.zip"], "missing.zip"),
        (["export", "posts", "-o", "no/such/folder/posts.csv"], "no folder"),
        (["rqworker"], "REDIS_URL"),
    ],
)
def test_a_mistake_is_one_line_and_status_one(site, arguments, cause):
    result = site.attempt(*arguments)
    assert (result.returncode, result.stdout, result.stderr.count("\n")) == (1, "", 1)
    assert cause in result.stderr


def test_serve_prints_a_link_that_opens_the_set_up_and_a_second_serve_names_the_port(site):
    site.serve()
    assert "Set up" in requests.Session().get(site.first_admin_link).text
    assert f"port {site.port}" in site.attempt("serve", "--port", site.port).stderr


def test_a_site_answers_to_its_base_url_and_explains_any_other():
    with Site() as site:
        site.serve("--base-url", "http://newsroom.test")
        assert site.first_admin_link.startswith("http://newsroom.test/")
        assert requests.get(f"{site.url}/login/", headers={"Host": "newsroom.test"}).ok
        assert "TWITRANK_BASE_URL" in requests.get(f"{site.url}/login/", headers={"Host": "other.test"}).text


def test_a_site_behind_https_passes_the_deployment_check():
    with Site(TWITRANK_BASE_URL="https://news.example.org") as site:
        assert "no issues" in site.run("check", "--deploy", "--fail-level", "WARNING")


def test_the_migrations_match_the_models(site):
    assert "No changes" in site.run("makemigrations", "--check", "--dry-run")


def test_web_processes_load_no_heavy_library(site):
    modules = site.python("import sys, twitrank.urls, judging.sources.stream; print(*sys.modules)").split()
    assert not {"sklearn", "jieba", "scipy", "nltk", "tweepy", "lightgbm", "onnxruntime"} & set(modules)
