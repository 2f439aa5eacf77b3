"""Where the shipped tiers are. This imports nothing that takes time."""

from pathlib import Path

SHIPPED = {tier: Path(__file__).parent / "shipped" / tier for tier in ("fast", "accurate")}
