"""The first day on which a sprayed crop may be picked."""

from datetime import date, timedelta


def earliest_harvest(phi_days: int | None, reentry_hours: int | None, sprayed: date) -> date | None:
    """Only a PHI in days gives a date: a growth stage never does. Nobody picks before they may go in."""
    if phi_days is None:
        return None
    wait = max(phi_days, -(-(reentry_hours or 0) // 24))
    return sprayed + timedelta(days=wait) if wait <= (date.max - sprayed).days else None
