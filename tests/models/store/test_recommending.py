import json

import pytest

from stillvoice_app.base import model_costs
from stillvoice_models.devices import cpu_speed
from stillvoice_models.family.listing import Measured
from stillvoice_models.store import inventory, managing, recommending
from stillvoice_models.store.catalogue import CATALOGUE
from tests.support.command_line import run

TURBO = "large-v3-turbo"
#: The speed at which turbo just keeps up with the speech.
REAL_TIME = CATALOGUE[TURBO].measured.seconds / 3600


def test_turbo_is_suggested_where_it_keeps_up_and_can_do_the_task(models):
    entries = inventory.list_models()
    assert recommending.suggestion(entries, 1.01 * REAL_TIME).name == TURBO
    assert recommending.suggestion(entries, 0.99 * REAL_TIME) is None
    assert recommending.suggestion(entries, 100, translating=True) is None


@pytest.mark.parametrize(
    ("languages", "quick", "slow"),
    [
        (["en"], "parakeet", "parakeet"),
        (["de", "fr"], "parakeet", "parakeet"),
        (["nl"], TURBO, "parakeet"),
        (["el"], TURBO, "small"),
        (["de", "ja"], TURBO, "small"),
        (["yue"], TURBO, TURBO),
    ],
)
def test_the_first_download_suits_the_languages_and_the_computer(models, languages, quick, slow):
    firsts = [recommending.downloads(inventory.list_models(), s * REAL_TIME, languages)[0] for s in (2, 0.5)]
    assert [entry.name for entry in firsts] == [quick, slow]


def test_a_fine_tune_does_not_get_the_figures_of_the_model_whose_name_it_takes(models, toy):
    managing.import_model(toy, "small")
    entries = {entry.name: entry for entry in inventory.list_models()}
    assert entries["base"].measured and not entries["small"].measured


def test_the_estimate_follows_the_core_and_distrusts_many_threads():
    rate, threads = cpu_speed.REFERENCE_RATE, cpu_speed.REFERENCE_THREADS
    assert cpu_speed.relative_speed(rate, threads) == 1
    assert cpu_speed.relative_speed(rate / 2, threads) == cpu_speed.relative_speed(rate, threads // 2) == 0.5
    assert 1 < cpu_speed.relative_speed(rate, 8 * threads) < 4
    assert 0 < cpu_speed.estimate() < 1000


@pytest.mark.parametrize(
    ("seconds", "said"), [(5, "1 min"), (373, "6 min"), (1400, "25 min"), (3500, "1 h"), (5600, "1.5 h")]
)
def test_times_are_rounded_and_nothing_unmeasured_is_claimed(seconds, said):
    assert model_costs.summary(Measured(2 * seconds), 2) == f"An hour of speech takes about {said}."
    assert model_costs.summary(Measured(seconds, None, 22.7), 1).endswith(" errors: 23% in other languages.")


@pytest.mark.parametrize(("speed", "suggested"), [(2 * REAL_TIME, TURBO), (REAL_TIME / 2, "small")])
def test_the_list_says_what_each_model_costs_here(models, monkeypatch, speed, suggested):
    monkeypatch.setattr(cpu_speed, "estimate", lambda: speed)
    printed = run("models", "list").out
    row = next(line for line in printed.splitlines() if line.startswith(f"  {TURBO} "))
    assert f"about {'30 min' if suggested == TURBO else '2 h'} " in row
    assert f"{CATALOGUE[TURBO].measured.wer_english:.1f}%" in row and "estimates" in printed
    assert (f"{TURBO} is suggested" in printed) == (suggested == TURBO)

    listing = json.loads(run("models", "list", "--json").out)
    small = next(model for model in listing["models"] if model["name"] == "small")
    assert small["estimated_seconds_per_hour"] == round(CATALOGUE["small"].measured.seconds / speed)
    assert small["wer_english"] == CATALOGUE["small"].measured.wer_english
    assert listing["suggested"] == suggested and listing["speakers"]["estimated_seconds_per_hour"] is None
