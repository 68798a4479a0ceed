"""The written forms of a date and a time, and their parsing."""

import re
from contextlib import suppress
from datetime import datetime, timedelta, timezone

from ..columns.dates import UTC_EPOCH

MONTHS = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"]
MONTH_NAME = (
    r"(?P<name>jan(uary)?|feb(ruary)?|mar(ch)?|apr(il)?|may|june?|july?|aug(ust)?"
    r"|sep(t|tember)?|oct(ober)?|nov(ember)?|dec(ember)?)"
)
YEAR = r"(?P<year>\d{4}|\d\d)"
DATE_FORMS = [
    r"(?P<year>\d{4})[-/.](?P<month>\d\d?)[-/.](?P<day>\d\d?)",  # 2024-03-14
    r"(?P<year>\d{4})[-/](?P<month>\d\d)",  # 2024-03
    r"(?P<month>\d\d?)/(?P<year>\d{4})",  # 03/2024
    rf"(?P<first>\d\d?)(?P<separator>[-/.])(?P<middle>\d\d?)[-/.]{YEAR}",  # 14/03/2024, 3/14/24
    rf"(?P<day>\d\d?)[- /]{MONTH_NAME}\.?[- /]{YEAR}",  # 14 Mar 2024
    rf"{MONTH_NAME}\.? (?P<day>\d\d?),? {YEAR}",  # March 14, 2024
    rf"{MONTH_NAME}\.?(-| (?=\d{{4}})){YEAR}",  # March 2024, Mar-24
]
TIME_FORM = (
    r"(t|,? +)(?P<hour>\d\d?):(?P<minute>\d\d)(:(?P<second>\d\d)([.,](?P<fraction>\d+))?)?"
    r" ?(?P<meridiem>am|pm)? ?(?P<zone>z|utc|gmt|(?P<zone_hour>[-+]\d\d):?(?P<zone_minute>\d\d)?)?$"
)
CENTURY_PIVOT = 69  # as in strptime, 69 is 1969 and 68 is 2068

# strptime reads these codes by the process's locale or time zone, so placeholders replace them.
LOCALE_CODES = {
    "%b": "<month>%m", "%B": "<month>%m", "%h": "<month>%m", "%a": "<weekday>", "%A": "<weekday>",
    "%p": "<12h>", "%Z": "<zone>", "%x": "%m/%d/%y", "%X": "%H:%M:%S", "%r": "%I:%M:%S <12h>",
    "%c": "<weekday> <month>%m %d %H:%M:%S %Y",
}  # fmt: skip
ENGLISH_NAMES = {
    "<weekday>": r"(mon|tues?|wed(nes)?|thu(rs)?|fri|sat(ur)?|sun)(day)?",
    "<month>": MONTH_NAME,
    "<12h>": "am|pm",
    "<zone>": "utc|gmt",
}

type Fields = dict[str, str]


def split_time(cell: str) -> tuple[str, Fields]:
    """Return `cell` without its time of day, and the fields of that time."""
    text = cell.strip()
    match = re.search(TIME_FORM, text, re.IGNORECASE) if ":" in text else None
    return (text[: match.start()], _get_fields(match)) if match else (text, {})


def match_date(cell: str) -> Fields:
    """Return the fields of the date in `cell`, which are none if it has no form of a date."""
    text = split_time(cell)[0].lower()
    if text[-2:].isdigit() or text[:4].isdigit():  # a quick test that rejects most words
        for form in DATE_FORMS:
            if match := re.fullmatch(form, text):
                return _get_fields(match)
    return {}


def parse_date(cell: str, day_first: bool | None, date_format: str | None) -> datetime:
    """Return the timestamp in `cell`, or raise ValueError.

    `day_first` decides 01/03/2024. With a `date_format`, only unambiguous dates may differ from it.

    >>> parse_date("01/03/2024", True, None).date(), parse_date("Mar 1, 2024", True, None).date()
    (datetime.date(2024, 3, 1), datetime.date(2024, 3, 1))
    """
    if date_format and (timestamp := parse_formatted_date(cell, date_format)):
        return timestamp
    text, time = split_time(cell)
    fields = match_date(text)
    if not fields or (date_format and ("first" in fields or len(fields["year"]) == 2)):
        raise ValueError(cell)
    if "first" in fields:
        pair = fields["first"], fields["middle"]
        fields["day"], fields["month"] = pair if day_first else reversed(pair)
    year = int(fields["year"])
    if len(fields["year"]) == 2:
        year += 1900 if year >= CENTURY_PIVOT else 2000
    month = MONTHS.index(fields["name"][:3]) + 1 if "name" in fields else int(fields["month"])
    return _add_time(datetime(year, month, int(fields.get("day", 1))), time)


def parse_formatted_date(cell: str, date_format: str) -> datetime | None:
    """Return the timestamp if `cell` is in `date_format`, which may omit the time; else None."""
    for text, time in (cell.strip(), {}), split_time(cell):
        with suppress(ValueError):
            return _add_time(_parse_english_date(text, date_format), time)
    return None


def validate_date_format(date_format: str) -> str:
    """Return `date_format`. Raise ValueError if strptime cannot parse a date written in it."""
    numeric_format = _replace_locale_codes(date_format)
    codes = set(re.findall("%(.)", numeric_format))
    if codes & set("de") and not codes & set("YyGFD"):  # Python 3.14 would assume the year 1900
        raise ValueError("it has a day but no year, so the days between two dates are unknown")
    try:
        datetime.strptime(UTC_EPOCH.strftime(numeric_format), numeric_format)
    except (ValueError, re.error) as error:  # strptime raises re.error for "%Y %Y"
        raise ValueError(f"strptime rejects it ({str(error).splitlines()[0]})") from None
    return date_format


def _replace_locale_codes(date_format: str) -> str:
    return re.sub("%.", lambda code: LOCALE_CODES.get(code[0], code[0]), date_format)


def _parse_english_date(text: str, date_format: str) -> datetime:
    """Call strptime with each English name replaced, so that it never consults the locale."""
    date_format, is_pm = _replace_locale_codes(date_format), False
    for placeholder, regex in ENGLISH_NAMES.items():
        if placeholder in date_format and (match := re.search(rf"(?i)(?<![a-z])({regex})", text)):
            name = match[0].lower()
            month = f"{MONTHS.index(name[:3]) + 1:02}" if name[:3] in MONTHS else ""
            text, is_pm = text.replace(match[0], placeholder + month, 1), is_pm or name == "pm"
    hours = 12 if is_pm and "%I" in date_format else 0
    return datetime.strptime(text, date_format) + timedelta(hours=hours)


def _get_fields(match: re.Match[str]) -> Fields:
    return {name: text.lower() for name, text in match.groupdict().items() if text}


def _add_time(day: datetime, time: Fields) -> datetime:
    if not time:
        return day
    hour, minute, second = (int(time.get(name, 0)) for name in ("hour", "minute", "second"))
    if "meridiem" in time:
        hour = hour % 12 + (12 if time["meridiem"] == "pm" else 0)
    microsecond = int(time.get("fraction", "").ljust(6, "0")[:6])
    zone_hour = time.get("zone_hour", "+0")
    zone_minute = zone_hour[0] + time.get("zone_minute", "0")
    zone = timezone(timedelta(hours=int(zone_hour), minutes=int(zone_minute)))
    return datetime(day.year, day.month, day.day, hour, minute, second, microsecond, zone)
