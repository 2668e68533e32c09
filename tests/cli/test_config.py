import json
import re
import tomllib
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from attento.api.configuration import list_settings, load_config, set_override, unset_override
from attento.config import Config
from attento.errors import AttentoError
from attento.runtime.backup import restore_workspace, write_backup
from attento.runtime.workspace import Workspace
from tests.commands import run_attento


def test_set_show_and_unset(tmp_path):
    options = ("--workspace", tmp_path / "new")
    run_attento("config", "set", "concepts.min_user_count", "3", *options)
    run_attento("config", "set", "language", "ZH", *options)
    shown = tomllib.loads(run_attento("config", "show", *options).stdout)
    assert (shown["language"], shown["concepts"]["min_user_count"]) == ("zh", 3)
    run_attento("config", "unset", "concepts.min_user_count", *options)
    shown = json.loads(run_attento("config", "show", "--json", *options).stdout)
    assert (shown["language"], shown["concepts.min_user_count"]) == ("zh", 2)


@pytest.mark.parametrize(
    ("key", "value", "message"),
    [
        ("langauge", "en", "did you mean `language`"),
        ("min_user_count", "3", "did you mean `concepts.min_user_count`"),
        ("concepts", "3", "Unknown configuration key"),
        ("concepts.max_walk_fan_out", "3", "Unknown configuration key"),
        ("concepts.min_user_count", "many", "cannot be 'many': it should be a valid integer"),
        ("concepts.min_user_count", "0", "greater than or equal to 1"),
        ("categories.min_document_ratio", "nan", "finite"),
        ("language", "klingon", "choose from auto, zh, en"),
        ("source_profile", "shop", "choose from auto, web, media, products"),
        ("device", "gpu", "choose from auto, cpu"),
    ],
)
def test_an_unknown_key_or_invalid_value_is_rejected_and_stores_nothing(tmp_path, key, value, message):
    with pytest.raises(AttentoError, match=message):
        set_override(tmp_path / "new", key, value)
    assert not (tmp_path / "new").exists()


def test_a_manually_edited_file_keeps_its_comments_and_can_be_repaired(tmp_path):
    path = Workspace.open(tmp_path).root / "config.toml"
    path.write_text("\ufeff# reviewed\r\n[concepts]\r\nmin_users = 4\r\n", encoding="utf-8")
    with pytest.raises(AttentoError, match=r"config.toml: Unknown configuration key `concepts.min_users`"):
        load_config(tmp_path)
    unset_override(tmp_path, "concepts.min_users")
    set_override(tmp_path, "device", "cpu")
    assert load_config(tmp_path) == Config(device="cpu")
    assert "# reviewed" in path.read_text()
    path.write_text("language = en")
    with pytest.raises(AttentoError, match="line 1"):
        set_override(tmp_path, "device", "cpu")
    assert path.read_text() == "language = en"


@settings(max_examples=40)
@given(st.data())
def test_the_last_operation_on_each_key_determines_its_value(tmp_path_factory, data):
    root = tmp_path_factory.mktemp("workspace")
    defaults = {setting.key: setting.default for setting in list_settings(root)}
    expected = dict(defaults)
    for key in data.draw(st.lists(st.sampled_from(sorted(defaults)), max_size=6)):
        if data.draw(st.booleans()):
            expected[key] = {str: "auto", int: 7, float: 0.125}[type(defaults[key])]
            set_override(root, key, str(expected[key]))
        else:
            expected[key] = defaults[key]
            unset_override(root, key)
    assert {setting.key: setting.value for setting in list_settings(root)} == expected


def test_a_restore_replaces_the_overrides_and_keeps_the_previous_ones(tmp_path):
    source, target = Workspace.open(tmp_path / "source"), Workspace.open(tmp_path / "target")
    write_backup(source, None, tmp_path / "defaults.zip")
    set_override(source.root, "source_profile", "media")
    write_backup(source, None, tmp_path / "overridden.zip")
    restore_workspace(target, None, tmp_path / "overridden.zip")
    assert load_config(target.root) == Config(source_profile="media")
    _, replaced_directory = restore_workspace(target, None, tmp_path / "defaults.zip")
    assert load_config(target.root) == Config()
    assert load_config(replaced_directory) == Config(source_profile="media")


def test_the_manual_lists_every_key_with_its_default(tmp_path):
    manual = (Path(__file__).parents[2] / "docs" / "configuration.md").read_text("utf-8")
    documented = dict(re.findall(r"^\| `([\w.]+)` \| `(.+?)` \|", manual, re.MULTILINE))
    assert documented == {setting.key: str(setting.default) for setting in list_settings(tmp_path)}
