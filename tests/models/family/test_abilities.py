import json
import subprocess
import sys

import pytest

from stillvoice.text.languages import LANGUAGES
from stillvoice_models.store import catalogue, inventory, managing, opening
from tests.support.command_line import run
from tests.support.random_checkpoints import resized, write_folder


def listed(name):
    return next(entry.abilities for entry in inventory.list_models() if entry.name == name)


@pytest.mark.parametrize(
    ("sizes", "missing", "translates", "shown"),
    [
        ({"vocabulary": 51864}, "de", False, "English"),
        ({"vocabulary": 51865}, "yue", True, "99 languages"),
        ({"vocabulary": 51866, "mel_bins": 128, "decoder_layers": 1}, None, False, "100 languages"),
    ],
)
def test_an_import_is_judged_by_its_architecture_and_not_its_name(
    models, tmp_path, sizes, missing, translates, shown
):
    name = managing.import_model(write_folder(tmp_path / "m", resized(**sizes)), "my-large.en")
    abilities = opening.open_model(name).abilities
    assert abilities == listed(name) and abilities.rank < listed("tiny").rank
    assert (abilities.missing_language([None, "en", "de", "yue"]), abilities.translates) == (
        missing,
        translates,
    )
    assert json.loads(run("models", "list", "--json").out)["models"][-1]["languages"] == shown


def test_a_listing_agrees_with_the_real_model():
    model = opening.open_model("tiny")
    added = json.loads(model.tokenizer_file.read_bytes())["added_tokens"]
    tokens = [token["content"].strip("<|>") for token in added]
    assert model.abilities.languages == tuple(tokens[tokens.index("en") : tokens.index("translate")])


def test_every_listed_language_has_a_name():
    assert {code for one in catalogue.CATALOGUE.values() for code in one.abilities.languages} <= set(
        LANGUAGES
    )


@pytest.mark.parametrize(
    ("name", "found"), [("Turbo", "large-v3-turbo"), ("OpenAI/whisper-large", "large-v1")]
)
def test_aliases_and_hub_ids_find_their_listing(name, found):
    assert catalogue.find(name).name == found


def test_the_catalogue_imports_nothing_heavy():
    code = "import sys, stillvoice_models.store.catalogue; print(*sys.modules)"
    assert not {"numpy", "openvino"} & set(
        subprocess.check_output([sys.executable, "-c", code], text=True).split()
    )
