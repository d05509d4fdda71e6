"""Group facts by the releases in which they hold."""

import json
from collections import defaultdict
from collections.abc import Mapping
from typing import Any

from daglint.catalog.releases import format_span


def by_span(values: Mapping[int, Any]) -> dict[str, Any]:
    """Join the masks that have equal values."""
    masks: dict[str, int] = defaultdict(int)
    for mask, value in sorted(values.items()):
        masks[json.dumps(value)] |= mask
    return {format_span(mask): json.loads(value) for value, mask in masks.items()}


def words_by_span(masks: Mapping[str, int]) -> dict[str, str]:
    """Join the words that have equal masks."""
    words: dict[int, list[str]] = defaultdict(list)
    for word, mask in sorted(masks.items()):
        words[mask].append(word)
    return {format_span(mask): " ".join(words[mask]) for mask in sorted(words)}
