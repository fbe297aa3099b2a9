import json


def test_every_rule_is_explained(box):
    rules = json.loads(box.analyze("rules", "--format", "json").stdout)["rules"]
    listing = box.analyze("rules").stdout
    assert len(rules) >= 12
    for rule in rules:
        assert rule["name"] in listing
        assert rule["finds"] and rule["advises"] and rule["explanation"]


def test_a_rule_is_shown_with_its_thresholds(box):
    text = box.analyze("rules", "small-io").stdout
    assert "small-io.min-calls" in text and "1,000" in text
    assert "partly-used" not in text
    assert "7,500" in box.analyze("rules", "small-io", "--set", "small-io.min-calls=7500").stdout


def test_a_mistyped_rule_gets_the_nearest(box):
    assert "small-io" in box.analyze("rules", "smal-io", status=2).stderr
