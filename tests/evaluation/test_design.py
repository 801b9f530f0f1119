from dataclasses import replace

from ser_core.evaluation.design import corpus_arguments


def test_the_command_keeps_a_pattern_that_only_the_test_corpus_used(demo):
    stored, tested = replace(demo, name="stored"), replace(demo, source="new/voices", pattern="{emotion}/*")
    assert corpus_arguments([stored], (), tested) == ["stored", "--test", "new/voices", "--pattern", "{emotion}/*"]
