"""The pages, in the order of the sidebar."""

from typing import NamedTuple


class Link(NamedTuple):
    path: str
    icon: str


PAGES = {
    "Home": Link("app.py", ":material/home:"),
    "Corpora": Link("pages/corpora.py", ":material/library_music:"),
    "Train and compare": Link("pages/train.py", ":material/model_training:"),
    "Results": Link("pages/results.py", ":material/grid_on:"),
    "Microphone": Link("pages/microphone.py", ":material/mic:"),
    "Models": Link("pages/models.py", ":material/deployed_code:"),
    "Explore": Link("pages/explore.py", ":material/graphic_eq:"),
    "Learn": Link("pages/learn.py", ":material/school:"),
    "Plugins and settings": Link("pages/settings.py", ":material/extension:"),
}
