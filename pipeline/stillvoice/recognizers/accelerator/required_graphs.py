"""Which of an accelerator's few graphs a job uses."""

from dataclasses import dataclass

from stillvoice.options import Options
from stillvoice.recognizers.recognizer import Job
from stillvoice.recognizers.static import StaticRecognizer
from stillvoice_models.runtime.graph import Graph

#: Too long to be stepped through, so it takes the prompt graph. It gives away no word of the check.
_PROMPT = (
    "Good morning, and welcome back. Last week we spoke about rivers, mountains, trains and old maps. "
    "Today we turn to something else."
)


@dataclass(frozen=True)
class RequiredGraphs:
    beams: bool = False
    detection: bool = False
    prompt: bool = False

    @classmethod
    def of(cls, recognizer: StaticRecognizer, options: Options) -> "RequiredGraphs":
        return cls(
            beams=options.preset == "accurate",
            detection=recognizer.fixed_language(options) is None,
            prompt=bool(options.glossary or options.prompt.strip()),
        )

    def options(self) -> Options:
        """Options that put each of these graphs to work on English speech."""
        return Options(
            language=None if self.detection else "en",
            prompt=_PROMPT if self.prompt else "",
            preset="accurate" if self.beams else "balanced",
        )

    def graphs(self, recognizer: StaticRecognizer) -> list[Graph]:
        plan = recognizer.plan(Job(self.options()))
        network = recognizer.network(plan.encoder)
        lengths = [1] * self.detection + list(network.decoders.lengths[1:]) * self.prompt
        return [plan.encoder, network.step_graph(plan.step), *map(network.decoders.graph, lengths)]


def every_graph(recognizer: StaticRecognizer) -> list[Graph]:
    detection = recognizer.model.multilingual
    greedy, beams = (
        RequiredGraphs(beams, detection, prompt=True).graphs(recognizer) for beams in (False, True)
    )
    return list(dict.fromkeys([*greedy, *beams]))
