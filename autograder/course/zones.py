"""Times without a zone are in the course's."""

from datetime import datetime
from zoneinfo import ZoneInfo


def in_zone(moment: datetime, timezone: str) -> datetime:
    zone = ZoneInfo(timezone)
    return moment.astimezone(zone) if moment.tzinfo else moment.replace(tzinfo=zone)
