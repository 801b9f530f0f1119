"""A plugin's form, made from its declared parameters."""

import streamlit as st

from pages.widgets.display import plain
from ser_core.plugin.parameters import Parameter, Value


def parameter_form(plugin: str, parameters: dict[str, Parameter], *, as_owner: bool) -> dict[str, Value]:
    """The values that differ from their defaults, under keys such as `svm.C`."""
    shown = {name: each for name, each in parameters.items() if name != "seed" and (as_owner or not each.owner_only)}
    changed = {}
    for index, (name, parameter) in enumerate(shown.items()):
        if index % 4 == 0:
            columns = st.columns(4, vertical_alignment="bottom")
        with columns[index % 4]:
            value = _field(f"{plugin}.{name}", parameter)
        if value != parameter.default:
            changed[f"{plugin}.{name}"] = value
    return changed


def _field(name: str, parameter: Parameter) -> Value:
    default, label, help = parameter.default, plain(name), plain(parameter.help)
    if parameter.choices:
        return st.selectbox(label, parameter.choices, parameter.choices.index(str(default)), help=help)
    if isinstance(default, bool):
        return st.checkbox(label, default, help=help)
    if isinstance(default, str):
        return st.text_input(label, default, help=help)
    low, high = (None if bound is None else type(default)(bound) for bound in (parameter.low, parameter.high))
    return st.number_input(label, low, high, default, format="%d" if isinstance(default, int) else "%g", help=help)
